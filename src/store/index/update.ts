import { mapInGroups } from '../../base/groups.js';
import { counted } from '../../base/text.js';
import { sessionSlug } from '../../events/session-key.js';
import { writeCommit, type FileChange } from '../../git/fast-import.js';
import { retryOnRace, updateRefs } from '../../git/refs.js';
import type { Repository } from '../../git/repository.js';
import { FORMAT_FILE, INDEX_REF, sessionRef, TOOL_AUTHOR } from '../layout.js';
import { entryName, idPath, pathMarkers, recordPath } from './paths.js';
import type { SessionRecord } from './record.js';
import { IndexTree } from './tree.js';

/** New records by slug. Undefined takes a session out. */
export type IndexChanges = ReadonlyMap<string, SessionRecord | undefined>;

const LOOKUPS_AT_ONCE = 1000;

/** Puts records in this clone's index, if they still describe their session's ref. */
export function indexRecords(repository: Repository, records: readonly SessionRecord[]) {
  const { objects } = repository;
  return retryOnRace(async () => {
    // The index is read before the refs, so a slow writer can never put back an older record.
    const index = await IndexTree.open(objects, await objects.resolve(INDEX_REF));
    const tips = await Promise.all(records.map((record) => objects.resolve(sessionRef(record))));
    const current = records.filter(({ tip }, position) => tip === tips[position]);
    const changes = new Map(current.map((record) => [sessionSlug(record), record]));
    const tip = await extendIndex(repository, index, changes);
    await updateRefs(repository, [{ ref: INDEX_REF, from: index.tip, to: tip }]);
  });
}

/** Writes a commit on top of `index`, unless nothing would change. Moves no ref. */
export async function extendIndex(
  repository: Repository,
  index: IndexTree,
  changes: IndexChanges,
  otherFiles: readonly FileChange[] = [],
): Promise<string | undefined> {
  const files = (await fileChanges(index, changes)).concat(otherFiles);
  if (files.length === 0) return index.tip;
  return writeCommit(repository, index.tip ? [index.tip] : [], {
    author: TOOL_AUTHOR,
    time: new Date(),
    message: `Index ${counted(changes.size, 'session')}`,
    changes: [FORMAT_FILE, ...files],
  });
}

export async function fileChanges(index: IndexTree, changes: IndexChanges): Promise<FileChange[]> {
  const lists = await mapInGroups(LOOKUPS_AT_ONCE, changes, async ([slug, record]) =>
    replace(await index.recordOfSlug(slug), record),
  );
  return lists.flat();
}

/** The file changes that turn one record's entries into another's. */
export function replace(
  old: SessionRecord | undefined,
  record: SessionRecord | undefined,
): FileChange[] {
  const before = filesOf(old);
  const after = filesOf(record);
  const changes: FileChange[] = [];
  for (const path of before.keys()) {
    if (!after.has(path)) changes.push({ path, remove: true });
  }
  for (const [path, content] of after) {
    if (before.get(path) !== content) changes.push({ path, content });
  }
  return changes;
}

function filesOf(record: SessionRecord | undefined): Map<string, string> {
  if (!record) return new Map();
  const entry = entryName(record);
  return new Map([
    [recordPath(entry), `${JSON.stringify(record)}\n`],
    [idPath(sessionSlug(record)), `${entry}\n`],
    ...pathMarkers(record).map((path): [string, string] => [path, '']),
  ]);
}
