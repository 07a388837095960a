import { parse as parseWithCommas } from 'jsonc-parser';
import { parse as parseYaml, parseAllDocuments } from 'yaml';
import { asArray, asObject, asString, type JsonObject } from '../../../base/json.js';
import type { ProjectFiles } from '../inspection.js';

export interface NodeLock {
  /** The version that the lock file gives for this very range. Empty for one that has none. */
  versionFor(name: string, range: string): string | undefined;
  /** Indirect packages too, by their folder, where the lock file says where they go. */
  everyVersion?: [folder: string, version: string][];
}

export interface PackageManager {
  program: string;
  lock: string;
  /** Installs what the lock file says. */
  install: string;
  read(files: ProjectFiles, lock: string): NodeLock | undefined;
}

const NPM: PackageManager = {
  program: 'npm',
  lock: 'package-lock.json',
  install: 'npm ci',
  read: npmLock,
};
const MANAGERS: PackageManager[] = [
  { program: 'pnpm', lock: 'pnpm-lock.yaml', install: 'pnpm install', read: pnpmLock },
  { program: 'yarn', lock: 'yarn.lock', install: 'yarn install', read: yarnLock },
  { program: 'bun', lock: 'bun.lock', install: 'bun install', read: bunLock },
  { program: 'bun', lock: 'bun.lockb', install: 'bun install', read: () => undefined },
  { ...NPM, lock: 'npm-shrinkwrap.json' },
  NPM,
];

/** The one that package.json names, or else the one whose lock file is there. */
export function packageManagerOf(files: ProjectFiles): PackageManager {
  const [named] = asString(files.parsed('package.json').packageManager)?.split('@') ?? [];
  const candidates = MANAGERS.filter(({ program }) => program === (named ?? program));
  return candidates.find(({ lock }) => files.has(lock)) ?? candidates.at(-1) ?? NPM;
}

/** The direct dependencies that every install has. */
export function directOf({ dependencies, devDependencies }: JsonObject): JsonObject {
  return { ...asObject(devDependencies), ...asObject(dependencies) };
}

function npmLock(files: ProjectFiles, name: string): NodeLock {
  const lock = files.parsed(name);
  const packages = asObject(lock.packages);
  if (!lock.packages) {
    return { versionFor: (each) => asString(asObject(asObject(lock.dependencies)[each]).version) };
  }
  const ranges = directOf(asObject(packages['']));
  return {
    versionFor: (each, range) => (ranges[each] === range ? '' : undefined),
    everyVersion: Object.entries(packages).flatMap(([folder, entry]) => {
      const { version, optional, devOptional, peer } = asObject(entry);
      const isCertain = folder.includes('node_modules/') && !optional && !devOptional && !peer;
      return isCertain && typeof version === 'string'
        ? [[folder, version] as [string, string]]
        : [];
    }),
  };
}

function pnpmLock(files: ProjectFiles, name: string): NodeLock {
  // The project's own part is the last document.
  const lock = files.parsed(name, (text) =>
    parseYaml(parseAllDocuments(text).at(-1)?.toString() ?? '', { logLevel: 'error' }),
  );
  const root = asObject(asObject(lock.importers)['.'] ?? lock);
  const overridden = asObject(lock.overrides);
  return {
    versionFor(each, range) {
      const entry = directOf(root)[each];
      const { specifier = asObject(root.specifiers)[each], version = entry } = asObject(entry);
      return specifier === range || each in overridden
        ? asString(version)?.split(/[(_]/)[0]
        : undefined;
    },
  };
}

function yarnLock(files: ProjectFiles, name: string): NodeLock {
  const versions = new Map<string, string>();
  for (const [, keys = '', version = ''] of (files.text(name) ?? '').matchAll(
    /^([^\s#].*):\n +version:? "?([^"\n]+)/gm,
  )) {
    for (const key of keys.replaceAll('"', '').split(', ')) versions.set(key, version);
  }
  return {
    versionFor: (each, range) =>
      versions.get(`${each}@${range}`) ?? versions.get(`${each}@npm:${range}`),
  };
}

function bunLock(files: ProjectFiles, name: string): NodeLock {
  const lock = files.parsed(name, (text) => parseWithCommas(text));
  const ranges = directOf(asObject(asObject(lock.workspaces)['']));
  const resolved = (each: string) => asString(asArray(asObject(lock.packages)[each])[0]);
  return {
    versionFor: (each, range) =>
      ranges[each] === range ? resolved(each)?.split('@').at(-1) : undefined,
  };
}
