import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { assistant, CREDENTIAL, text, tool, user } from '../../support/agents/opencode.js';
import { writeDatabase } from '../../support/agents/opencode.js';
import { eventsByKind, sampleFor, textsOf } from '../../support/samples.js';
import { STORY } from '../../support/story.js';
import { World } from '../../support/world.js';

test('a real export has its failures and its tokens, however it was saved', () => {
  const repo = new World().repo();
  const sample = sampleFor(repo, 'opencode/export.json');
  repo.write({ 'session.json': sample, 'saved.json': `\uFEFF${sample.replaceAll('\n', '\r\n')}` });
  expect(repo.json('import', 'session.json').imported).toBe(1);
  expect(repo.json('import', 'saved.json')).toMatchObject({ updated: 0, unchanged: 1 });

  const ofKind = eventsByKind(repo, 'ses_');
  expect(textsOf(ofKind('prompt'))).toEqual([
    'Add discount support to the cart and commit it.',
    'no, use integer cents instead of floats',
  ]);
  // Each has the status "completed".
  expect(ofKind('command').map(({ exit }) => exit)).toEqual([0, 2, 0, 0]);
  expect(ofKind('edit')).toHaveLength(3);
  expect(ofKind('tool')).toMatchObject([
    { tool: 'edit', error: expect.stringContaining('Could not find oldString') },
  ]);
  const { input, output, reasoning, cache } = JSON.parse(sample).info.tokens;
  expect(repo.json('cost').main).toMatchObject({
    input,
    output: output + reasoning,
    cacheRead: cache.read,
  });
});

test('an export that a pipe cut short is refused', () => {
  const repo = new World().repo();
  repo.write({ 'session.json': sampleFor(repo, 'opencode/export.json').slice(0, 20_000) });
  expect(repo.try('import', 'session.json')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('holds no session'),
  });
  expect(repo.refs('refs/backstory/sessions')).toEqual({});
});

test('the database is only read, and a reply that is still being written waits for later', () => {
  const repo = new World().repo();
  const asked = user(text('"Round the \\"total\\" to cents"'));
  const streaming = assistant([text('It is rou')], { time: { created: STORY.start + 1000 } });
  const path = writeDatabase(repo, [{ id: 'ses_1', messages: [asked, streaming] }]);
  const before = readFileSync(path);
  repo.run('import');
  expect(readFileSync(path).equals(before)).toBe(true);
  expect(eventsByKind(repo, 'ses_1')('reply')).toEqual([]);

  writeDatabase(repo, [{ id: 'ses_1', messages: [asked, assistant([text('It is rounded.')])] }]);
  repo.run('import');
  const ofKind = eventsByKind(repo, 'ses_1');
  expect(textsOf(ofKind('prompt'))).toEqual(['Round the "total" to cents']);
  expect(textsOf(ofKind('reply'))).toEqual(['It is rounded.']);
  expect(repo.everyObject()).not.toContain(CREDENTIAL);
});

test("a refusal keeps the person's words, and a compaction repeats nothing", () => {
  const repo = new World().repo();
  const error =
    'The user rejected permission to use this specific tool call with the following feedback: use pnpm';
  const messages = [
    user(text('Install the packages')),
    assistant([tool('bash', { command: 'npm install' }, { error })]),
    user({ type: 'compaction', auto: true, overflow: true }),
    assistant([text(STORY.unstored)], { summary: true }),
    user(text('Install the packages')),
    assistant([], { error: { name: 'MessageAbortedError' } }),
  ];
  writeDatabase(repo, [{ id: 'ses_1', messages }]);
  repo.run('import');
  expect(repo.events('ses_1')).toMatchObject([
    { kind: 'prompt', text: 'Install the packages' },
    { kind: 'refusal', by: 'person' },
    { kind: 'prompt', text: 'use pnpm', via: 'refusal' },
    { kind: 'compaction', trigger: 'auto' },
    { kind: 'interrupt' },
  ]);
});

test("a plugin of the user's own under our name is left alone, and so is an empty folder", () => {
  const repo = new World().repo();
  repo.world.folder('repo/.opencode');
  repo.run('init', '--agent', 'opencode');
  repo.run('uninstall');
  expect(['.opencode', '.opencode/plugins'].map((name) => repo.exists(name))).toEqual([
    true,
    false,
  ]);

  repo.write({ '.opencode/plugins/backstory.js': '// Mine\n' });
  expect(repo.try('init', '--agent', 'opencode').stderr).toContain("is not Backstory's");
  repo.run('uninstall');
  expect(repo.read('.opencode/plugins/backstory.js')).toBe('// Mine\n');
});
