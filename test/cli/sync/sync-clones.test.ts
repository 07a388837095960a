import { expect, test } from 'vitest';
import { useNewGit } from '../../support/new-git.js';
import { idsIn, imported, Team } from '../../support/team.js';
import { World } from '../../support/world.js';

const KINDS = {
  shallow: () => [new Team(), '--depth=1'],
  blobless: () => [new Team(), '--filter=blob:none'],
  reftable: (context) => [new Team(useNewGit(new World(), context)), '--ref-format=reftable'],
  'SHA-256': () => {
    const world = new World();
    world.env.GIT_DEFAULT_HASH = 'sha256';
    return [new Team(world)];
  },
};

test.for(Object.keys(KINDS))('a %s clone syncs, and stays as it was', (kind, context) => {
  const [team, ...flags] = KINDS[kind](context);
  team.remote.git('config', 'uploadpack.allowFilter', 'true');
  const ann = team.member('ann');
  ann.commit('Second', { 'README.md': 'More\n' });
  ann.git('push', '-q', '--no-verify');
  imported(ann, 'folded');
  ann.run('sweep', '--keep=0');

  const bob = team.reader('bob', ...flags);
  const shape = () => [
    bob.exists('.git/shallow') && bob.read('.git/shallow'),
    bob.git('config', '--local', '--list').replace(/\n(hook\.)?backstory\..*/g, ''),
  ];
  const before = shape();
  bob.run('share', 'origin', '--existing', '--yes');
  for (const id of ['kept', 'gone']) imported(bob, id);
  bob.run('sync');
  expect(bob.run('view', 'folded', '--turns')).toContain('Work on folded');
  bob.run('purge', 'gone', '--yes');
  bob.run('sweep', '--keep=0');
  bob.run('sync', '--bundle', '../out.bundle');
  expect(shape()).toEqual(before);

  expect(ann.json('import', '../out.bundle').failed).toEqual([]);
  ann.run('sync');
  expect(idsIn(ann)).toEqual(['folded', 'kept']);
  for (const repo of [team.remote, bob]) repo.expectSound();
});

test.each(['blob:none', 'tree:0'])('a %s clone reads branches that git half fetched', (filter) => {
  const team = new Team();
  team.remote.git('config', 'uploadpack.allowFilter', 'true');
  const ann = team.member('ann', '--as-branches');
  imported(ann, 's1');
  ann.run('sync');

  const bob = team.reader('bob', `--filter=${filter}`);
  expect(bob.json('sync').remotes).toMatchObject([{ fetched: ['s1'], skipped: [] }]);
  expect(bob.run('view', 's1', '--turns')).toContain('Work on s1');
  expect(bob.try('init', '--fetch-with-git')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/partial clone/),
  });
});
