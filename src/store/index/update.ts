import { writeCommit, type FileChange } from '../../git/fast-import.js';
import { retryOnRace, updateRefs } from '../../git/refs.js';
import type { Repository } from '../../git/repository.js';
import { sessionSlug } from '../../model/session-key.js';
import { counted } from '../../model/text.js';
import { FORMAT_VERSION, INDEX_REF, refOfSlug, TOOL_AUTHOR, toStoredJson } from '../layout.js';
import { entryName, FORMAT_FILE, idPath, pathMarkers, recordPath } from './paths.js';
import type { SessionRecord } from './record.js';
import { IndexTree } from './tree.js';

/** New records by slug. Undefined takes a session out. */
export type IndexChanges = ReadonlyMap<string, SessionRecord | undefined>;

export const FORMAT_CHANGE: FileChange = {
  path: FORMAT_FILE,
  content: toStoredJson({ format: FORMAT_VERSION }),
};

export function changesFor(records: readonly SessionRecord[]): IndexChanges {
  return new Map(records.map((record) => [sessionSlug(record), record]));
}

/** Applies the changes that still describe their session's ref, and returns the index's tip. */
export function updateIndex(
  repository: Repository,
  changes: IndexChanges,
): Promise<string | undefined> {
  const { objects } = repository;
  return retryOnRace(async () => {
    // The index is read before the refs, so a slow writer can never put back an older record.
    const index = await IndexTree.open(objects, await objects.resolve(INDEX_REF));
    const edits = await Promise.all(
      [...changes].map(async ([slug, record]) => {
        const [tip, old] = await Promise.all([
          objects.resolve(refOfSlug(slug)),
          index.recordOfSlug(slug),
        ]);
        return tip === record?.tip && tip !== old?.tip ? [{ old, record }] : [];
      }),
    );
    const replacements = edits.flat();
    if (replacements.length === 0) return index.tip;

    const tip = await writeCommit(repository, index.tip ? [index.tip] : [], {
      author: TOOL_AUTHOR,
      time: new Date(),
      message: `Index ${counted(replacements.length, 'session')}`,
      changes: [FORMAT_CHANGE, ...replacements.flatMap(({ old, record }) => replace(old, record))],
    });
    await updateRefs(repository, [{ ref: INDEX_REF, from: index.tip, to: tip }]);
    return tip;
  });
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
