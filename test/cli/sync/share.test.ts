import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { atTerminal, forked, idsIn, imported, Team, writeScript } from '../../support/team.js';

const soon = () => Date.now() + 60_000;
const sharingChecks = (repo) =>
  JSON.parse(repo.try('doctor', '--json').stdout)
    .checks.filter(({ name }) => name === 'sharing')
    .map(({ status, message }) => `${status}: ${message}`);

test('a private session, or one from before consent, is in no object on the remote', () => {
  const team = new Team();
  const ann = team.reader('ann');
  const earlier = imported(ann, 'earlier');
  imported(ann, 'wrong-clock', 'Work on wrong-clock', soon());
  expect(ann.run('sync')).toContain('Your sessions and learnings stay here');
  expect(ann.try('share', 'origin')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/--yes/),
  });
  expect(ann.json('status').remotes[0].sharing).toBe(false);

  const said = ann.run('share', 'origin', '--yes');
  expect(said).toContain(`Everyone who can read ${team.url}`);
  expect(said).toContain('That leaves out 2 earlier sessions');
  expect(team.remote.refs()).toEqual({});

  earlier.clock = soon();
  earlier.turn('More of the earlier one');
  imported(ann, 'later', 'Work on later', soon());
  imported(ann, 'hush', 'Work on hush', soon());
  expect(ann.run('private', 'hush')).toContain('stays on this machine');
  expect(ann.json('status')).toMatchObject({
    sessions: { total: 4, recorded: 4, private: 1 },
    remotes: [{ sharing: true, shared: 0, unshared: 1, beforeConsent: 2 }],
  });
  expect(ann.json('sync').remotes).toMatchObject([{ pushed: ['later'], withheld: 3 }]);
  ann.run('sweep', '--keep=0');
  expect(team.remote.everyObject()).not.toMatch(/earlier|wrong-clock|hush/);
  expect(ann.run('status')).toMatch(/Size +\d.*Last sync +\d.*Shared +1 session.*Withheld +2/s);

  ann.run('share', 'origin', '--existing', '--yes');
  expect(ann.json('sync').remotes[0].pushed.sort()).toEqual(['earlier', 'wrong-clock']);
  expect(team.remote.everyObject()).not.toContain('hush');
  expect(ann.run('private', 'later')).toMatch(/already pushed to origin.*backstory purge later/s);

  ann.run('private', 'hush', '--off');
  expect(ann.run('share', '--off')).toContain('Stopped sharing with origin');
  expect(ann.exists('.git/hooks/pre-push')).toBe(false);
  ann.run('sync');
  expect(team.remote.everyObject()).not.toContain('hush');
});

test('the forks of a private session stay private, also once that session is deleted', () => {
  const team = new Team();
  const ann = team.member('ann');
  for (const id of ['one', 'two']) {
    imported(ann, id);
    ann.run('private', id);
    forked(ann, id, `fork-of-${id}`);
  }
  expect(ann.json('sync').remotes).toMatchObject([{ pushed: [], withheld: 4 }]);

  ann.run('purge', 'one', '--yes');
  const fork = { hooks: false, idPrefix: 'today' };
  new ClaudeSession(ann, 'fork-of-two', fork).turn('Still going on');
  ann.run('import');
  expect(ann.json('clean', '--days=1').deleted.map(({ id }) => id)).toContain('two');
  ann.run('sync');
  expect(team.remote.everyObject()).not.toMatch(/Work on|fork-of/);
});

test('private and share --off hold against a sync that is already waiting for the remote', async () => {
  const team = new Team();
  const ann = team.member('ann');
  const wait = 'touch .git/asked; until [ -e .git/go ]; do sleep 0.05; done';
  const slow = writeScript(ann, '.git/slow', `${wait}; exec git-upload-pack "$@"`);
  ann.git('config', 'remote.origin.uploadpack', slow);

  const cases = [
    ['hush', ['private', 'hush'], /private = /],
    ['late', ['share', '--off'], /^(?!.*shareUrl)/s],
  ];
  for (const [id, command, setting] of cases) {
    imported(ann, id);
    const syncing = ann.start('backstory', ['sync']);
    await expect.poll(() => ann.exists('.git/asked'), { timeout: 60_000 }).toBe(true);
    const withholding = ann.start('backstory', command);
    await expect.poll(() => ann.read('.git/config'), { timeout: 60_000 }).toMatch(setting);
    ann.write({ '.git/go': '' });
    await Promise.all([syncing, withholding]);
    expect(team.live()).toEqual([]);
    for (const name of ['asked', 'go']) rmSync(join(ann.path, '.git', name));
  }
});

