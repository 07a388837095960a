import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { STORY } from '../../support/story.js';
import { World } from '../../support/world.js';

const said = (role, text) => ({ role, content: [{ type: 'text', text }] });
const ran = (id, name, input, run) => [
  { role: 'assistant', content: [{ type: 'tool_use', id, name, input }] },
  { role: 'user', content: [{ type: 'tool_result', toolUseID: id, run }] },
];

test('a later export adds what is new, and only finished tools count', () => {
  const repo = new World().repo();
  const edit = { path: `${repo.path}/a.js`, old_str: 'one', new_str: 'two' };
  const importing = (testRun, ...more) => {
    const messages = [
      { ...said('user', 'Paint the button'), meta: { sentAt: STORY.start } },
      ...ran('t1', 'edit_file', edit, { status: 'error', error: { message: 'No match\nline 2' } }),
      ...ran('t2', 'edit_file', edit, { status: 'cancelled' }),
      ...ran('t3', 'Bash', { cmd: 'npm test' }, testRun),
      ...more,
    ].map((message, messageId) => ({ ...message, messageId }));
    const env = { initial: { workingDirectory: repo.path } };
    repo.write({ 'thread.json': JSON.stringify({ messages, env, id: 'T-1' }, null, 2) });
    return repo.json('import', 'thread.json');
  };

  expect(importing({ status: 'in-progress' }).imported).toBe(1);
  const done = { status: 'done', result: { output: 'Error: no button', exitCode: 1 } };
  expect(
    importing(done, { role: 'tool', content: 7 }, said('assistant', 'It fails.')).updated,
  ).toBe(1);
  expect(repo.events('T-1')).toMatchObject([
    { kind: 'prompt', at: new Date(STORY.start).toISOString() },
    { kind: 'tool', path: 'a.js', error: 'No match' },
    { kind: 'tool', path: 'a.js' },
    { kind: 'command', exit: 1, failed: true },
    { gap: { what: 'record', name: 'tool' } },
    { kind: 'reply', text: 'It fails.' },
  ]);
});

test('an old file has its branch and tokens beside the messages', () => {
  const repo = new World().repo('my shop');
  const tree = { uri: pathToFileURL(repo.path).href, repository: { ref: 'refs/heads/paint' } };
  const thread = {
    id: 'T-2',
    created: STORY.start,
    messages: [said('user', 'Paint the button'), said('assistant', 'Painted.')],
    env: { initial: { trees: [tree] } },
    usageLedger: {
      events: [{ tokens: { input: 7, output: 2 } }, { tokens: { input: 5, output: 2 } }],
    },
  };
  repo.at(repo.world.home).write({
    '.local/share/amp/threads/T-2.json': JSON.stringify(thread),
    '.local/share/amp/threads/T-3.json': '{"id": "T-3", "messages": [',
  });
  expect(repo.json('import').imported).toBe(1);
  expect(repo.json('list')).toMatchObject([{ id: 'T-2', branches: ['paint'] }]);
  expect(repo.json('cost').main).toMatchObject({ input: 12, output: 4 });
});
