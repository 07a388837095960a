import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { STORY } from '../story.js';

const ID = '019c0000-2222-7333-8444-555555555555';
const common = (repo) => ({ session_id: ID, cwd: repo.path, transcript_path: null });

function records(cwd) {
  const { edit, failure, commit, tokens } = STORY;
  let clock = STORY.start;
  const line = (type, payload) => ({
    timestamp: new Date((clock += 1000)).toISOString(),
    type,
    payload,
  });
  const item = (type, fields) =>
    line('event_msg', { type: 'item_completed', item: { type, id: `${ID}-${clock}`, ...fields } });
  const sent = (role, text) =>
    line('response_item', { type: 'message', role, content: [{ type: 'input_text', text }] });
  const shell = ({ command, output, exit = 0 }) =>
    item('CommandExecution', {
      command: ['/bin/bash', '-lc', command],
      cwd: pathToFileURL(cwd).href,
      aggregated_output: output,
      exit_code: exit,
    });
  const usage = {
    input_tokens: tokens.input + tokens.cacheRead,
    cached_input_tokens: tokens.cacheRead,
    output_tokens: tokens.output,
    reasoning_output_tokens: 20,
  };
  const unified_diff = `@@ -1 +1 @@\n-${edit.before}\n+${edit.after}\n`;
  return [
    line('session_meta', { id: ID, cwd, base_instructions: { text: STORY.unstored } }),
    sent('developer', STORY.unstored),
    sent('user', STORY.prompt),
    item('UserMessage', { content: [{ type: 'text', text: STORY.prompt }] }),
    item('Reasoning', { summary_text: [STORY.unstored] }),
    shell({ command: `cat ${edit.path}`, output: STORY.unstored }),
    item('FileChange', { changes: { [join(cwd, edit.path)]: { type: 'update', unified_diff } } }),
    shell(failure),
    shell(commit),
    item('AgentMessage', { content: [{ type: 'Text', text: STORY.reply }] }),
    sent('assistant', STORY.reply),
    line('token_usage_record', { response_id: 'resp_1', model: 'gpt-5.5', usage }),
    line('event_msg', {
      type: 'token_count',
      info: { total_token_usage: usage, last_token_usage: usage },
    }),
  ];
}

export default {
  write(repo) {
    const home = repo.at(repo.env.HOME ?? repo.world.home);
    const name = `.codex/sessions/2026/03/02/rollout-2026-03-02T09-00-00-${ID}.jsonl`;
    const lines = records(repo.path).map((record) => `${JSON.stringify(record)}\n`);
    home.write({ [name]: lines.join('') });
    return { id: ID, path: join(home.path, name) };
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
