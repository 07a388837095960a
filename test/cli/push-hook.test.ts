import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { serveGit } from '../support/git-http.js';
import { imported, Team, writeScript } from '../support/team.js';

/** Returns git's exit status, once all that the push started has ended. */
async function push(repo, ...args) {
  const { status } = repo.exec('git', ['push', '-q', ...args]);
  await repo.world.settle();
  return status;
}

test('git push carries the sessions, unless it is a dry run or is rejected', async () => {
  const team = new Team();
  const ann = team.member('ann');
  ann.git('config', 'alias.try', 'push -n');
  ann.git('push', '-q', '--no-verify', 'origin', 'main:fix-push');
  imported(ann, 's1');
  expect(await push(ann, '--dry-run', 'origin', 'main:fix-push')).toBe(0);
  ann.git('try');
  ann.commit('More');
  expect(await push(ann, '--dry-run')).toBe(0);
  team.remoteHook('update', '[ "$1" != refs/heads/main ]');
  expect(await push(ann)).toBe(1);
  expect(team.remote.refs()).toEqual({});

  team.remoteHook('update');
  ann.git('tag', '-a', '-m', 'Not yet', 'v1');
  ann.git('config', 'push.followTags', 'true');
  expect(await push(ann, '--no-follow-tags')).toBe(0);
  expect(team.live()).toEqual(['s1']);
  expect(team.remote.refs('refs/tags')).toEqual({});

  // There is nothing to push, from a folder of a linked worktree.
  ann.git('worktree', 'add', '-q', '--detach', '../linked');
  imported(ann, 's2');
  const deep = ann.at(team.world.folder('linked/deep'));
  expect(await push(deep, '--no-follow-tags', 'origin', 'main')).toBe(0);
  expect(team.live()).toEqual(['s1', 's2']);

  rmSync(join(ann.path, '.git/hooks/pre-push'));
  expect(ann.try('doctor').stdout).toMatch(/warn +sharing +No pre-push hook/);
});

test('an earlier hook runs first, once, with the same input, and can stop the push', async () => {
  const team = new Team();
  const ann = team.reader('ann');
  writeScript(ann, '.git/hooks/pre-push', '{ echo "$@"; cat; } >>.git/seen; [ ! -e .git/veto ]');
  const earlier = ann.read('.git/hooks/pre-push');
  expect(ann.json('share', 'origin', '--existing', '--yes').hook.action).toBe('chained');
  expect(ann.json('share', 'origin', '--yes').hook.action).toBe('unchanged');
  imported(ann, 's1');
  const [old, head] = [ann.git('rev-parse', 'HEAD'), ann.commit('More')];

  ann.write({ '.git/veto': '' });
  expect(await push(ann)).toBe(1);
  expect(team.live()).toEqual([]);
  rmSync(join(ann.path, '.git/veto'));
  expect(await push(ann)).toBe(0);
  expect(team.live()).toEqual(['s1']);
  const call = `origin ${team.url}\nrefs/heads/main ${head} refs/heads/main ${old}\n`;
  expect(ann.read('.git/seen')).toBe(call + call);

  ann.run('share', '--off');
  expect(ann.read('.git/hooks/pre-push')).toBe(earlier);
});

/** How each is found, and a hook that runs the printed lines as that manager would. */
const OWNERS = {
  husky: {
    arrange: (repo) => repo.git('config', 'core.hooksPath', '.husky/_'),
    adopt: (repo, lines) => {
      repo.write({ '.husky/pre-push': `[ ! -e .git/veto ]\n${lines}\n` });
      writeScript(repo, '.husky/_/pre-push', 'sh -e .husky/pre-push "$@"');
    },
  },
  lefthook: {
    arrange: (repo) => repo.write({ 'lefthook.yml': '' }),
    adopt: (repo, lines) => {
      repo.write({ 'lefthook.yml': lines });
      runFromHook(repo, parse(lines)['pre-push'].commands.backstory.run);
    },
  },
  'pre-commit': {
    arrange: (repo) => repo.write({ '.pre-commit-config.yaml': '' }),
    adopt: (repo, lines) => {
      repo.write({ '.pre-commit-config.yaml': `repos:\n${lines}` });
      runFromHook(repo, parse(lines)[0].hooks[0].entry);
    },
  },
  'core.hooksPath': {
    arrange: (repo) => repo.git('config', '--global', 'core.hooksPath', '~/hooks'),
    adopt: (repo, lines) =>
      writeScript(repo.at(repo.env.HOME), 'hooks/pre-push', `[ ! -e .git/veto ]\n${lines}`),
  },
};

function runFromHook(repo, command) {
  repo.write({ '.git/command': command });
  writeScript(repo, '.git/hooks/pre-push', '[ ! -e .git/veto ] && sh .git/command </dev/null');
}

test.each(Object.keys(OWNERS))('%s owns the hooks: we print lines that work', async (owner) => {
  const team = new Team();
  const ann = team.reader('ann');
  OWNERS[owner].arrange(ann);
  const { hook } = ann.json('share', 'origin', '--existing', '--yes');
  expect(hook).toMatchObject({ action: 'manual', owner });
  expect(ann.run('share', 'origin', '--yes')).toContain(hook.lines[0]);
  expect(ann.exists('.git/hooks/pre-push')).toBe(false);
  expect(ann.try('doctor').stdout).toContain('No pre-push hook');

  OWNERS[owner].adopt(ann, hook.lines.join('\n'));
  expect(ann.try('doctor').stdout).not.toContain('No pre-push hook');
  imported(ann, 's1');
  ann.commit('More');
  expect(await push(ann, '--dry-run')).toBe(0);
  ann.write({ '.git/veto': '' });
  expect(await push(ann)).toBe(1);
  expect(team.live()).toEqual([]);
  rmSync(join(ann.path, '.git/veto'));
  expect(await push(ann)).toBe(0);
  expect(team.live()).toEqual(['s1']);

  rmSync(join(team.world.bin, 'backstory'));
  expect(await push(ann)).toBe(0);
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
