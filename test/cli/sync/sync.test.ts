import { renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { idsIn, imported, Team } from '../../support/team.js';

const INDEX = 'refs/backstory/meta/index';
const promptsOf = (repo, id) => repo.json('export', '--session', id).sessions[0].summary.prompts;

function whileOffline({ remote }, work) {
  renameSync(remote.path, `${remote.path}.away`);
  work();
  renameSync(`${remote.path}.away`, remote.path);
}

test('two clones start offline, then sync; a prune or a mirror push loses nothing', () => {
  const team = new Team();
  const [ann, bob] = [team.member('ann'), team.member('bob')];
  whileOffline(team, () => {
    imported(ann, 'anns');
    imported(ann, 'both', 'From Ann');
    imported(bob, 'bobs');
    const options = { hooks: false, idPrefix: 'b', start: '2026-01-06' };
    new ClaudeSession(bob, 'both', options).turn('From Bob');
    bob.run('import');
    const short = /^Could not reach origin: .*The work waits for the next sync\.\n$/;
    expect(ann.try('sync')).toEqual({
      status: 1,
      stdout: expect.stringMatching(short),
      stderr: '',
    });
  });
  ann.git('fetch', '-q', '--prune', '--prune-tags');
  expect(ann.run('sync')).toBe('origin: pushed 2 sessions.\n');

  const everyRef = () => [bob.refs('refs'), team.remote.refs('refs')];
  const before = everyRef();
  expect(bob.run('sync', '--dry-run')).toMatch(/would have fetched 2 sessions, pushed 2/);
  expect(everyRef()).toEqual(before);
  bob.run('sync');
  ann.run('sync');
  expect(ann.run('sync')).toBe('origin: up to date.\n');
  expect(ann.json('list')).toEqual(bob.json('list'));
  expect(promptsOf(ann, 'both')).toEqual(['From Ann', 'From Bob']);

  const sessions = team.remote.refs('refs/backstory/sessions');
  team.reader('plain').git('push', '-q', '--mirror');
  expect(team.remote.refs()).toEqual({});
  expect(ann.run('sync')).toBe('origin: restored 3 sessions.\n');
  expect(team.remote.refs('refs/backstory/sessions')).toEqual(sessions);
  expect(ann.exists('.git/FETCH_HEAD') && ann.read('.git/FETCH_HEAD')).not.toMatch(/backstory\//);
  team.remote.expectSound();
});

test('the remote always refuses the index: sessions land, and readers find them', () => {
  const team = new Team();
  team.remoteHook('update', `[ "$1" != ${INDEX} ]`);
  const [ann, bob] = [team.member('ann'), team.reader('bob')];
  imported(ann, 's1');
  expect(ann.try('sync')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/Refused meta\/index/),
  });
  ann.try('sweep', '--keep=0');
  bob.run('sync');
  expect(bob.json('query', '--file', 'src/app.js')).toMatchObject([{ id: 's1' }]);
});

test('the remote refuses one session: the rest land, it says why, and retries back off', async () => {
  const team = new Team();
  const refusal = 'echo tried >>tries; printf "Push protection \\033[2Jfound a key\\n"; exit 1';
  team.remoteHook('pre-receive', `if grep -q /leaky; then ${refusal}; fi`);
  const ann = team.member('ann');
  for (const id of ['a', 'leaky', 'z']) imported(ann, id);
  const { status, stdout } = ann.try('sync');
  expect(status).toBe(1);
  expect(stdout).toMatch(/pushed 2 sessions.*Refused sessions\/claude-code\/leaky.*found a key/s);
  expect(stdout).not.toContain('\x1b');
  expect(team.remote.everyObject()).not.toContain('leaky');
  expect(ann.run('status')).toMatch(/Unshared +1 session.*found a key/s);
  expect(ann.try('doctor').stdout).toMatch(/warn +sharing +origin refused/);

  const tries = team.remote.read('tries');
  new ClaudeSession(ann, 'next').turn('Go on').end();
  await team.world.settle();
  expect(team.live()).toEqual(['a', 'next', 'z']);
  expect(team.remote.read('tries')).toBe(tries);

  team.remoteHook('pre-receive');
  ann.run('sync');
  expect(ann.json('status').remotes).toMatchObject([{ unshared: 0, refused: [] }]);
});

