import { openRemote } from '../../../src/reading/remote-reader.js';
import { serveGit } from '../../support/git-http.js';
import { expect, test } from 'vitest';
import { importMany, nameAt } from '../../support/long-history.js';
import { onRelease } from '../../support/released.js';
import { idsIn, reachableText, Team } from '../../support/team.js';

const [INDEX, RECENT] = ['index', 'recent'].map((name) => `refs/backstory/meta/${name}`);
const holdsIndex = (repo) =>
  'refs/backstory-remotes/origin/meta/index' in repo.refs('refs/backstory-remotes');
const pushedBy = (repo) => repo.json('sync').remotes[0].pushed;

function teamWith(count) {
  const team = new Team();
  const ann = team.member('ann');
  importMany(ann, 0, count);
  ann.run('learn', 'add', 'Use pnpm, never npm', '--kind', 'rule');
  ann.run('sync');
  return { team, ann };
}

/** A branch whose one file is what that session wrote, committed just after it. */
function reviewOf(team, name, number) {
  const ci = team.reader(name);
  const id = nameAt(number);
  const date = new Date(Date.UTC(2026, 0, 1, number, 30)).toISOString();
  ci.git('checkout', '-qb', 'work');
  const dated = ci.withEnv({ GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date });
  dated.commit('Work', {
    [`src/${id}.js`]: `export const valueOfSession = "${id} and no other";\n`,
  });
  const { sessions, problems } = ci.json('review', '--fail-on=never');
  return { ids: sessions.map((each) => each.id), problems, holdsIndex: holdsIndex(ci) };
}

test('a sync, a review and a reader need only the recent index, and older sessions come on demand', async () => {
  const { team, ann } = teamWith(340);
  ann.run('sweep', '--keep=320');
  const bo = team.member('bo');
  expect(bo.json('sync').remotes[0].fetched).toHaveLength(300);
  expect(bo.json('learn', 'list')).toHaveLength(1);
  expect(bo.json('list', '-n', '5')[0].id).toBe(nameAt(339));
  expect(bo.json('status').sessions.total).toBe(340);

  const before = team.remote.refs();
  importMany(bo, 340, 1);
  expect(pushedBy(bo)).toEqual([nameAt(340)]);
  expect(holdsIndex(bo)).toBe(false);
  expect(team.remote.refs()[INDEX]).toBe(before[INDEX]);
  expect(team.remote.refs()[RECENT]).not.toBe(before[RECENT]);
  expect(ann.json('sync').remotes[0].fetched).toEqual([nameAt(340)]);

  for (const number of [340, 30, 5]) {
    expect(reviewOf(team, `ci-${number}`, number)).toEqual({
      ids: [nameAt(number)],
      problems: [],
      holdsIndex: false,
    });
  }

  const server = await serveGit(team.world);
  for (const hasFilters of ['true', 'false']) {
    team.remote.git('config', 'uploadpack.allowFilter', hasFilters);
    const reader = await openRemote(server.urlOf(team.remote));
    const found = async (filter) => (await reader.query(filter)).map(({ id }) => id);
    expect(await found({ recent: 2 })).toEqual([nameAt(340), nameAt(339)]);
    expect(await found({ file: 'src/s0003.js' })).toEqual([nameAt(3)]);
    expect((await (await reader.session(nameAt(3))).summary()).prompts[0]).toContain('topic-s0003');
    expect(await found({ file: '*01.js' })).toEqual([301, 201, 101, 1].map(nameAt));
    expect(await found({})).toHaveLength(341);
    reader.close();
  }

  bo.git('config', 'remote.origin.uploadpack', 'false');
  expect(bo.try('list').stderr).toContain('Older sessions are left out');
  bo.git('config', '--unset', 'remote.origin.uploadpack');
  expect(bo.run('view', nameAt(5))).toContain('topic-s0005');
  expect(idsIn(bo)).toHaveLength(341);
  const cy = team.reader('cy');
  cy.run('sync');
  expect(cy.json('search', 'topic-s0007')[0].id).toBe(nameAt(7));

  // The whole index catches up in batches, and the recent one starts its history again.
  importMany(ann, 341, 50);
  ann.run('sync');
  expect(team.remote.git('rev-list', '--count', RECENT)).toBe('1');
  expect(team.remote.git('ls-tree', '-r', '--name-only', `${INDEX}:ids`).split('\n')).toHaveLength(
    391,
  );
  bo.expectSound();
});

