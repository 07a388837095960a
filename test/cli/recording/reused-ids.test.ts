import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { onRelease } from '../../support/released.js';
import { World } from '../../support/world.js';

const REUSED = { callId: 'call_0', replyId: 'chatcmpl-0' };
const kinds = (repo, wanted) => repo.events('s1').filter(({ kind }) => kind === wanted);
const outputOf = (repo) => repo.json('cost').models['claude-sonnet-4-5'].main.output;

async function work(session) {
  session
    .prompt('Add helpers')
    .write('src/tax.js', 'tax\n')
    .bash('npm test', '# fail 1', 1)
    .reply('Hm.');
  await session.repo.world.settle();
  session
    .prompt('Go on')
    .write('src/ship.js', 'ship\n')
    .bash('npm test', '# pass 3')
    .reply('Done.');
  await session.repo.world.settle();
}

function expectAllOnce(repo) {
  expect(kinds(repo, 'edit').map(({ path }) => path)).toEqual(['src/tax.js', 'src/ship.js']);
  expect(kinds(repo, 'command').map(({ failed }) => failed)).toEqual([true, false]);
}

test.each([
  ['hooks and a transcript', {}],
  ['hooks alone', { transcript: false }],
  ['a transcript alone', { hooks: false }],
])('calls with one id are each recorded once, from %s', async (_, sources) => {
  const repo = new World().repo();
  await work(new ClaudeSession(repo, 's1', { ...REUSED, ...sources }));
  for (let times = 0; times < 2; times++) repo.run('import');
  expectAllOnce(repo);
});

test('what the first release stored of them is completed, and not doubled', async (context) => {
  const repo = new World().repo();
  await work(new ClaudeSession(repo, 's1', { ...REUSED, hooks: false }));
  onRelease(repo, context).run('import');
  expect(kinds(repo, 'edit')).toHaveLength(1);
  repo.run('import');
  expectAllOnce(repo);
  expect(outputOf(repo)).toBe(20);
});

test('calls that are made together under one id keep their own results', () => {
  const repo = new World().repo();
  const session = new ClaudeSession(repo, 's1', { ...REUSED, hooks: false }).prompt('Check it');
  for (const command of ['npm test', 'npm run lint']) session.call('Bash', { command });
  session
    .result('call_0', 'Exit code 1\n# fail 1', 'Error', true)
    .result('call_0', 'Fine', {}, false);
  repo.run('import');
  expect(kinds(repo, 'command')).toMatchObject([
    { command: 'npm test', failed: true },
    { command: 'npm run lint', failed: false },
  ]);
});

test('replies with one id all cost, within a session and across sessions', () => {
  const repo = new World().repo();
  for (const [id, start] of [
    ['s1', '2026-01-05'],
    ['s2', '2026-01-06'],
  ]) {
    const session = new ClaudeSession(repo, id, { ...REUSED, hooks: false, start }).prompt('Go');
    for (const input_tokens of [100, 200, 300]) {
      session.usage = { input_tokens, output_tokens: 10 };
      session.bash('ls');
    }
  }
  repo.run('import');
  expect(outputOf(repo)).toBe(60);
});
