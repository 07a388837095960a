import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { hooksOf } from '../../support/memory.js';
import { onRelease } from '../../support/released.js';
import { Team } from '../../support/team.js';
import { World } from '../../support/world.js';

const NO_FLAG = "error: unknown option '--fix-all'";
const drafts = (repo) => repo.json('learn', 'list', '--status', 'draft');
const recurring = (repo) => drafts(repo).filter(({ repeats }) => repeats);

function past(repo, day) {
  const start = `2026-01-${String(day).padStart(2, '0')}T10:00Z`;
  return new ClaudeSession(repo, `s${day}`, { hooks: false, start }).prompt('Go on');
}

function misusesFlag(repo, day) {
  past(repo, day)
    .bash('npx tidy src --fix-all', NO_FLAG, 1)
    .bash('npx tidy src --fix', 'Tidied 3 files')
    .reply('Done.');
  repo.run('import');
}

test('a mistake of two teammates is one draft, which leads the queue and comes in time', () => {
  const team = new Team();
  const [ann, bob] = [team.member('ann'), team.member('bob')];
  past(ann, 1)
    .edit('a.js', 'a', 'b')
    .reply('Done.')
    .prompt('No, prices are kept in cents')
    .reply('Sorry.');
  misusesFlag(ann, 2);
  expect(recurring(ann)).toEqual([]);
  misusesFlag(bob, 3);
  for (const clone of [bob, ann]) clone.run('sync');

  const [first, ...others] = drafts(ann);
  expect(first).toMatchObject({
    text: `When \`tidy\` fails with "${NO_FLAG}", use \`--fix\`, not \`--fix-all\`. (Seen 2 times in 2 sessions.)`,
    onCommands: ['tidy --fix-all'],
    evidence: [{ session: 's2' }, { session: 's3' }],
  });
  expect(others.at(-1)).toMatchObject({ text: 'No, prices are kept in cents', isRaw: true });
  expect(ann.json('learn', 'review')).toMatchObject([{ id: first.id, people: 2 }]);
  expect(ann.json('learn', 'review', '--raw')).toHaveLength(2);
  expect(ann.json('drift').drafts).toMatchObject([{ id: first.id, repeats: 1, inTime: 1 }]);
  expect(ann.run('drift')).toContain('would have come in time for 1 of 1 past repeat');

  ann.run('learn', 'accept', first.id);
  for (const clone of [ann, bob]) clone.run('sync');
  expect(hooksOf(bob, 'a').start()).toContain(first.id);
  expect(hooksOf(bob, 'b').mayRun('npx tidy lib --fix-all').additionalContext).toContain(first.id);
  expect(hooksOf(bob, 'c').mayRun('npx tidy lib --fix')).toEqual({});
  expect(bob.json('drift').learnings).toMatchObject([{ before: 2, repeats: 1, inTime: 1 }]);
});

test('a rejected one stays rejected when it happens again', () => {
  const repo = new World().repo();
  for (const day of [1, 2]) misusesFlag(repo, day);
  repo.run('learn', 'reject', recurring(repo)[0].id);
  misusesFlag(repo, 3);
  expect(recurring(repo)).toEqual([]);
});

test('a private or purged session adds to no draft', () => {
  const repo = new World().repo();
  for (const day of [1, 2, 3]) misusesFlag(repo, day);
  expect(recurring(repo)).toMatchObject([{ repeats: { sessions: 3 } }]);
  repo.run('private', 's1');
  expect(recurring(repo)).toMatchObject([{ repeats: { sessions: 2 } }]);
  repo.run('purge', 's2', '--yes');
  expect(recurring(repo)).toEqual([]);
});

test('drift counts only the repeats that a lesson which a person wrote would have reached', () => {
  const repo = new World().repo();
  const finding = 'src/cart.py:3:1: E722 Do not use bare `except`';
  for (const day of [1, 2, 3]) {
    const file = day === 3 ? 'tools/cart.py' : 'src/cart.py';
    past(repo, day)
      .edit(file, 'a', 'b')
      .bash('ruff check .', finding.replace('src/cart.py', file), 1)
      .reply('Hm.');
  }
  repo.run('import');
  repo.run('learn', 'add', 'Name the exception, for E722', '--paths', 'src');
  // Its path misses the last one, but what recurs is given at the start.
  expect(repo.json('drift').learnings).toMatchObject([{ before: 3, repeats: 2, inTime: 2 }]);
  expect(hooksOf(repo).start()).toContain('Name the exception');

  repo.write({ '.backstory.yml': 'memory:\n  budget: 200\n' });
  repo.run(
    'learn',
    'edit',
    repo.json('learn', 'list')[0].id,
    `Name the exception, for E722. ${'Really. '.repeat(20)}`,
  );
  expect(repo.json('drift').learnings).toMatchObject([{ repeats: 2, inTime: 0 }]);
});

test('the first release recalls an accepted one by its error', (context) => {
  const team = new Team();
  const [ann, old] = [team.member('ann'), onRelease(team.reader('old'), context)];
  for (const day of [1, 2]) misusesFlag(ann, day);
  const [{ id }] = recurring(ann);
  ann.run('learn', 'accept', id);
  for (const clone of [ann, old]) clone.run('sync');
  expect(hooksOf(old).failed('npx tidy --fix-all', `Exit code 1\n${NO_FLAG}`)).toContain(id);
});