test('the first release keeps syncing with those who upgraded, whoever pushes, folds or purges', (context) => {
  const team = new Team();
  const old = onRelease(team.reader('old'), context);
  old.run('share', 'origin', '--existing', '--yes');
  importMany(old, 0, 110);
  old.run('sync');
  expect(team.remote.refs()).not.toHaveProperty([RECENT]);

  const ann = team.member('ann');
  ann.run('sync');
  expect(team.remote.refs()).toHaveProperty([RECENT]);
  importMany(ann, 110, 2);
  ann.run('sync');
  importMany(old, 112, 1);
  expect(old.json('sync')).toMatchObject({ ok: true, remotes: [{ skipped: [] }] });
  expect(idsIn(old)).toHaveLength(113);
  const bo = team.member('bo');
  bo.run('sync');
  expect(idsIn(bo)).toHaveLength(113);

  importMany(old, 113, 1);
  old.run('sweep', '--keep=0');
  bo.run('sync');
  expect(idsIn(bo)).toHaveLength(114);
  expect(team.live()).toEqual([]);

  old.run('purge', nameAt(111), '--yes');
  const cy = team.reader('cy');
  cy.run('sync');
  expect(reachableText(cy)).not.toContain('topic-s0111');
  ann.run('sync');
  for (const repo of [team.remote, ann]) expect(reachableText(repo)).not.toContain('topic-s0111');
});

test('a purge and a clean reach the recent index, and a private session never does', () => {
  const { team, ann } = teamWith(100);
  const bo = team.member('bo');
  importMany(bo, 100, 3);
  bo.run('private', nameAt(102));
  bo.run('sync');
  const cy = team.reader('cy');
  cy.run('sync');

  bo.run('purge', nameAt(101), '--yes');
  cy.run('sync');
  for (const repo of [team.remote, bo, cy])
    expect(reachableText(repo)).not.toContain('topic-s0101');
  expect(team.remote.everyObject()).not.toContain('s0102');

  ann.run('clean', '--days=1');
  ann.run('sync');
  const di = team.reader('di');
  di.run('sync');
  expect(idsIn(di)).toEqual([nameAt(100)]);
  expect(holdsIndex(di)).toBe(false);
});

test('a host that refuses the new ref, or a damaged one, costs nothing but speed', () => {
  const team = new Team();
  team.remoteHook('update', 'case "$1" in */meta/recent) exit 1;; esac');
  const ann = team.member('ann');
  importMany(ann, 0, 100);
  expect(ann.json('sync')).toMatchObject({ ok: true, remotes: [{ refused: [] }] });
  expect(team.remote.refs()).not.toHaveProperty([RECENT]);

  team.remoteHook('update');
  team.remote.git('update-ref', RECENT, 'main');
  const bo = team.reader('bo');
  bo.run('sync');
  expect(idsIn(bo)).toHaveLength(100);
  ann.run('sync');
  expect(team.remote.git('show', `${RECENT}:recent.json`)).toContain('"format":2');
});

test("this clone's own index keeps a short history", () => {
  const ann = new Team().reader('ann');
  for (let number = 0; number < 13; number++) {
    importMany(ann, number, 1);
    ann.run('list');
  }
  expect(Number(ann.git('rev-list', '--count', INDEX))).toBeLessThanOrEqual(11);
  expect(idsIn(ann)).toHaveLength(13);
});
