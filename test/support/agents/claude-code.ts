import { ClaudeSession } from '../claude-session.js';
import { STORY } from '../story.js';

const ID = '11111111-2222-4333-8444-555555555555';
const common = (repo) => ({ session_id: ID, cwd: repo.path });

export default {
  write(repo) {
    const { edit, failure, commit, tokens } = STORY;
    const session = new ClaudeSession(repo, ID, { hooks: false, start: STORY.start, usage: {} });
    session
      .prompt(STORY.prompt)
      .assistant({ type: 'thinking', thinking: STORY.unstored })
      .read(edit.path, STORY.unstored)
      .edit(edit.path, edit.before, edit.after)
      .bash(failure.command, failure.output, failure.exit)
      .bash(commit.command, commit.output);
    session.usage = {
      input_tokens: tokens.input,
      output_tokens: tokens.output,
      cache_read_input_tokens: tokens.cacheRead,
    };
    return session.reply(STORY.reply);
  },
  hooks: {
    prompt: (repo, prompt) => ['UserPromptSubmit', { ...common(repo), prompt }],
    command: (repo, command) => [
      'PreToolUse',
      { ...common(repo), tool_name: 'Bash', tool_input: { command } },
    ],
    denies: (reply) => reply.hookSpecificOutput.permissionDecision === 'deny',
  },
};
