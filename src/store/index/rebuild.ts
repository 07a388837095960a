import { distinct } from '../../base/groups.js';
import { counted } from '../../base/text.js';
import { writeCommit, type FileChange } from '../../git/fast-import.js';
import { retryOnRace, updateRefs } from '../../git/refs.js';
import type { Repository } from '../../git/repository.js';
import { Holdings } from '../holdings.js';
import { FORMAT_FILE, INDEX_REF, TOOL_AUTHOR } from '../layout.js';
import { readLocalRefs } from '../ref-set.js';
import { UnreadableRef } from '../stored-json.js';
import { deriveRecords } from './derive.js';
import { APPLIED_TOMBSTONES } from './paths.js';
import type { SessionRecord } from './record.js';
import { IndexTree } from './tree.js';
import { replace } from './update.js';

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
    const held = await Holdings.open(objects, await readLocalRefs(repository));
    const derived = await deriveRecords(objects, await held.allTips(), held.tombstones);
    const records = distinct(derived.records.values());
    const skipped = [...held.unreadable, ...held.refsAt(derived.unreadable)];
    const result = { sessions: records.length, changed: false, skipped };
    if (!current && records.length === 0) return result;

    const applied = (await parent.appliedTombstones()).tree.oid;
    const tip = await writeCommit(repository, parent.tip ? [parent.tip] : [], {
      author: TOOL_AUTHOR,
      time: new Date(),
      message: `Rebuild the index of ${counted(records.length, 'session')}`,
      replaceTree: true,
      changes: wholeIndex(records, applied),
    });
    if (parent.tree.oid === (await objects.readCommit(tip))?.tree) return result;
    await updateRefs(repository, [{ ref: INDEX_REF, from: current, to: tip }]);
    return { ...result, changed: true };
  });
}

function* wholeIndex(records: SessionRecord[], applied: string | undefined): Generator<FileChange> {
  yield FORMAT_FILE;
  if (applied) yield { path: APPLIED_TOMBSTONES, oid: applied, isTree: true };
  for (const record of records) yield* replace(undefined, record);
}

/** Garbage is replaced, as asked, but never built upon. A newer format is left alone. */
async function usableParent(repository: Repository, tip: string | undefined): Promise<IndexTree> {
  try {
    return await IndexTree.open(repository.objects, tip);
  } catch (error) {
    if (!(error instanceof UnreadableRef) || error.reason === 'newer') throw error;
    return IndexTree.empty(repository.objects);
  }
}