test.runIf(process.platform === 'linux')('share and purge ask on a terminal', async () => {
  const team = new Team();
  const ann = team.reader('ann');
  imported(ann, 's1');
  const standing = () => ann.json('status').remotes[0];

  for (const no of ['\n', '\x04']) {
    const { status, screen } = await atTerminal(ann, 'share origin', no);
    expect({ status, screen }).toMatchObject({
      status: 1,
      screen: expect.stringMatching(/Nothing was changed/),
    });
  }
  expect(standing().sharing).toBe(false);
  const { screen } = await atTerminal(ann, 'share origin', 'y\n', 'n\n');
  expect(screen).toMatch(/Everyone who can read.*from now on\?.*your 1 earlier session, where/s);
  expect(standing()).toMatchObject({ sharing: true, beforeConsent: 1 });
  await atTerminal(ann, 'share origin', 'yes\n', 'Y\n');
  expect(standing()).toMatchObject({ beforeConsent: 0, notPushed: 1 });

  expect((await atTerminal(ann, 'purge s1', 'n\n')).screen).toMatch(/To be purged.*s1.*for good/s);
  expect(idsIn(ann)).toEqual(['s1']);
  await atTerminal(ann, 'purge s1', 'y\n');
  expect(idsIn(ann)).toEqual([]);
});

test('consent is for one URL', () => {
  const team = new Team();
  const other = team.world.bare('other.git');
  const [ann, bob] = [team.member('ann'), team.member('bob')];
  imported(bob, 'bobs');
  bob.run('sync');
  imported(ann, 'anns');
  ann.run('sync');
  expect(sharingChecks(ann)).toEqual(['ok: Sharing with origin.']);

  // The chosen remote is missing, and the other one is now the default.
  ann.git('remote', 'add', 'other', other.path);
  ann.git('remote', 'remove', 'origin');
  expect(ann.try('sync')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/origin no longer exists/),
  });
  ann.run('sync', 'other');

  ann.git('remote', 'add', 'origin', other.path);
  rmSync(join(ann.path, '.git/backstory/cache'), { recursive: true });
  expect(ann.json('status').remotes[0].problem).toContain(`no longer points at ${team.url}`);
  expect(sharingChecks(ann)).toEqual([expect.stringMatching(/^warn: Sharing is paused/)]);
  expect(ann.try('sync')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/Sharing is paused/),
  });
  expect(other.refs()).toEqual({});

  // A new consent covers neither earlier sessions nor what came from the old URL.
  ann.run('share', 'origin', '--yes');
  imported(ann, 'later', 'Work on later', soon());
  expect(ann.json('sync').remotes).toMatchObject([{ pushed: ['later'], restored: [] }]);
  expect(other.everyObject()).not.toMatch(/anns|bobs/);
});

test("a separate repository gets our sessions, but neither code nor teammates' sessions", () => {
  const team = new Team();
  const memory = team.world.bare('memory.git');
  const [ann, bob, cat] = [team.reader('ann'), team.member('bob'), team.reader('cat')];
  imported(bob, 'bobs');
  bob.run('sync');
  ann.git('fetch', '-q', 'origin', 'refs/backstory/*:refs/backstory/*');
  imported(ann, 'anns');
  expect(ann.try('share', 'nowhere', '--yes')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/origin/),
  });
  ann.run('share', memory.path, '--existing', '--yes');
  ann.run('sync');

  expect(team.remote.everyObject()).not.toContain('anns');
  expect(memory.everyObject()).not.toMatch(/bobs|# Shop/);
  expect(memory.refs('refs/heads')).toEqual({});
  cat.run('sync', memory.path);
  cat.run('sync');
  expect(idsIn(cat)).toEqual(['anns', 'bobs']);
});

test('--as-branches suits a remote that takes only fast-forward branch updates', () => {
  const team = new Team();
  team.remote.git('config', 'receive.denyNonFastForwards', 'true');
  team.remote.git('config', 'receive.denyDeletes', 'true');
  team.remoteHook('update', 'case "$1" in refs/heads/*) ;; *) echo branches only; exit 1;; esac');
  const [ann, bob] = [team.member('ann'), team.member('bob', '--as-branches')];
  imported(ann, 's1');
  expect(ann.try('sync')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/branches only/),
  });
  ann.run('share', 'origin', '--as-branches', '--yes');
  ann.run('sync');

  new ClaudeSession(bob, 's1', { hooks: false, idPrefix: 'b', start: '2026-01-06' }).turn('Bob');
  bob.run('import');
  bob.run('sync');
  const cat = team.reader('cat');
  cat.run('sync');
  expect(cat.json('list')).toMatchObject([{ id: 's1', turns: 2 }]);
  expect(team.live('refs/heads/backstory')).toEqual(['s1']);

  const empty = team.world.bare('empty.git');
  ann.run('share', empty.path, '--as-branches', '--existing', '--yes');
  expect(ann.try('sync')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/must not become its default/),
  });
  expect(empty.refs('refs')).toEqual({});
});