test("a session's start fetches and its end pushes, each throttled", async () => {
  const team = new Team();
  const [ann, bob] = [team.member('ann'), team.member('bob')];
  const after = async (work) => {
    work();
    await team.world.settle();
  };
  const session = new ClaudeSession(ann, 'first');
  await after(() => session.start().turn('Fix the cart'));
  expect(team.live()).toEqual([]);
  await after(() => session.end());
  expect(team.live()).toEqual(['first']);
  await after(() => new ClaudeSession(ann, 'second').turn('And the till').end());
  expect(team.live()).toEqual(['first']);

  imported(bob, 'bobs');
  bob.git('config', 'backstory.autoFetch', 'false');
  await after(() => new ClaudeSession(bob, 'b1').start());
  expect(idsIn(bob)).toEqual(['bobs']);
  bob.git('config', '--unset', 'backstory.autoFetch');
  await after(() => new ClaudeSession(bob, 'b2').start());
  expect(team.live()).toEqual(['first']);
  ann.run('sync');
  await after(() => new ClaudeSession(bob, 'b3').start());
  expect(idsIn(bob)).toEqual(['bobs', 'first']);
});

test("our fetch runs beside the user's git pull, 30 times, and every pull succeeds", async () => {
  const team = new Team();
  const [ann, bob] = [team.member('ann'), team.reader('bob')];
  bob.run('init', '--local', '--fetch-with-git');
  const session = imported(ann, 's1');
  ann.run('sync');
  const ref = 'refs/backstory/sessions/claude-code/s1';
  for (let round = 0; round < 30; round++) {
    const head = ann.commit(`Change ${round}`);
    const tip = ann.git('commit-tree', '-p', ref, '-m', 'More', `${ref}^{tree}`);
    ann.git('update-ref', ref, tip);
    ann.git('push', '-q', '--no-verify', 'origin', 'main', ref);
    const fetching = bob.start('backstory', ['sync']);
    const pull = `sleep ${round / 60}; git pull -q --prune`;
    expect(await bob.start('sh', ['-c', pull])).toMatchObject({ status: 0, stderr: '' });
    expect(await fetching).toMatchObject({ status: 0, stderr: '' });
    expect(bob.git('rev-parse', 'HEAD')).toBe(head);
  }
  expect(idsIn(bob)).toEqual([session.id]);
});

test('plain git fetch brings sessions, with --fetch-with-git or by hand', () => {
  const team = new Team();
  const [ann, bob] = [team.member('ann'), team.reader('bob')];
  const config = bob.read('.git/config');
  bob.run('init', '--fetch-with-git', '--dry-run');
  expect(bob.read('.git/config')).toBe(config);
  bob.run('init', '--fetch-with-git');
  bob.git('pull', '-q');
  imported(bob, 'bobs');
  imported(ann, 'folded');
  ann.run('sweep', '--keep=0');
  imported(ann, 'live');
  ann.run('sync');
  bob.git('fetch', '-q', '--prune');

  const byHand = ['refs/backstory', 'refs/backstory-remotes/origin'].map((place, number) => {
    const clone = team.reader(`ci${number}`);
    clone.git('fetch', '-q', 'origin', `+refs/backstory/*:${place}/*`);
    return clone;
  });
  whileOffline(team, () => {
    expect(idsIn(bob)).toEqual(['bobs', 'folded', 'live']);
    for (const clone of [bob, ...byHand]) {
      for (const id of ['folded', 'live']) expect(promptsOf(clone, id)).toEqual([`Work on ${id}`]);
    }
  });
  bob.run('uninstall');
  expect(bob.read('.git/config')).toBe(config);
});

