import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { dist } from './world.js';

export const project = join(import.meta.dirname, '..', '..');

/** npm alone keeps the caller's environment, which says where packages come from. */
function npmEnvironment(world) {
  const settings = { prefer_offline: 'true', audit: 'false', fund: 'false' };
  const named = Object.entries({ ...settings, prefix: world.folder('prefix') });
  const ours = Object.fromEntries(named.map(([name, value]) => [`npm_config_${name}`, value]));
  return { ...process.env, ...ours };
}

/** `--global` installs into the world's `prefix` folder. */
export function npm(place, args, program = 'npm') {
  const options = { cwd: place.path, env: npmEnvironment(place.world), encoding: 'utf8' };
  return execFileSync(program, args, { ...options, stdio: 'pipe' });
}

/** Runs a workflow's install step as a runner would, with the real npm. */
export function runInstallStep(checkout, script, env = {}) {
  const { world } = checkout;
  return spawnSync('bash', ['-e', '-c', script], {
    cwd: checkout.path,
    env: { ...npmEnvironment(world), TMPDIR: world.folder('runner'), ...env },
    encoding: 'utf8',
  });
}

/** Makes the globally installed program the world's `backstory`. */
export function useInstalled(world) {
  for (const name of ['backstory', 'git-backstory']) {
    rmSync(join(world.bin, name));
    symlinkSync(join(world.root, 'prefix', 'bin', name), join(world.bin, name));
  }
}

/** The files that a clone would have. Packing builds, so it is never done in the checkout. */
export function copyOfProject(world) {
  const copy = world.repo('project', { commit: false });
  const listing = copy.git('--work-tree', project, 'ls-files', '-z', '-o', '--exclude-standard');
  for (const path of listing.split('\0').filter(Boolean)) {
    cpSync(join(project, path), join(copy.path, path));
  }
  return copy;
}

/** By the README's command, in a clone with nothing installed. */
export function tarball(world) {
  const copy = copyOfProject(world);
  const name = npm(copy, ['pack', '--silent']).trim();
  cpSync(join(copy.path, name), join(world.folder('packed'), name));
  return join(world.root, 'packed', name);
}

export function gitUrl(world) {
  const copy = copyOfProject(world);
  return `git+${pathToFileURL(copy.path)}#${copy.commit('Copy the project')}`;
}

/** Packs this run's build into `path`, which spares building again. */
export function packBuild(repo, path) {
  const folder = repo.world.folder('to-pack/package');
  const bundled = join('node_modules', 'picocolors');
  cpSync(dirname(dist()), folder, { recursive: true });
  cpSync(join(project, bundled), join(folder, bundled), { recursive: true });
  repo.write({ [path]: '' });
  execFileSync('tar', ['-czf', join(repo.path, path), '-C', dirname(folder), 'package']);
}

export const globalPackages = (world) => readdirSync(world.folder('prefix/lib/node_modules'));
