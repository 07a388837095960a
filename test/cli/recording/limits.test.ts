/** The limits in docs/reference.md. stress.test.ts, sync-invalid.test.ts and reader-remote.test.ts have the rest. */
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { imported } from '../../support/team.js';
import { World } from '../../support/world.js';

const MIB = 1024 * 1024;
/** JSON with no long string to clip. */
const WIDE = `[${'1234567,'.repeat((33 * MIB) / 8)}0]`;
const DEEP = '['.repeat(100_000) + ']'.repeat(100_000);

test("an event's long texts are cut and marked, and a learning's is refused", () => {
  const repo = new World().repo();
  const long = (length) => 'one more\n'.repeat(length / 8);
  new ClaudeSession(repo, 's1', { hooks: false })
    .prompt(long(5 * MIB))
    .write('a.txt', long(128_000))
    .bash(`deploy '${long(16_000)}'`, 'Error: the step did not work\n'.repeat(1000), 1)
    .reply(long(32_000));
  repo.run('import');
  const events = Object.fromEntries(repo.events('s1').map((event) => [event.kind, event]));
  const texts = [events.prompt.text, events.edit.patch, events.command.command, events.reply.text];
  expect(texts.map(({ length }) => length)).toEqual([100_000, 128_000, 16_000, 32_000]);
  expect(texts.map((text) => text.at(-1))).toEqual(['…', '…', '…', '…']);
  expect(events.edit.withheld).toBe('size');
  expect(events.command.output.length).toBeLessThanOrEqual(4000);

  expect(repo.try('learn', 'add', 'x'.repeat(100_001)).stderr).toContain('the limit is 100000');
  expect(repo.try('learn', 'add', 'x', '--tags', 'x'.repeat(501)).stderr).toContain('at most 100');
});

test('a payload or a line that is too large is skipped with a message, and the rest is kept', () => {
  const repo = new World().repo();
  const session = new ClaudeSession(repo, 's1', { hooks: false }).turn('Before');
  repo.at('/').write({ [session.path]: `${repo.at('/').read(session.path)}{"a":${WIDE}}\n` });
  session.turn('After');
  expect(repo.run('import')).toContain('Skipped 1 oversized line.');
  expect(repo.json('view', 's1').prompts).toEqual(['Before', 'After']);

  const payload = `{"session_id":"s2","a":${WIDE}}`;
  expect(repo.exec('backstory', ['log', 'PostToolUse'], payload).status).toBe(0);
  repo.try('flush');
  expect(repo.try('doctor').stdout).toContain('the payload is too large');
});

test('deep nesting is cut in a transcript, and refused in settings', () => {
  const repo = new World().repo();
  const session = new ClaudeSession(repo, 's1', { hooks: false });
  session.prompt('Ask the server').tool('mcp__tree', { tree: 'DEEP' }, {}).reply('Done.');
  const root = repo.at('/');
  root.write({ [session.path]: root.read(session.path).replace('"DEEP"', DEEP) });
  expect(repo.json('import', '--raw')).toMatchObject({ imported: 1, originals: 1, failed: [] });
  expect(repo.json('view', 's1').activity.tools).toEqual({ mcp__tree: 1 });

  repo.write({ '.claude/settings.json': `{"a":${DEEP}}` });
  const { stdout, stderr } = repo.try('init', '--agent', 'claude-code');
  expect(stdout + stderr).toContain('line 1: this is nested more than 500 levels deep');
});

test.each([
  ['thread.json', '{"id":"T-1","messages":['],
  ['export.json', '{"info":{"id":"ses_1"'],
  ['session-1.json', '{"projectHash":"a"'],
])('%s is refused when it is cut short, and unread when it is too large', (name, opening) => {
  const repo = new World().repo();
  repo.write({ [name]: opening });
  expect(repo.try('import', name).stderr).toContain('neither a whole JSON object');
  truncateSync(join(repo.path, name), 256 * MIB + 1);
  expect(repo.try('import', name)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`${name} is larger than 256 MiB`),
  });
});

test('a session that is too large to hold is refused, and the others can be read', () => {
  const repo = new World().repo();
  imported(repo, 'small');
  imported(repo, 'huge');
  const ref = 'refs/backstory/sessions/claude-code/huge';
  const written = (args, input) => repo.exec('git', args, input).stdout.trim();
  const chunk = written(['hash-object', '-w', '--stdin'], ' '.repeat(15 * MIB));
  const chunks = Array.from({ length: 35 }, (_, name) => `100644 blob ${chunk}\t${name}.jsonl\n`);
  const events = written(['mktree'], chunks.join(''));
  const tree = written(['mktree'], repo.git('ls-tree', ref).replace(/\w+(?=\tevents)/, events));
  repo.git('update-ref', ref, repo.git('commit-tree', '-p', ref, '-m', 'Grow', tree));

  expect(repo.try('export', '--session', 'huge')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`${ref} has more than 512 MiB of events`),
  });
  expect(repo.json('list')).toHaveLength(2);
  expect(repo.json('view', 'small').prompts).toEqual(['Work on small']);
});
