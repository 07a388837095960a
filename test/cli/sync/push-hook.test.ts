import { mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { serveGit } from '../../support/git-http.js';
import { countStarts, GITS, push, teamWith, withNewGit } from '../../support/pushing.js';
import { imported, Team, writeScript } from '../../support/team.js';

const HOOK = '.git/hooks/reference-transaction';
const hooksOf = (repo) =>
  readdirSync(join(repo.path, '.git/hooks')).filter((name) => !name.endsWith('.sample'));

describe.for(GITS)('with %s', (version) => {
  test('git push carries the sessions, unless it is a dry run or is refused', async (context) => {
    const team = teamWith(version, context);
    const ann = team.member('ann');
    ann.git('config', 'alias.try', 'push -n');
    imported(ann, 's1');
    expect(await push(ann, '--no-verify', 'origin', 'main:fix-push')).toBe(0);
    expect(await push(ann, '--dry-run', 'origin', 'main:fix-push')).toBe(0);
    ann.git('try');
    ann.commit('More');
    expect(await push(ann, '--dry-run')).toBe(0);
    team.remoteHook('update', '[ "$1" != refs/heads/main ]');
    expect(await push(ann)).toBe(1);
    team.remoteHook('update');
    const bob = team.reader('bob');
    bob.commit('First');
    bob.git('push', '-q');
    expect(await push(ann)).toBe(1);
    ann.git('fetch', '-q');
    expect(await push(ann)).toBe(1);
    expect(team.remote.refs()).toEqual({});

    ann.git('tag', '-a', '-m', 'Not yet', 'v1');
    ann.git('config', 'push.followTags', 'true');
    expect(await push(ann, '--force', '--no-follow-tags')).toBe(0);
    expect(team.live()).toEqual(['s1']);
    expect(team.remote.refs('refs/tags')).toEqual({});

    // There is nothing to push, from a folder of a linked worktree.
    ann.git('worktree', 'add', '-q', '--detach', '../linked');
    imported(ann, 's2');
    const deep = ann.at(team.world.folder('linked/deep'));
    expect(await push(deep, '--no-follow-tags', 'origin', 'main')).toBe(0);
    expect(team.live()).toEqual(['s1', 's2']);
  });

  test("the user's pre-push hook keeps its name and input, and can stop the push", async (context) => {
    const team = teamWith(version, context);
    const ann = team.reader('ann');
    const script = '{ echo "${0##*/} $*"; cat; } >>.git/seen; [ ! -e .git/veto ]';
    writeScript(ann, '.git/hooks/pre-push', script);
    const config = ann.read('.git/config');
    expect(ann.json('share', 'origin', '--existing', '--yes').hook.action).toBe('installed');
    expect(ann.json('share', 'origin', '--yes').hook.action).toBe('unchanged');
    imported(ann, 's1');
    const [old, head] = [ann.git('rev-parse', 'HEAD'), ann.commit('More')];

    ann.write({ '.git/veto': '' });
    expect(await push(ann)).toBe(1);
    expect(team.live()).toEqual([]);
    rmSync(join(ann.path, '.git/veto'));
    expect(await push(ann)).toBe(0);
    expect(team.live()).toEqual(['s1']);
    const call = `pre-push origin ${team.url}\nrefs/heads/main ${head} refs/heads/main ${old}\n`;
    expect(ann.read('.git/seen')).toBe(call + call);

    ann.run('share', '--off');
    ann.git('config', '--remove-section', 'backstory.origin');
    expect(hooksOf(ann)).toEqual(['pre-push']);
    expect(ann.read('.git/config')).toBe(config);
  });

  test('only a push starts the program, and once however many refs it moves', async (context) => {
    const team = teamWith(version, context);
    const ann = team.member('ann');
    for (const name of ['push', 'fix-push', 'other']) team.remote.git('branch', name, 'main');
    const starts = countStarts(ann);
    ann.git('fetch', '-q', 'origin', 'fix-push');
    ann.git('-C', '.', 'fetch', '-q', 'origin', 'push');
    ann.git('pull', '-q');
    ann.commit('git push');
    ann.git('rebase', '-q', '--force-rebase', 'origin/main');
    // More than a pipe holds, which the hook does not read.
    const many = Array.from({ length: 1500 }, (_, n) => `create refs/remotes/x/${n} HEAD\n`);
    expect(ann.exec('git', ['update-ref', '--stdin'], many.join(''))).toMatchObject({
      status: 0,
      stderr: '',
    });
    await team.world.settle();
    expect(starts()).toBe(0);

    expect(await push(ann, 'origin', 'main', 'main:a', 'main:b')).toBe(0);
    expect(starts()).toBe(1);
    rmSync(join(team.world.bin, 'backstory'));
    expect(ann.exec('git', ['push', '-q', 'origin', ':a'])).toMatchObject({
      status: 0,
      stderr: '',
    });
  });

  test('uninstall takes the hook out, and only share puts it back', async (context) => {
    const ann = teamWith(version, context).member('ann');
    expect(ann.run('uninstall', '--dry-run')).toContain(
      "Would remove backstory's entries from .git/config",
    );
    ann.run('uninstall');
    ann.run('sync');
    expect(ann.try('doctor').stdout).toMatch(/No hook runs Backstory[^]*backstory share origin/);
    expect(hooksOf(ann)).toEqual([]);
    expect(ann.read('.git/config')).not.toContain('hook');
  });
});

test('a new git needs no file, carries any push, and runs no configured hook for us', async (context) => {
  const team = teamWith('a new git', context);
  const ann = team.member('ann');
  expect(hooksOf(ann)).toEqual([]);
  ann.git('tag', 'v1');
  ann.git('config', 'hook.audit.command', 'cat >>.git/moved; :');
  ann.git('config', 'hook.audit.event', 'reference-transaction');
  imported(ann, 's1');
  expect(await push(ann, team.url, 'v1')).toBe(0);
  expect(team.live()).toEqual(['s1']);
  expect(ann.exists('.git/moved')).toBe(false);
});

test('one clone and two gits: each carries, once, and the file goes with the old git', async (context) => {
  const team = teamWith('an old git', context);
  const old = team.reader('ann');
  const recent = withNewGit(old, context);
  recent.run('share', 'origin', '--existing', '--yes');
  old.run('sync');
  recent.run('sync');
  expect(hooksOf(old)).toEqual(['reference-transaction']);
  const starts = countStarts(old);
  for (const [position, repo] of [old, recent].entries()) {
    imported(repo, `s${position}`);
    repo.commit('More');
    expect(await push(repo)).toBe(0);
    expect([team.live().length, starts()]).toEqual([position + 1, position + 1]);
  }

  old.git('config', 'backstory.oldGit', `1 ${team.world.root}/uninstalled/git`);
  recent.run('sync');
  expect(hooksOf(old)).toEqual([]);
});

/** Each returns the pre-push hook that the user would add the line to. */
const OBSTACLES = {
  'an existing hook': (repo) => {
    writeScript(repo, HOOK, 'echo theirs >/dev/null');
    return '.git/hooks/pre-push';
  },
  'a linked folder': (repo) => {
    repo.commit('Add hooks', { 'hooks/README': '' });
    rmSync(join(repo.path, '.git/hooks'), { recursive: true });
    symlinkSync('../hooks', join(repo.path, '.git/hooks'));
    return '.git/hooks/pre-push';
  },
  'a committed core.hooksPath': (repo) => {
    repo.commit('Add hooks', { 'hooks/README': '' });
    repo.git('config', 'core.hooksPath', 'hooks');
    return 'hooks/pre-push';
  },
  'a machine-wide core.hooksPath': (repo) => {
    mkdirSync(join(repo.env.HOME, 'hooks'));
    repo.git('config', '--global', 'core.hooksPath', '~/hooks');
    return '../home-ann/hooks/pre-push';
  },
};

test.for(Object.keys(OBSTACLES))(
  'an old git and %s: we print a line that works',
  async (name, context) => {
    const team = teamWith('an old git', context);
    const ann = team.reader('ann');
    const prePush = OBSTACLES[name](ann);
    const folder = () => ann.exec('grep', ['-r', '', join(prePush, '..') + '/']).stdout;
    const before = folder();
    const { hook } = ann.json('share', 'origin', '--existing', '--yes');
    expect(hook).toMatchObject({
      action: 'manual',
      place: expect.stringContaining(join(ann.path, prePush)),
    });
    expect(ann.run('share', 'origin', '--yes')).toContain(hook.lines[0]);
    expect([folder(), ann.git('status', '--porcelain')]).toEqual([before, '']);
    expect(ann.try('doctor').stdout).toMatch(/warn +sharing +No hook runs Backstory/);

    writeScript(ann, prePush, `[ ! -e .git/veto ]\n${hook.lines.join('\n')}`);
    expect(ann.try('doctor').stdout).not.toContain('No hook runs');
    imported(ann, 's1');
    ann.commit('More');
    ann.write({ '.git/veto': '' });
    expect(await push(ann)).toBe(1);
    expect(team.live()).toEqual([]);
    rmSync(join(ann.path, '.git/veto'));
    expect(await push(ann)).toBe(0);
    expect(team.live()).toEqual(['s1']);
  },
);

test("a deleted hook comes back, unless it is switched off or the user's own runs us", (context) => {
  const ann = teamWith('an old git', context).member('ann');
  rmSync(join(ann.path, HOOK));
  expect(ann.try('doctor').stdout).toContain('git push carried no sessions. It does again');
  ann.git('config', 'hook.backstory.enabled', 'false');
  ann.run('sync');
  expect(hooksOf(ann)).toEqual([]);
  ann.git('config', '--unset', 'hook.backstory.enabled');
  ann.run('sync');
  expect(hooksOf(ann)).toEqual(['reference-transaction']);
  writeScript(ann, '.git/hooks/pre-push', 'backstory pre-push "$@"');
  ann.run('sync');
  expect(hooksOf(ann)).toEqual(['pre-push']);
});

test("ssh blocks: we give up by the deadline, the user's push goes through, no child remains", async () => {
  const team = new Team();
  const ann = team.reader('ann');
  // It stands in for ssh, and connects to nothing.
  ann.git('config', 'core.sshCommand', writeScript(ann, '.git/ssh', 'sleep 600 & wait'));
  ann.git('config', 'backstory.timeout', '1');
  ann.run('share', 'ssh://ann@127.0.0.1/memory.git', '--yes');
  imported(ann, 's1');
  const head = ann.commit('More');

  expect(await push(ann)).toBe(0);
  expect(team.remote.git('rev-parse', 'main')).toBe(head);
  expect(ann.run('status')).toContain('did not answer in time');

  const withPassword = 'ssh://ann:plum4cake@127.0.0.1/other.git';
  expect(ann.try('sync', withPassword, '--json').stdout).toMatch(/ssh:\/\/ann@127/);
  expect(ann.try('share', withPassword, '--yes').status).toBe(2);
});

test('askpass is never run, and a credential helper that blocks is ended by the deadline', async () => {
  const team = new Team();
  const server = await serveGit(team.world, { token: 'plum4cake' });
  const ann = team.reader('ann');
  const blocking = (name) => writeScript(ann, `.git/${name}`, `touch "$0-ran"; sleep 600 & wait`);
  ann.git('config', 'core.askPass', blocking('askpass'));
  const asked = ann.withEnv({ GIT_ASKPASS: blocking('askpass'), SSH_ASKPASS: blocking('askpass') });
  asked.run('share', server.urlOf(team.world.bare('memory.git')), '--existing', '--yes');
  imported(ann, 's1');
  const head = ann.commit('More');
  expect(await push(asked)).toBe(0);
  expect(team.remote.git('rev-parse', 'main')).toBe(head);
  expect(ann.run('status')).toContain('could not read Username');
  expect(ann.exists('.git/askpass-ran')).toBe(false);

  ann.git('config', 'credential.helper', blocking('helper'));
  ann.git('config', 'backstory.timeout', '1');
  ann.commit('Still more');
  expect(await push(asked)).toBe(0);
  expect(ann.run('status')).toContain('did not answer in time');
});
