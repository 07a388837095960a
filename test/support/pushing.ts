import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { skipUnlessRequired } from './skip.js';
import { Team, writeScript } from './team.js';
import { dist, World } from './world.js';

/** Git runs hooks that are named in its config from 2.54 on. */
export const GITS = ['an old git', 'a new git'];

function isNew(PATH) {
  const { stdout } = spawnSync('git', ['version'], { env: { PATH }, encoding: 'utf8' });
  return /[\d.]+/.exec(stdout)[0].localeCompare('2.54', 'en', { numeric: true }) >= 0;
}

function pathWithNewGit(world, context) {
  const folder = process.env.BACKSTORY_TEST_NEW_GIT;
  const path = folder ? `${world.bin}:${folder}:${world.env.PATH}` : world.env.PATH;
  if (!isNew(path)) skipUnlessRequired(context, 'git 2.54 is needed; set BACKSTORY_TEST_NEW_GIT');
  return path;
}

export function teamWith(version, context) {
  const world = new World();
  if (version === 'a new git') world.env.PATH = pathWithNewGit(world, context);
  else if (isNew(world.env.PATH)) context.skip("this machine's git is not older than 2.54");
  return new Team(world);
}

export const withNewGit = (repo, context) =>
  repo.withEnv({ PATH: pathWithNewGit(repo.world, context) });

/** Returns git's exit status, once all that the push started has ended. */
export async function push(repo, ...args) {
  const { status } = repo.exec('git', ['push', '-q', ...args]);
  await repo.world.settle();
  return status;
}

/** Returns a function that tells how often a hook has started the program since. */
export function countStarts(repo) {
  const { bin, root } = repo.world;
  const log = join(root, 'starts');
  rmSync(join(bin, 'backstory'));
  const script = `[ "$1" != pre-push ] || echo >>'${log}'\nexec '${dist()}/backstory.cjs' "$@"`;
  writeScript(repo.at(bin), 'backstory', script);
  return () => (existsSync(log) ? readFileSync(log).length : 0);
}

/** Commits a file for Git LFS, and returns a function that tells whether the remote has it. */
export function commitLargeFile(team, repo, name) {
  repo.git('lfs', 'install', '--skip-repo');
  repo.git('lfs', 'track', '*.bin');
  repo.commit(`Add ${name}`, { [`${name}.bin`]: name.repeat(500) });
  const [, oid] = /sha256:(\w+)/.exec(repo.git('show', `HEAD:${name}.bin`));
  return () => team.remote.exists(`lfs/objects/${oid.slice(0, 2)}/${oid.slice(2, 4)}/${oid}`);
}

/** Puts a real hook manager on the world's PATH. .ci/run installs them all. */
export function useHookManager(world, program, context) {
  const folders = process.env.BACKSTORY_TEST_HOOK_MANAGERS;
  if (folders) world.env.PATH += `:${folders}`;
  if (spawnSync('sh', ['-c', `command -v ${program}`], { env: world.env }).status !== 0)
    skipUnlessRequired(context, `${program} is not installed; set BACKSTORY_TEST_HOOK_MANAGERS`);
}

const CHECK = 'test ! -e .git/veto';

/** Each installs a pre-push check that fails while `.git/veto` exists. */
export const MANAGERS = {
  husky(repo) {
    repo.commit('Add checks', { '.husky/pre-push': `${CHECK}\n` });
    return repo.exec('husky', []);
  },
  lefthook(repo) {
    const settings = `pre-push:\n  commands:\n    check:\n      run: ${CHECK}\n`;
    repo.commit('Add checks', { 'lefthook.yml': settings });
    return repo.exec('lefthook', ['install']);
  },
  'pre-commit'(repo) {
    const hook = `{id: check, name: check, entry: ${CHECK}, language: system, always_run: true, pass_filenames: false}`;
    repo.commit('Add checks', {
      '.pre-commit-config.yaml': `repos:\n- repo: local\n  hooks:\n  - ${hook}\n`,
    });
    return repo.exec('pre-commit', ['install', '-t', 'pre-push']);
  },
};
