/** The repository's own object files. Nothing here looks at an alternate, or drops an object. */
import { closeSync, openSync, readFileSync, readSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { BackstoryError } from '../base/errors.js';
import { listIfPresent, unlessMissing } from '../base/private-files.js';
import { OBJECT_ID } from './object-reader.js';
import type { Repository } from './repository.js';
import { git, splitOutput, tryGit } from './run.js';

export interface Pack {
  /** `pack-<hash>` */
  name: string;
  bytes: number;
}

const PACK_INDEX = /^(pack-[0-9a-f]+)\.idx$/;
/** Each gives a pack a meaning that a merged one would lose. */
const MARKS = ['keep', 'promisor', 'mtimes', 'bitmap'];
/** A multi-pack-index names its packs first, and can go on for hundreds of megabytes. */
const LIST_BYTES = 1024 * 1024;
/** As long as git itself believes a gc.pid. */
const STALE_AFTER_MS = 12 * 60 * 60_000;
const NO_LAZY_FETCH = { GIT_NO_LAZY_FETCH: '1' };

const objectsPath = ({ commonDir }: Repository, ...names: string[]) =>
  join(commonDir, 'objects', ...names);
const packPath = (repository: Repository, name: string, extension: string) =>
  objectsPath(repository, 'pack', `${name}.${extension}`);
const loosePath = (repository: Repository, oid: string) =>
  objectsPath(repository, oid.slice(0, 2), oid.slice(2));

/** The packs that nothing else in the repository refers to by name, smallest first. */
export function replaceablePacks(repository: Repository): Pack[] {
  const files = new Set(listIfPresent(objectsPath(repository, 'pack')));
  const layers = join('pack', 'multi-pack-index.d');
  const lists = [
    join('pack', 'multi-pack-index'),
    join('info', 'packs'),
    ...listIfPresent(objectsPath(repository, layers)).map((name) => join(layers, name)),
  ].map((path) => startOf(objectsPath(repository, path)));

  return [...files]
    .flatMap((file) => PACK_INDEX.exec(file)?.[1] ?? [])
    .filter((name) => !MARKS.some((mark) => files.has(`${name}.${mark}`)))
    .filter((name) => !lists.some((list) => list.includes(name)))
    .flatMap((name) => {
      const bytes = unlessMissing(() => statSync(packPath(repository, name, 'pack')).size);
      return bytes === undefined ? [] : { name, bytes };
    })
    .sort((a, b) => a.bytes - b.bytes);
}

/** In the pack's own order, which has the commits first. */
export async function objectsInPack(repository: Repository, name: string): Promise<string[]> {
  const input = [readFileSync(packPath(repository, name, 'idx'))];
  return splitOutput(await git(repository.directory, ['show-index'], { input }))
    .map((line) => line.split(' '))
    .sort(([a], [b]) => Number(a) - Number(b))
    .flatMap(([, oid]) => oid ?? []);
}

export function looseObjects(repository: Repository): string[] {
  return listIfPresent(objectsPath(repository))
    .filter((folder) => folder.length === 2)
    .flatMap((folder) => listIfPresent(objectsPath(repository, folder)).map((end) => folder + end))
    .filter((oid) => OBJECT_ID.test(oid));
}

export function looseObjectTime(repository: Repository, oid: string): number {
  return unlessMissing(() => statSync(loosePath(repository, oid)).mtimeMs) ?? 0;
}

export async function commitsAmong(repository: Repository, oids: readonly string[]) {
  const args = ['cat-file', '--buffer', '--batch-check=%(objecttype) %(objectname)'];
  const answers = await git(repository.directory, args, { input: lines(oids), env: NO_LAZY_FETCH });
  return splitOutput(answers).flatMap((line) => /^commit (\w+)$/.exec(line)?.[1] ?? []);
}

/** The paths of the files and folders that these commits brought in, by object id. */
export async function objectsAddedBy(repository: Repository, commits: readonly string[]) {
  const args = ['diff-tree', '--stdin', '--no-commit-id', '--no-renames', '--root', '-m', '-t'];
  // A commit that a gc has begun to take apart ends the list early, which only leaves more loose.
  const { stdout } = await tryGit(repository.directory, args, {
    input: lines(commits),
    env: NO_LAZY_FETCH,
  });
  const changes = stdout.matchAll(/^:\d+ \d+ \w+ (\w+) \w+\t(.*)$/gm);
  return new Map([...changes].map(([, oid = '', path = '']) => [oid, path]));
}

/**
 * Writes all the objects of these packs, reachable or not, and the loose ones into one pack, dated
 * `time`. `loose` has paths by object id, which help to compress. The old files are removed only
 * once the new pack is seen to hold everything, and while `isUndisturbed`.
 */
export async function mergeIntoPack(
  repository: Repository,
  { packs, loose }: { packs: readonly string[]; loose: ReadonlyMap<string, string> },
  { time, isUndisturbed }: { time: Date; isUndisturbed: () => boolean },
): Promise<string[]> {
  const packed = await Promise.all(packs.map((name) => objectsInPack(repository, name)));
  const input = lines([...[...loose].map((entry) => entry.join(' ')), ...packed.flat()]);
  const args = ['pack-objects', '--quiet', '--delta-base-offset', '--threads=1'];
  const hashes = await git(repository.directory, [...args, objectsPath(repository, 'pack/pack')], {
    config: ['core.fsync=pack,pack-metadata', 'pack.packSizeLimit=0'],
    env: NO_LAZY_FETCH,
    input,
  });
  const made = splitOutput(hashes).map((hash) => `pack-${hash}`);
  const held = new Set((await Promise.all(made.map((n) => objectsInPack(repository, n)))).flat());
  if (![...loose.keys(), ...packed.flat()].every((oid) => held.has(oid))) {
    throw new BackstoryError('git pack-objects left objects out.');
  }

  for (const name of made) utimesSync(packPath(repository, name, 'pack'), time, time);
  if (!isUndisturbed()) return made;
  for (const { name } of replaceablePacks(repository)) {
    if (!packs.includes(name) || made.includes(name)) continue;
    // After a kill, git overlooks and later removes an index that has no pack.
    for (const extension of ['pack', 'rev', 'idx'])
      rmSync(packPath(repository, name, extension), { force: true });
  }
  for (const oid of loose.keys()) rmSync(loosePath(repository, oid), { force: true });
  return made;
}

/** Whether git's own housekeeping is at work. It would fail if a pack went away under it. */
export function isMaintenanceRunning(repository: Repository): boolean {
  const isFresh = (path: string) =>
    Date.now() - (unlessMissing(() => statSync(path).mtimeMs) ?? 0) < STALE_AFTER_MS;
  const repacking = listIfPresent(objectsPath(repository, 'pack'))
    .filter((name) => name.startsWith('.tmp-') || name === 'multi-pack-index.lock')
    .map((name) => objectsPath(repository, 'pack', name));
  const locks = [join(repository.commonDir, 'gc.pid'), objectsPath(repository, 'maintenance.lock')];
  return [...locks, ...repacking].some(isFresh);
}

function startOf(path: string): string {
  const file = unlessMissing(() => openSync(path, 'r'));
  if (file === undefined) return '';
  try {
    const bytes = Buffer.allocUnsafe(LIST_BYTES);
    return bytes.toString('latin1', 0, readSync(file, bytes));
  } finally {
    closeSync(file);
  }
}

function lines(items: readonly string[]): string {
  return items.map((item) => `${item}\n`).join('');
}
