import { join } from 'node:path';
import { STORY } from '../story.js';

const ID = '66666666-2222-4333-8444-555555555555';
const common = (repo) => ({ sessionId: ID, timestamp: Date.now(), cwd: repo.path });

function records(cwd) {
  const { edit, failure, commit, tokens } = STORY;
  let clock = STORY.start;
  const line = (type, data) => {
    const timestamp = new Date((clock += 1000)).toISOString();
    return { type, data, id: `${ID}-${clock}`, timestamp };
  };
  const tool = (toolName, input, content) => {
    const toolCallId = `call_${clock}`;
    return [
      line('tool.execution_start', { toolCallId, toolName, arguments: input }),
      line('tool.execution_complete', { toolCallId, success: true, result: { content } }),
    ];
  };
  const shell = ({ command, output, exit = 0 }) =>
    tool('bash', { command }, `${output}\n<shellId: 0 completed with exit code ${exit}>`);
  const path = join(cwd, edit.path);
  const usage = {
    model: 'gpt-4.1',
    inputTokens: tokens.input + tokens.cacheRead,
    cacheReadTokens: tokens.cacheRead,
    outputTokens: tokens.output,
    reasoningTokens: 20,
  };
  return [
    line('session.start', { sessionId: ID, context: { cwd, branch: 'main' } }),
    line('user.message', { content: STORY.prompt, transformedContent: STORY.unstored }),
    line('system.message', { content: STORY.unstored }),
    ...tool('view', { path }, STORY.unstored),
    ...tool('edit', { path, old_str: edit.before, new_str: edit.after }, 'Updated.'),
    ...shell(failure),
    ...shell(commit),
    line('session.usage_record', { usage }),
    line('assistant.message', { content: STORY.reply, reasoningText: STORY.unstored }),
    line('session.shutdown', { modelMetrics: { [usage.model]: { usage } } }),
  ];
}

export default {
  write(repo) {
    const home = repo.at(repo.env.HOME ?? repo.world.home);
    const name = `.copilot/session-state/${ID}/events.jsonl`;
    const lines = records(repo.path).map((record) => `${JSON.stringify(record)}\n`);
    home.write({ [name]: lines.join('') });
    return { id: ID, path: join(home.path, name) };
  },
  hooks: {
    prompt: (repo, prompt) => ['userPromptSubmitted', { ...common(repo), prompt }],
    command: (repo, command) => [
      'preToolUse',
      { ...common(repo), toolName: 'bash', toolArgs: { command } },
    ],
    denies: (reply) => reply.permissionDecision === 'deny',
  },
};
