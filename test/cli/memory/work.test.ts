import { expect, test } from 'vitest';
import { learn } from '../../support/memory.js';
import { World } from '../../support/world.js';

const add = (repo, ...args) => repo.json('work', 'add', ...args).id;
const statusOf = (repo, id) => repo.json('work', 'show', id).status;

test('features hold jobs, jobs hold tasks, and standalone jobs go by their branch', () => {
  const repo = new World().repo();
  const feature = add(repo, 'feature', 'Coupons', '--branch', 'coupons');
  const job = add(repo, 'Add the table', '--parent', feature);
  const task = add(repo, 'Write the migration', '--parent', job);
  repo.git('checkout', '-q', '-b', 'batch-12');
  add(repo, 'Round the total', '--kind', 'fix');
  repo.run('work', 'start', task);
  expect(repo.run('work', 'list').replace(/\b([FJT])[0-9a-f]{8}/g, '$1…')).toMatchInlineSnapshot(`
    "[>] F… Coupons  (on coupons)
      [>] J… Add the table
        [>] T… Write the migration

    Batch batch-12
      [ ] J… Round the total  (fix)
    "
  `);

  const misplaced = [['--kind=task'], ['--parent', task], ['--kind=fix', '--parent', feature]];
  for (const flags of misplaced) expect(repo.try('work', 'add', 'x', ...flags).status).toBe(2);
  repo.run('work', 'close', feature);
  expect(statusOf(repo, task)).toBe('closed');
  repo.run('work', 'reopen', task);
  expect(statusOf(repo, feature)).toBe('open');
});

test('a commit that names a job closes it, and does not close it again once reopened', () => {
  const repo = new World().repo();
  const job = add(repo, 'Round the total');
  repo.commit(`Prepare for ${job}: nothing yet`);
  expect(statusOf(repo, job)).toBe('open');
  const commit = repo.commit(`${job}: Round the total`);
  expect(repo.json('work', 'show', job)).toMatchObject({ status: 'closed', commit });
  expect(repo.json('work', 'list')).toEqual([]);

  repo.run('work', 'reopen', job);
  expect(statusOf(repo, job)).toBe('open');
  repo.commit(`${job}: Round it properly`);
  expect(statusOf(repo, job)).toBe('closed');
});

const MERGES = {
  'a merge commit': (repo) => repo.git('merge', '-q', '--no-ff', '-m', 'Bring it in', 'coupons'),
  'a fast-forward': (repo) => repo.git('merge', '-q', '--ff-only', 'coupons'),
  'a squash with a new message': (repo) => {
    repo.commit('Unrelated', { 'other.js': '1\n' });
    repo.git('merge', '-q', '--squash', 'coupons');
    repo.commit('Coupons (#12)');
  },
  'a squash that was built upon, of a deleted branch': (repo) => {
    MERGES['a squash with a new message'](repo);
    repo.git('branch', '-D', 'coupons');
    repo.commit('Rework', { 'coupons.js': 'three\n' });
  },
};

test.each(Object.keys(MERGES))('%s closes a feature, and sweeps the memory', (how) => {
  const repo = new World().repo();
  const expired = learn(repo, 'Until the release', '--expires', '2020-01-01');
  const feature = add(repo, 'Coupons', '--kind', 'feature');
  repo.git('checkout', '-q', '-b', 'coupons');
  repo.run('work', 'start', feature);
  expect(statusOf(repo, feature)).toBe('started');
  repo.commit('First', { 'coupons.js': 'one\n' });
  repo.commit('Second', { 'coupons.js': 'two\n' });
  repo.git('checkout', '-q', 'main');
  expect(statusOf(repo, feature)).toBe('started');

  MERGES[how](repo);
  expect(repo.json('work', 'show', feature)).toMatchObject({ status: 'closed', swept: true });
  expect(repo.json('learn', 'list', '--status=swept').map(({ id }) => id)).toContain(expired);
  repo.run('work', 'reopen', feature);
  expect(repo.json('work', 'list')).toMatchObject([{ id: feature, status: 'open' }]);
});