test.each([2, 0])('a folded session is fetched on demand, with protocol v%i', (version) => {
  const team = new Team();
  const [ann, bob, cat] = [team.member('ann'), team.reader('bob'), team.reader('cat')];
  for (const clone of [bob, cat]) clone.git('config', 'protocol.version', String(version));
  for (const id of ['old', 'both']) imported(ann, id);
  ann.run('sweep', '--keep=0');
  imported(ann, 'new');
  ann.run('sync');
  bob.run('sync');
  expect(idsIn(bob)).toEqual(['both', 'new', 'old']);
  whileOffline(team, () => {
    expect(promptsOf(bob, 'new')).toEqual(['Work on new']);
    const stderr = expect.stringMatching(/Could not reach origin.*content is not here/s);
    expect(bob.try('view', 'old')).toMatchObject({ status: 1, stderr });
  });
  expect(promptsOf(bob, 'old')).toEqual(['Work on old']);

  // One fetch now asks for a folded tip and a live one.
  new ClaudeSession(cat, 'both', { hooks: false, idPrefix: 'c', start: '2026-01-06' }).turn('Cat');
  cat.run('import');
  expect(cat.json('sync').remotes).toMatchObject([{ skipped: [] }]);
  cat.run('sync', '--all');
  whileOffline(team, () => {
    expect(promptsOf(bob, 'old')).toEqual(['Work on old']);
    expect(promptsOf(cat, 'old')).toEqual(['Work on old']);
    expect(promptsOf(cat, 'both')).toEqual(['Work on both', 'Cat']);
  });
});

test("a fork's sessions are read, but its changes to ours count only once it is trusted", () => {
  const team = new Team();
  const fork = team.world.bare('fork.git');
  const [ann, eve] = [team.member('ann'), team.reader('eve')];
  for (const id of ['kept', 'target']) imported(ann, id);
  eve.run('share', fork.path, '--existing', '--yes');
  for (const id of ['eves', 'target']) imported(eve, id);
  new ClaudeSession(eve, 'kept', { hooks: false, idPrefix: 'e', start: '2026-01-06' }).turn('Eve!');
  eve.run('import');
  eve.run('sync');
  eve.run('purge', 'target', '--yes');

  const own = ann.refs('refs/backstory/sessions');
  ann.git('remote', 'add', 'fork', fork.path);
  ann.run('sync', 'fork');
  ann.run('sync');
  expect(idsIn(ann)).toEqual(['eves', 'kept', 'target']);
  expect(ann.refs('refs/backstory/sessions')).toEqual(own);
  expect(team.live()).toEqual(['kept', 'target']);
  expect(team.remote.everyObject()).not.toMatch(/Eve!|eves|eve@/);

  ann.run('sync', 'fork', '--trust');
  expect(idsIn(ann)).toEqual(['eves', 'kept']);
});

test('a bundle carries sessions out of a sandbox', () => {
  const team = new Team();
  const [box, ann] = [team.world.repo('box'), team.member('ann')];
  expect(box.try('sync')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/--bundle FILE/),
  });
  const session = imported(box, 's1');
  imported(box, 'hush');
  box.run('private', 'hush');
  box.run('sweep', '--keep=0');
  expect(box.try('sync', '--bundle', 'README.md')).toMatchObject({ status: 1 });
  expect(box.read('README.md')).toBe('# Shop\n');
  expect(box.try('sync', '--bundle', 'no/such/folder').stderr).toMatch(/no\/such.* does not exist/);
  box.run('sync', '--bundle', 'out.bundle', '--dry-run');
  expect(box.exists('out.bundle')).toBe(false);
  expect(box.run('sync', '--bundle', 'out.bundle')).toMatch(/1 session.*Left out 1 private/s);

  const file = '../box/out.bundle';
  expect(ann.json('import', file, '--dry-run')).toMatchObject({ imported: 1 });
  expect(ann.refs()).toEqual({});
  ann.run('import', file);
  expect(ann.json('import', file)).toMatchObject({ imported: 0, unchanged: 1 });
  session.turn('More');
  box.run('import');
  box.run('sync', '--bundle', 'out.bundle');
  expect(ann.json('import', file)).toMatchObject({ updated: 1 });
  expect(ann.everyObject()).not.toContain('hush');
  expect(ann.json('sync').remotes[0].pushed).toEqual(['s1']);

  ann.run('purge', 's1', '--yes');
  ann.run('import', file);
  expect(idsIn(ann)).toEqual([]);
  box.exec('sh', ['-c', 'head -c 400 out.bundle >cut.bundle']);
  const stderr = expect.stringMatching(/cut.bundle cannot be read/);
  expect(team.reader('bob').try('import', '../box/cut.bundle')).toMatchObject({ stderr });
});
