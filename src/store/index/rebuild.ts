import { writeCommit } from '../../git/fast-import.js';
import { listRefs, retryOnRace, updateRefs } from '../../git/refs.js';
import type { Repository } from '../../git/repository.js';
import { counted } from '../../model/text.js';
import { INDEX_REF, SESSIONS_PREFIX, TOOL_AUTHOR } from '../layout.js';
import { UnreadableRef } from '../stored-json.js';
import { deriveRecords } from './derive.js';
import type { SessionRecord } from './record.js';
import { IndexTree } from './tree.js';
import { FORMAT_CHANGE, replace } from './update.js';

export interface Rebuilt {
  sessions: number;
  /** False when the index was already exactly right. */
  changed: boolean;
  skipped: UnreadableRef[];
}

/** Derives the whole index from the shadow branches again. */
export function rebuildIndex(repository: Repository): Promise<Rebuilt> {
  const { objects } = repository;
  return retryOnRace(async () => {
    const current = await objects.resolve(INDEX_REF);
    const parent = await usableParent(repository, current);
    const tips = await listRefs(repository, SESSIONS_PREFIX);
    const { records, unreadable } = await deriveRecords(objects, tips);
    const result = { sessions: records.length, changed: false, skipped: unreadable };
    if (!current && records.length === 0) return result;

    const tip = await writeCommit(repository, parent ? [parent] : [], {
      author: TOOL_AUTHOR,
      time: new Date(),
      message: `Rebuild the index of ${counted(records.length, 'session')}`,
      replaceTree: true,
      changes: wholeIndex(records),
    });
    const treeOf = async (commit: string) => (await objects.readCommit(commit))?.tree;
    if (parent && (await treeOf(parent)) === (await treeOf(tip))) return result;
    await updateRefs(repository, [{ ref: INDEX_REF, from: current, to: tip }]);
    return { ...result, changed: true };
  });
}

export function* wholeIndex(records: Iterable<SessionRecord>) {
  yield FORMAT_CHANGE;
  for (const record of records) yield* replace(undefined, record);
}

/** Garbage is replaced, as asked, but never built upon. A newer format is left alone. */
async function usableParent(repository: Repository, tip: string | undefined) {
  try {
    return (await IndexTree.open(repository.objects, tip)).tip;
  } catch (error) {
    if (error instanceof UnreadableRef && error.reason === 'invalid') return undefined;
    throw error;
  }
}
