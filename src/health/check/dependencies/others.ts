import { parse as parseToml } from 'smol-toml';
import { asArray, asObject, asString } from '../../../base/json.js';
import { fail, ok, warn, type Diagnostic } from '../../runner.js';
import type { ProjectFiles } from '../inspection.js';
import { installedAgainst, lockBehind } from './verdict.js';

export function phpPackages(files: ProjectFiles): Diagnostic | undefined {
  if (!files.has('composer.lock')) return undefined;
  const record = 'vendor/composer/installed.json';
  if (!files.has(record)) return fail('vendor is missing.', 'Run: composer install');
  const lock = files.parsed('composer.lock');
  const installed = asArray(files.parsed(record).packages).map(asObject);
  const packages = [lock.packages, lock['packages-dev']].flatMap(asArray).map(asObject);
  const compared = packages.map(({ name, version }) => ({
    name: asString(name) ?? '',
    wanted: asString(version) ?? '',
    installed: asString(installed.find((each) => each.name === name)?.version),
  }));
  return installedAgainst('composer.lock', compared, 'composer install');
}

export function goModules(files: ProjectFiles): Diagnostic | undefined {
  const manifest = files.text('go.mod');
  if (manifest === undefined) return undefined;
  const sums = files.text('go.sum') ?? '';
  const wanted = manifest.replace(/^exclude\s*(\([^)]*\)|.*)/gm, '');
  const isReplaced = (name: string) =>
    manifest.split('\n').some((line) => line.includes('=>') && line.includes(`${name} `));
  const unlocked = [...wanted.matchAll(/^(?:require)?[ \t]+(\S+\.\S+) (v\S+)/gm)].flatMap(
    ([, name = '', version = '']) =>
      sums.includes(`${name} ${version}`) || isReplaced(name) ? [] : name,
  );
  return lockedOnly('go.sum', 'go.mod', unlocked, 'go mod tidy');
}

export function rustCrates(files: ProjectFiles): Diagnostic | undefined {
  if (!files.has('Cargo.toml')) return undefined;
  if (!files.has('Cargo.lock')) return warn('Cargo.toml has no lock file.', 'Run: cargo fetch');
  const manifest = files.parsed('Cargo.toml', parseToml);
  const locked = asArray(files.parsed('Cargo.lock', parseToml).package).map(
    (each) => asObject(each).name,
  );
  const unlocked = [manifest.dependencies, manifest['dev-dependencies']]
    .flatMap((table) => Object.entries(asObject(table)))
    .filter(([, entry]) => !asObject(entry).workspace)
    .map(([name, entry]) => asString(asObject(entry).package) ?? name)
    .filter((name) => !locked.includes(name));
  return lockedOnly('Cargo.lock', 'Cargo.toml', unlocked, 'cargo fetch');
}

export function rubyGems(files: ProjectFiles): Diagnostic | undefined {
  const [manifest, lock] = [files.text('Gemfile'), files.text('Gemfile.lock')];
  if (manifest === undefined) return undefined;
  if (lock === undefined) return warn('Gemfile has no lock file.', 'Run: bundle install');
  const locked = new Set(lock.match(/(?<=^ {2})[\w.-]+/gm));
  const unlocked = (manifest.match(/(?<=^gem ['"])[\w.-]+/gm) ?? []).filter(
    (name) => !locked.has(name),
  );
  return lockedOnly('Gemfile.lock', 'Gemfile', unlocked, 'bundle install');
}

/** For packages that are kept outside the checkout. */
function lockedOnly(lock: string, manifest: string, unlocked: readonly string[], command: string) {
  if (unlocked.length > 0) return lockBehind(lock, manifest, unlocked, command);
  return ok(`${lock} covers ${manifest}. What is installed is not compared.`);
}
