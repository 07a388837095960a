import { messageOf } from '../../git/errors.js';
import { isAncestor } from '../../git/history.js';
import { listRefs } from '../../git/refs.js';
import type { Repository } from '../../git/repository.js';
import { CacheFile } from '../cache-file.js';
import { INDEX_REF, SESSIONS_PREFIX, sessionRef, slugOfRef } from '../layout.js';
import { UnreadableRef } from '../stored-json.js';
import { withWriteLock } from '../write-lock.js';
import type { CurrentIndex } from './current.js';
import { deriveRecords } from './derive.js';
import { IndexTree } from './tree.js';
import { changesFor, updateIndex } from './update.js';

/** The refs that an index commit was last seen to describe. */
interface Agreement {
  indexTip: string;
  tips: [ref: string, tip: string][];
}

/** Past this many lookups, reading the whole index is quicker. */
const LOOKUPS_AT_MOST = 500;

/** Finds the sessions whose index update was lost, or whose ref was moved by hand, and mends it. */
export async function reconcileIndex(repository: Repository): Promise<CurrentIndex> {
  const { objects } = repository;
  const cache = new CacheFile<Agreement>(repository, 'indexed-refs', 'v1');
  const tips = await listRefs(repository, SESSIONS_PREFIX, INDEX_REF);
  const indexTip = tips.get(INDEX_REF);
  tips.delete(INDEX_REF);

  const { tree, problem } = await openOrEmpty(repository, indexTip);
  const indexed = await indexedTips(repository, tree, tips, cache.read());
  const behind = [...tips].filter(([ref, tip]) => indexed.get(ref) !== tip);
  const { records, unreadable } = await deriveRecords(objects, behind);

  for (const { ref } of unreadable) tips.delete(ref);
  const changes = new Map(changesFor(records));
  for (const ref of indexed.keys()) {
    if (!tips.has(ref)) changes.set(slugOfRef(ref), undefined);
  }
  const warnings = unreadable.map((error) => `${error.message} It is skipped.`);
  if (problem) return { tree, unwritten: changes, warnings: [problem, ...warnings] };

  try {
    const write = () => updateIndex(repository, changes);
    const tip = changes.size > 0 ? await withWriteLock(repository, write) : tree.tip;
    if (tip) cache.write({ indexTip: tip, tips: [...tips] });
    // A session whose ref became unreadable keeps its record, but is not shown.
    const hidden = unreadable.map(({ ref }) => [slugOfRef(ref), undefined] as const);
    return { tree: await IndexTree.open(objects, tip), unwritten: new Map(hidden), warnings };
  } catch (error) {
    warnings.push(`The index could not be brought up to date: ${messageOf(error)}`);
    return { tree, unwritten: changes, warnings };
  }
}

async function openOrEmpty(repository: Repository, tip: string | undefined) {
  try {
    return { tree: await IndexTree.open(repository.objects, tip) };
  } catch (error) {
    if (!(error instanceof UnreadableRef)) throw error;
    const remedy = error.reason === 'newer' ? 'Upgrade git-backstory.' : 'Run: backstory reindex';
    const tree = await IndexTree.open(repository.objects, undefined);
    return { tree, problem: `${error.message} ${remedy}` };
  }
}

/** The tip that the index has for each session, by ref. */
async function indexedTips(
  repository: Repository,
  tree: IndexTree,
  tips: ReadonlyMap<string, string>,
  agreement: Agreement | undefined,
): Promise<Map<string, string>> {
  // An index that has only moved forward still describes each ref that has not moved.
  if (agreement && tree.tip && (await isAncestor(repository, agreement.indexTip, tree.tip))) {
    const indexed = new Map(agreement.tips);
    const moved = [...tips.keys()].filter((ref) => indexed.get(ref) !== tips.get(ref));
    if (moved.length <= LOOKUPS_AT_MOST) {
      for (const record of await Promise.all(
        moved.map((ref) => tree.recordOfSlug(slugOfRef(ref))),
      )) {
        if (record) indexed.set(sessionRef(record), record.tip);
      }
      return indexed;
    }
  }
  return new Map((await tree.allRecords()).map((record) => [sessionRef(record), record.tip]));
}
