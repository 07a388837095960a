import { ClaudeSession } from './claude-session.js';

/** Adds a learning, and returns its id. */
export const learn = (repo, text, ...flags) => repo.json('learn', 'add', text, ...flags).id;

/** Calls single hooks of one session, and returns what each says to the agent. */
export function hooksOf(repo, id = 's1') {
  const session = new ClaudeSession(repo, id, { transcript: false });
  const fire = (event, fields) => {
    const printed = session.hook(event, fields).lastHookOutput;
    const { hookEventName = event, ...said } = JSON.parse(printed || '{}').hookSpecificOutput ?? {};
    if (hookEventName !== event) throw new Error(`${event} was answered as ${hookEventName}`);
    return said;
  };
  const context = (event, fields) => fire(event, fields).additionalContext ?? '';
  const tool = (tool_name, tool_input) => ({
    tool_name,
    tool_input,
    tool_use_id: `t${session.count++}`,
  });
  const file = (name, path) => tool(name, { file_path: session.absolute(path) });
  return {
    start: (source = 'startup') => context('SessionStart', { source }),
    subagent: (agent_id) => context('SubagentStart', { agent_id }),
    prompt: (prompt) => context('UserPromptSubmit', { prompt }),
    read: (path) => context('PostToolUse', file('Read', path)),
    failed: (command, error) =>
      context('PostToolUseFailure', { ...tool('Bash', { command }), error }),
    ran: (command, stdout) =>
      context('PostToolUse', { ...tool('Bash', { command }), tool_response: { stdout } }),
    mayRun: (command) => fire('PreToolUse', tool('Bash', { command })),
    mayEdit: (path) => fire('PreToolUse', file('Edit', path)),
    mayRead: (path) => fire('PreToolUse', file('Read', path)),
    mayWrite: (path, content) =>
      fire('PreToolUse', tool('Write', { file_path: session.absolute(path), content })),
  };
}
