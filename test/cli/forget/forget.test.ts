import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { filesHolding, forked, idsIn, imported, Team } from '../../support/team.js';

const LEAK = 'walnut "cellar" 7';
const TRACE = 'walnut';
const idsOf = (sessions) => sessions.map(({ id }) => id).sort();

function expectNoRefMoves(repos, work) {
  const everyRef = () => repos.map((repo) => repo.refs('refs'));
  const before = everyRef();
  work();
  expect(everyRef()).toEqual(before);
}

function expectNoTrace(repos, trace) {
  for (const repo of repos) {
    repo.git('gc', '-q', '--prune=now');
    expect(repo.everyObject()).not.toMatch(trace);
    repo.expectSound();
  }
}

function newcomerSees(team) {
  const clone = team.reader('newcomer');
  clone.run('sync');
  return clone
    .json('export')
    .sessions.flatMap(({ summary }) => summary.prompts)
    .sort();
}

test('A cleans while B is offline: it stays forgotten, also after importing again', () => {
  const team = new Team();
  const [ann, bob] = [team.member('ann'), team.member('bob')];
  const old = imported(ann, 'old');
  imported(ann, 'recent', 'Recent', Date.now());
  imported(bob, 'bobs');
  for (const clone of [ann, bob, ann]) clone.run('sync');

  expect(ann.try('clean').status).toBe(2);
  expectNoRefMoves([ann, team.remote], () => {
    expect(idsOf(ann.json('clean', '--days=30', '--dry-run').deleted)).toEqual(['old']);
    expect(ann.run('clean', '--days=30', '--everyone', '--dry-run')).toContain('Would delete 2');
  });
  expectNoRefMoves([team.remote], () => ann.run('clean', '--days=30'));
  ann.run('sync');
  for (const clone of [bob, ann]) {
    clone.run('sync');
    clone.run('import');
    expect(idsIn(clone)).toEqual(['bobs', 'recent']);
  }
  expect(team.live()).toEqual(['bobs', 'recent']);

  ann.run('clean', '--days=30', '--everyone');
  old.clock = Date.now();
  old.turn('Back again');
  ann.run('import');
  for (const clone of [ann, bob]) clone.run('sync');
  bob.run('import');
  expect(idsIn(bob)).toEqual(['old', 'recent']);
  expect(newcomerSees(team)).toEqual(['Back again', 'Recent']);
});

test('retention comes from the default branch, and applies only in a sweep', () => {
  const team = new Team();
  const [ann, bob] = [team.member('ann'), team.member('bob')];
  imported(ann, 'anns');
  imported(bob, 'bobs');
  bob.run('sync');
  ann.git('switch', '-q', '-c', 'feature');
  ann.commit('Expire', { '.backstory.yml': 'retention:\n  days: 30\n' });
  expect(ann.json('sweep', '--keep=0')).toMatchObject({ retentionDays: null, expired: [] });

  ann.git('push', '-q', '--no-verify', 'origin', 'feature:main');
  ann.run('sync');
  expectNoRefMoves([ann, team.remote], () => {
    expect(idsOf(ann.json('sweep', '--everyone', '--dry-run').expired)).toEqual(['anns', 'bobs']);
  });
  expect(idsOf(ann.json('sweep').expired)).toEqual(['anns']);
  expect(idsIn(ann)).toEqual(['bobs']);
  ann.run('sweep', '--everyone');
  bob.run('sync');
  expect(idsIn(bob)).toEqual([]);
  expectNoTrace([team.remote], /change\d\(\)/);
});

