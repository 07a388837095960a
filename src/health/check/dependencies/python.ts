import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { asArray, asObject, asString } from '../../../base/json.js';
import { listIfPresent } from '../../../base/private-files.js';
import { ok, warn, type Diagnostic } from '../../runner.js';
import type { ProjectFiles } from '../inspection.js';
import { installedAgainst, lockBehind } from './verdict.js';

interface Requirement {
  name: string;
  /** Only where it is pinned. */
  version: string | undefined;
}

const SOURCES = [
  { file: 'uv.lock', install: 'uv sync' },
  { file: 'poetry.lock', install: 'poetry install' },
  { file: 'pdm.lock', install: 'pdm install' },
  { file: 'requirements.txt', install: 'pip install -r requirements.txt' },
  { file: 'pyproject.toml', install: 'pip install -e .' },
];

export function pythonPackages(files: ProjectFiles): Diagnostic | undefined {
  const source = SOURCES.find(({ file }) => files.has(file));
  if (!source) return undefined;
  const { file, install } = source;
  const declared = asArray(
    asObject(files.parsed('pyproject.toml', parseToml).project).dependencies,
  );
  const required = requirementsIn(
    file === 'requirements.txt' ? (files.text(file) ?? '').split('\n') : declared,
  );
  const locked = file.endsWith('.lock') ? lockedIn(files, file) : undefined;
  if (required.length === 0 && !locked?.length) return ok(`${file} names no dependencies.`);

  const unlocked = required.filter(
    ({ name }) => locked && !locked.some((each) => each.name === name),
  );
  if (unlocked.length > 0) {
    return lockBehind(
      file,
      'pyproject.toml',
      unlocked.map(({ name }) => name),
      file.replace('.', ' '),
    );
  }
  const installed = installedIn(files.root);
  if (!installed) {
    return warn(
      'No Python environment is in .venv or venv, and none is active.',
      `Activate or make one, and run: ${install}`,
    );
  }
  // A lock file also has the packages of other platforms and extras, which need not be here.
  const names = new Set(
    [...required, ...(locked ?? []).filter(({ name }) => installed.has(name))].map(
      ({ name }) => name,
    ),
  );
  const packages = [...names].map((name) => {
    const allowed = (locked ?? required).flatMap((each) =>
      each.name === name ? (each.version ?? []) : [],
    );
    const version = installed.get(name);
    const fits =
      version !== undefined &&
      (allowed.length === 0 || allowed.some((each) => isSameVersion(each, version)));
    return { name, installed: version, wanted: fits ? version : (allowed[0] ?? 'any') };
  });
  return installedAgainst(file, packages, install);
}

/** Options, URLs and what depends on the platform are passed over. */
function requirementsIn(lines: readonly unknown[]): Requirement[] {
  return lines.flatMap((given) => {
    const line = (asString(given) ?? '').replace(/(^|\s)#.*/, '').trim();
    const [, name, version] =
      /^([a-z\d][\w.-]*)\s*(?:\[[^\]]*\])?\s*(?:==\s*([\w.+!-]+)(?=\s|$)|[<>=~!(]|$)/i.exec(line) ??
      [];
    return name && !line.includes(';') ? { name: normalName(name), version } : [];
  });
}

function lockedIn(files: ProjectFiles, lock: string): Requirement[] {
  return asArray(files.parsed(lock, parseToml).package)
    .map(asObject)
    .map(({ name, version }) => ({
      name: normalName(asString(name) ?? ''),
      version: asString(version),
    }));
}

function installedIn(root: string): Map<string, string> | undefined {
  const { VIRTUAL_ENV, CONDA_PREFIX } = process.env;
  const environments = [join(root, '.venv'), join(root, 'venv'), VIRTUAL_ENV, CONDA_PREFIX];
  for (const folder of environments.flatMap((each) => asString(each) ?? [])) {
    const libraries = [
      'Lib',
      ...listIfPresent(join(folder, 'lib')).map((name) => join('lib', name)),
    ];
    const entries = libraries.flatMap((library) =>
      listIfPresent(join(folder, library, 'site-packages')),
    );
    if (entries.length === 0) continue;
    const found = entries
      .map((entry) => /^(.+?)-(\d[^-]*)\.dist-info$/.exec(entry))
      .filter((match) => match !== null);
    return new Map(found.map(([, name = '', version = '']) => [normalName(name), version]));
  }
  return undefined;
}

function normalName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-');
}

/** 2.1 is 2.1.0, and 2.1.0+cpu too. */
function isSameVersion(a: string, b: string): boolean {
  const plain = (version: string) => version.replace(/\+.*/, '').replace(/(\.0)+$/, '');
  return plain(a) === plain(b);
}
