/**
 * Each fetch leaves a pack, and each write loose objects. Git counts both to decide when to repack
 * the user's whole repository, so ours are merged into a few packs before they add up.
 */
import { inGroupsOf, mapInGroups } from '../base/groups.js';
import {
  commitsAmong,
  isMaintenanceRunning,
  looseObjects,
  looseObjectTime,
  mergeIntoPack,
  objectsAddedBy,
  objectsInPack,
  replaceablePacks,
  type Pack,
} from '../git/packs.js';
import { collectionStamp } from '../git/pruning.js';
import type { Repository } from '../git/repository.js';
import { CacheFile } from '../store/cache-file.js';
import { FORMAT_FILE } from '../store/layout.js';
import { withWriteLock } from '../store/write-lock.js';

interface Tidied {
  /** Whether a pack is ours, by name. */
  isOurs: Record<string, boolean>;
  /** When loose objects were last packed, and how many others that left. */
  at: number;
  looseLeft: number;
}

const PACKS_AT_MOST = 3;
const NEW_LOOSE_AT_MOST = 200;
/** A pack is rewritten only when the smaller ones have grown to this part of it. */
const GROWTH = 1 / 8;
/** A larger one is not even looked into, whosever it is. */
const PACK_BYTES_AT_MOST = 64 * 1024 * 1024;
/** A pack of files alone is what we fetch to fill in a partial clone, unless it is large. */
const FILL_IN_BYTES_AT_MOST = 1024 * 1024;
const OBJECTS_AT_ONCE = 2000;
/** Every commit of ours has one of these at its root. */
const ROOT_FILES = new Set([FORMAT_FILE.path, 'session.json', 'raw.json']);

/** Starts no process unless there is work. A failure loses nothing, and is tried again later. */
export async function tidyObjects(repository: Repository): Promise<void> {
  const cache = new CacheFile<Tidied>(repository, 'objects', { format: 'v1' });
  try {
    const state = cache.read() ?? { isOurs: {}, at: 0, looseLeft: 0 };
    const loose = looseObjects(repository).length;
    // A gc has packed those that were left.
    if (loose < state.looseLeft) cache.write({ ...state, looseLeft: loose });
    const hasManyLoose = loose - state.looseLeft > NEW_LOOSE_AT_MOST;
    const maybeOurs = smallPacks(repository).filter(({ name }) => state.isOurs[name] !== false);
    const hasManyPacks = maybeOurs.length > PACKS_AT_MOST && toMerge(maybeOurs).length > 1;
    if (!hasManyLoose && !hasManyPacks) return;
    if ((await repository.config()).has('extensions.preciousobjects')) return;
    await withWriteLock(repository, async () => {
      if (isMaintenanceRunning(repository)) return;
      cache.write(await tidy(repository, cache.read() ?? state));
    });
  } catch {
    // The disk is full or read-only, or a gc took a file. The caller's own work is done.
  }
}

async function tidy(repository: Repository, last: Tidied): Promise<Tidied> {
  const time = new Date();
  const stamp = collectionStamp(repository.commonDir);
  const isOurs: Tidied['isOurs'] = {};
  const present = smallPacks(repository);
  for (const pack of present) {
    isOurs[pack.name] = last.isOurs[pack.name] ?? (await holdsOnlyOurs(repository, pack));
  }
  const packs = toMerge(present.filter(({ name }) => isOurs[name])).map(({ name }) => name);
  const loose = await ourLooseObjects(repository, last.at > time.getTime() ? 0 : last.at);

  if (packs.length > 1 || loose.size > 0) {
    const isUndisturbed = () =>
      !isMaintenanceRunning(repository) && collectionStamp(repository.commonDir) === stamp;
    for (const name of await mergeIntoPack(repository, { packs, loose }, { time, isUndisturbed }))
      isOurs[name] = true;
  }
  return { isOurs, at: time.getTime(), looseLeft: looseObjects(repository).length };
}

function smallPacks(repository: Repository): Pack[] {
  return replaceablePacks(repository).filter(({ bytes }) => bytes <= PACK_BYTES_AT_MOST);
}

/** The smallest, up to the last that is not much larger than all before it. */
function toMerge(packs: readonly Pack[]): Pack[] {
  let [before, count] = [0, 0];
  for (const [position, { bytes }] of packs.entries()) {
    if (before >= bytes * GROWTH) count = position + 1;
    before += bytes;
  }
  return packs.slice(0, count);
}

async function holdsOnlyOurs(repository: Repository, { name, bytes }: Pack): Promise<boolean> {
  let hasCommits = false;
  for (const group of inGroupsOf(OBJECTS_AT_ONCE, await objectsInPack(repository, name))) {
    const commits = await commitsAmong(repository, group);
    if ((await treesOfOurs(repository, commits)).size < commits.length) return false;
    hasCommits ||= commits.length > 0;
  }
  return hasCommits || bytes <= FILL_IN_BYTES_AT_MOST;
}

/**
 * Paths by object id. An older commit is one that a gc found unreachable and unpacked, as after a
 * purge. Packing it again would keep it from ever expiring.
 */
async function ourLooseObjects(repository: Repository, since: number) {
  const loose = new Set(looseObjects(repository));
  const recent = [...loose].filter((oid) => Math.round(looseObjectTime(repository, oid)) > since);
  const trees = await treesOfOurs(repository, await commitsAmong(repository, recent));
  const roots = [...trees.keys(), ...trees.values()].map((oid): [string, string] => [oid, '']);
  const added = await objectsAddedBy(repository, [...trees.keys()]);
  return new Map([...roots, ...added].filter(([oid]) => loose.has(oid)));
}

/** The tree of each commit that is ours, by commit. */
async function treesOfOurs({ objects }: Repository, commits: readonly string[]) {
  const found = await mapInGroups(OBJECTS_AT_ONCE, commits, async (oid) => {
    const [commit, entries] = await Promise.all([objects.readCommit(oid), objects.readTree(oid)]);
    const isOurs = commit && entries.some(({ name }) => ROOT_FILES.has(name));
    return isOurs ? [[oid, commit.tree] as const] : [];
  });
  return new Map(found.flat());
}
