/** What git's own checks let through in fetched objects. */
import { mapInGroups } from '../base/groups.js';
import { MAX_OBJECT_BYTES, type ObjectReader } from './object-reader.js';
import type { Repository } from './repository.js';
import { git, splitOutput } from './run.js';

export interface Inspection {
  hasOversized: boolean;
  /** Only a partial clone has commits without all of their objects. */
  missing: string[];
}

/** A tree may name one subtree many times, but ours never spell out more paths than this. */
const PATHS_ALWAYS_ALLOWED = 200_000;
const PATHS_PER_ENTRY = 20;
/** Above the index's deepest path. */
const MAX_DEPTH = 200;
const DEPTH_IN_TURNS = 2;

/** Looks at all that `tips` lead to and `known` do not. Those are object ids, or globs of refs. */
export async function inspectObjects(
  repository: Repository,
  tips: readonly string[],
  known: readonly string[],
): Promise<Inspection> {
  if (tips.length === 0) return { hasOversized: false, missing: [] };
  const isGlob = (name: string) => name.includes('*');
  const excluded = known.filter((name) => !isGlob(name)).map((oid) => `^${oid}`);
  const args = [
    ...['rev-list', '--objects', '--quiet', '--missing=print', '--filter-print-omitted'],
    ...[`--filter=blob:limit=${MAX_OBJECT_BYTES + 1}`, '--stdin', '--not'],
    ...known.filter(isGlob).map((glob) => `--glob=${glob}`),
  ];
  const input = [...tips, ...excluded].map((line) => `${line}\n`).join('');
  const lines = splitOutput(await git(repository.directory, [...args, '--'], { input }));
  return {
    hasOversized: lines.some((line) => line.startsWith('~')),
    missing: lines.filter((line) => line.startsWith('?')).map((line) => line.slice(1)),
  };
}

/**
 * Whether a commit's few trees spell out so many paths that listing them would never end.
 * What is the same in `earlier` is not looked at again.
 */
export async function isEndless(objects: ObjectReader, tip: string, earlier?: string) {
  const counts = new Map<string, Promise<number>>();
  let entriesRead = 0;

  const count = async (tree: string, before: string | undefined, depth: number) => {
    const [entries, old] = await Promise.all([
      objects.readTree(tree),
      before ? objects.readTree(before) : [],
    ]);
    entriesRead += entries.length;
    const oldIds = new Map(old.map(({ name, oid }) => [name, oid]));
    const changed = entries.filter(({ name, oid, isTree }) => isTree && oid !== oldIds.get(name));
    // A whole index at once would take gigabytes, so its months take turns.
    const below = await mapInGroups(
      depth < DEPTH_IN_TURNS ? 1 : changed.length,
      changed,
      ({ name, oid }) => countOnce(oid, oldIds.get(name), depth + 1),
    );
    return below.reduce((sum, paths) => sum + paths, entries.length);
  };
  const countOnce = (tree: string, before: string | undefined, depth: number): Promise<number> => {
    if (depth > MAX_DEPTH) return Promise.resolve(Infinity);
    const key = `${tree} ${before ?? ''}`;
    const counting = counts.get(key) ?? count(tree, before, depth);
    counts.set(key, counting);
    return counting;
  };

  const paths = await countOnce(tip, earlier, 0);
  return paths > PATHS_ALWAYS_ALLOWED + PATHS_PER_ENTRY * entriesRead;
}