test('a session resumes while two clones sweep at once, and then both purge at once', async () => {
  const team = new Team();
  const [ann, bob, cat] = ['ann', 'bob', 'cat'].map((name) => team.member(name));
  const session = imported(ann, 'resumed', 'First');
  for (const id of ['x-one', 'x-two', 'quiet']) imported(bob, id);
  for (const clone of [ann, bob, cat]) clone.run('sync');
  expectNoRefMoves([bob, team.remote], () => {
    expect(bob.run('sweep', '--keep=0', '--dry-run')).toContain('would have folded 4 sessions');
  });
  const atOnce = async (...runs) => {
    const started = runs.map(([clone, ...args]) => clone.start('backstory', args));
    expect((await Promise.all(started)).filter(({ status }) => status !== 0)).toEqual([]);
  };

  session.turn('Second');
  ann.run('import');
  await atOnce([ann, 'sync'], [bob, 'sweep', '--keep=0'], [cat, 'sweep', '--keep=0']);
  expect(team.live().filter((id) => id !== 'resumed')).toEqual([]);
  await atOnce([bob, 'purge', 'x-one', '--yes'], [cat, 'purge', 'x-two', '--yes']);
  expect(newcomerSees(team)).toEqual(['First', 'Second', 'Work on quiet']);
  for (const clone of [ann, bob, cat]) clone.run('sync');
  expectNoTrace([team.remote, ann, bob, cat], /x-one|x-two/);
});

test.each([[[]], [['--as-branches']]])('purge --matching leaves no trace %j', async (flags) => {
  const team = new Team();
  const [ann, bob] = [team.member('ann', ...flags), team.member('bob', ...flags)];
  imported(ann, 'cleaned', `Use ${LEAK}`, '2025-06-01');
  imported(ann, 'folded', `Use ${LEAK}`);
  imported(ann, 'innocent');
  ann.run('sweep', '--keep=0');
  ann.run('clean', `--days=${Math.floor((Date.now() - Date.parse('2025-12-01')) / 86_400_000)}`);
  const running = new ClaudeSession(ann, 'running').prompt('Set it').write('a.js', LEAK);
  running.reply('Done.');
  await team.world.settle();
  ann.run('sync');
  bob.run('init', '--local', '--fetch-with-git');
  bob.git('fetch', '-q');
  imported(bob, 'unfetched', `Use ${LEAK}`);
  bob.run('sync');
  for (const clone of [ann, bob]) clone.run('export', '--logs', '.git/logs-for-bots');

  const all = ['cleaned', 'folded', 'running', 'unfetched'];
  expectNoRefMoves([ann, team.remote], () => {
    const args = ['purge', '--matching', '-', '--dry-run', '--json'];
    expect(idsOf(JSON.parse(ann.exec('backstory', args, `${LEAK}\n`).stdout).sessions)).toEqual(
      all,
    );
    expect(ann.run('purge', 'unfetched', '--dry-run')).toMatch(/unfetched .*bob/);
  });
  expect(ann.try('purge', '--matching', LEAK).status).toBe(2);
  const said = ann.run('purge', '--matching', LEAK, '--yes');
  expect(said).toMatch(/Purged 4 sessions.*git gc --prune=now.*rotate/s);
  expect(said).not.toContain(TRACE);

  running.turn(`Again ${LEAK}`).end();
  await team.world.settle();
  for (const clone of [bob, ann]) {
    clone.run('sync');
    clone.run('import');
    expect(idsIn(clone)).toEqual(['innocent']);
    expect(filesHolding(clone, TRACE)).toEqual([]);
  }
  expectNoTrace([team.remote, ann, bob], TRACE);
  expect(ann.run('purge', '--matching', LEAK)).toBe(
    'No session holds that text, nor does the memory.\n',
  );
});

test('purge does not publish the forks that it names, and waits for a remote that refuses', () => {
  const team = new Team();
  const [ann, bob] = [team.member('ann'), team.reader('bob')];
  imported(ann, 'pushed');
  ann.run('sync');
  imported(ann, 'parent');
  forked(ann, 'parent', 'copy');
  expect(ann.run('purge', 'parent', '--yes')).toMatch(/as a fork or its parent.*copy/s);
  ann.run('sync');
  expect(team.live()).toEqual(['pushed']);

  expect(bob.run('purge', 'pushed', '--yes')).toContain('origin still has it');
  team.remoteHook('pre-receive', 'exit 1');
  expect(ann.try('purge', 'pushed', '--yes')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/may still/),
  });
  team.remoteHook('pre-receive');
  ann.run('sync');
  expectNoTrace([team.remote], /pushed|Work on/);
});
