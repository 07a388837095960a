import validRange from 'semver/ranges/valid.js';
import { asObject, asString } from '../../../base/json.js';
import { fail, ok, warn, type Diagnostic } from '../../runner.js';
import type { ProjectFiles } from '../inspection.js';
import { directOf, packageManagerOf } from './node-locks.js';
import { installedAgainst, lockBehind } from './verdict.js';

export function nodePackages(files: ProjectFiles): Diagnostic | undefined {
  if (!files.has('package.json')) return undefined;
  const manifest = files.parsed('package.json');
  const direct = Object.entries(directOf(manifest));
  if (direct.length === 0 && !manifest.workspaces && !files.has('pnpm-workspace.yaml')) {
    return ok('package.json has no dependencies.');
  }
  const manager = packageManagerOf(files);
  const { program, lock: lockName, install } = manager;
  const hasNoFolder = files.has('.pnp.cjs');
  if (!hasNoFolder && !files.has('node_modules')) {
    return fail(
      'node_modules is missing.',
      `Run: ${files.has(lockName) ? install : `${program} install`}`,
    );
  }
  if (!files.has(lockName)) {
    return warn(
      'package.json has no lock file.',
      `Run "${program} install", and commit ${lockName}.`,
    );
  }
  const lock = manager.read(files, lockName);
  if (!lock) return ok(`node_modules is there. ${lockName} is binary, so it is not compared.`);

  // A path, a URL or a workspace has no version to compare, and a resolution replaces the range.
  const locked = direct.flatMap(([name, range]) =>
    typeof range === 'string' && validRange(range) && !(name in asObject(manifest.resolutions))
      ? { name, version: lock.versionFor(name, range) }
      : [],
  );
  const isLinked = (name: string) => manifest.workspaces && files.has(`node_modules/${name}`);
  const unlocked = locked.filter(({ name, version }) => version === undefined && !isLinked(name));
  if (unlocked.length > 0) {
    return lockBehind(
      lockName,
      'package.json',
      unlocked.map(({ name }) => name),
      `${program} install`,
    );
  }
  if (hasNoFolder) return ok(`${lockName} is in step with package.json.`);

  const wanted =
    lock.everyVersion ??
    locked.map(({ name, version = '' }) => [`node_modules/${name}`, version] as const);
  const packages = wanted
    .filter(([, version]) => /^\d+\.\d+\.\d+(?!-use\.local)/.test(version))
    .map(([folder, version]) => ({
      name: folder.split('node_modules/').at(-1) ?? folder,
      wanted: version,
      installed: asString(files.parsed(`${folder}/package.json`).version)?.replace(/^v/, ''),
    }));
  return installedAgainst(lockName, packages, install);
}
