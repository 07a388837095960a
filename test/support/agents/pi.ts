import { join } from 'node:path';
import { linesOf } from '../samples.js';
import { STORY } from '../story.js';

const ID = '019b9d03-62e3-772f-9780-3e637f90ea11';
const common = (repo) => ({ sessionId: ID, cwd: repo.path });
const text = (words) => [{ type: 'text', text: words }];

function ran(id, name, input, output, isError = false) {
  return [
    { role: 'assistant', content: [{ type: 'toolCall', id, name, arguments: input }] },
    { role: 'toolResult', toolCallId: id, toolName: name, content: text(output), isError },
  ];
}

export default {
  write(repo) {
    const { edit, failure, commit, tokens, unstored } = STORY;
    const { path } = edit;
    const messages = [
      { role: 'user', content: text(STORY.prompt) },
      { role: 'custom', customType: 'note', content: unstored },
      { role: 'assistant', content: [{ type: 'thinking', thinking: unstored }] },
      ...ran('c1', 'read', { path }, unstored),
      ...ran(
        'c2',
        'edit',
        { path, edits: [{ oldText: edit.before, newText: edit.after }] },
        'Done',
      ),
      ...ran(
        'c3',
        'bash',
        { command: failure.command },
        `${failure.output}\n\nCommand exited with code ${failure.exit}`,
        true,
      ),
      ...ran('c4', 'bash', { command: commit.command }, commit.output),
      { role: 'assistant', model: 'claude-opus-4-5', usage: tokens, content: text(STORY.reply) },
    ];
    const entries = [
      { type: 'session', version: 3, id: ID, cwd: repo.path },
      ...messages.map((message, number) => ({ type: 'message', id: `e${number}`, message })),
    ].map((entry, second) => ({ ...entry, timestamp: new Date(STORY.start + second * 1000) }));
    const home = repo.at(repo.env.HOME ?? repo.world.home);
    const name = `.pi/agent/sessions/--shop--/2026-03-02T09-00-00-000Z_${ID}.jsonl`;
    home.write({ [name]: linesOf(entries) });
    return { id: ID, path: join(home.path, name) };
  },
  hooks: {
    prompt: (repo, prompt) => ['before_agent_start', { ...common(repo), prompt }],
    command: (repo, command) => [
      'tool_call',
      { ...common(repo), toolName: 'bash', input: { command } },
    ],
    denies: (reply) => typeof reply.denial === 'string',
  },
};
