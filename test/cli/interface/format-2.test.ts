/** A remote as format 2 was first written. The bundle is never made again. */
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { importMany, nameAt } from '../../support/long-history.js';
import { onRelease } from '../../support/released.js';
import { idsIn, Team } from '../../support/team.js';

const BUNDLE = join(import.meta.dirname, '..', '..', 'fixtures', 'formats', '2.bundle');
/** One was purged. The last two are only in the recent index, and all but 22 are folded. */
const IDS = Array.from({ length: 308 }, (_, number) => nameAt(number)).filter(
  (id) => id !== 's0001',
);

function teamFromBundle() {
  const team = new Team();
  team.remote.git('fetch', '-q', BUNDLE, 'refs/backstory/*:refs/backstory/*');
  return team;
}

test('a clone opens all of it, and adds to it', () => {
  const team = teamFromBundle();
  const bo = team.member('bo');
  bo.run('sync');
  expect(bo.refs('refs/backstory-remotes')).not.toHaveProperty([
    'refs/backstory-remotes/origin/meta/index',
  ]);
  expect(bo.json('learn', 'list')).toMatchObject([{ text: 'Use pnpm, never npm' }]);
  expect(bo.json('view', 's0100').prompts).toEqual(['Add a coupon field named topic-s0100']);
  importMany(bo, 308, 1);
  expect(bo.json('sync').remotes[0].pushed).toEqual(['s0308']);
  expect(idsIn(bo)).toEqual([...IDS, 's0308']);
  expect(bo.json('view', 's0000').changes.files).toMatchObject([{ path: 'src/s0000.js' }]);
});

test('the first release opens all of it', (context) => {
  const old = onRelease(teamFromBundle().reader('old'), context);
  expect(old.json('sync')).toMatchObject({ ok: true, remotes: [{ skipped: [] }] });
  expect(idsIn(old)).toEqual(IDS);
});
