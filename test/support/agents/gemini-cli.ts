import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { STORY } from '../story.js';

const ID = '22222222-2222-4333-8444-555555555555';
const common = (repo) => ({ session_id: ID, cwd: repo.path });

function records(root) {
  const { edit, failure, commit, tokens } = STORY;
  let clock = STORY.start;
  const message = (type, content, more) => {
    const timestamp = new Date((clock += 1000)).toISOString();
    return { id: `${ID}-${clock}`, timestamp, type, content, ...more };
  };
  const model = 'gemini-2.5-pro';
  const tool = (name, args, output) => {
    const id = `${name}_${clock}`;
    const result = [{ functionResponse: { id, name, response: { output } } }];
    const asked = message('gemini', '', { model, thoughts: [{ description: STORY.unstored }] });
    return [
      asked,
      { ...asked, toolCalls: [{ id, name, args, status: 'scheduled' }] },
      { ...asked, toolCalls: [{ id, name, args, status: 'success', result }] },
      message('user', result),
    ];
  };
  const shell = ({ command, output, exit }) => {
    const lines = [`Output: ${output}`, exit && `Exit Code: ${exit}`, 'Process Group PGID: 7'];
    const text = ['<untrusted_context>', ...lines.filter(Boolean), '</untrusted_context>'];
    return tool('run_shell_command', { command }, text.join('\n'));
  };
  const counts = {
    input: tokens.input + tokens.cacheRead,
    cached: tokens.cacheRead,
    output: tokens.output - 20,
    thoughts: 20,
  };
  return [
    { sessionId: ID, projectHash: createHash('sha256').update(root).digest('hex'), kind: 'main' },
    message('user', [
      { text: `<session_context>\n${STORY.unstored}\n  - ${root}\n</session_context>` },
    ]),
    message('user', [
      { text: STORY.prompt },
      { text: `<hook_context>${STORY.unstored}</hook_context>` },
    ]),
    { $set: { lastUpdated: new Date(clock).toISOString() } },
    ...tool('read_file', { file_path: edit.path }, STORY.unstored),
    ...tool('replace', { file_path: edit.path, old_string: edit.before, new_string: edit.after }),
    ...shell(failure),
    ...shell(commit),
    message('gemini', STORY.reply, { model, tokens: counts }),
  ];
}

export default {
  write(repo) {
    const home = repo.at(repo.env.HOME ?? repo.world.home);
    const name = '.gemini/tmp/shop/chats/session-2026-03-02T09-00-22222222.jsonl';
    home.write({
      [name]: records(repo.path)
        .map((record) => `${JSON.stringify(record)}\n`)
        .join(''),
    });
    return { id: ID, path: join(home.path, name) };
  },
  hooks: {
    prompt: (repo, prompt) => ['BeforeAgent', { ...common(repo), prompt }],
    command: (repo, command) => [
      'BeforeTool',
      { ...common(repo), tool_name: 'run_shell_command', tool_input: { command } },
    ],
    denies: (reply) => reply.decision === 'deny',
  },
};
