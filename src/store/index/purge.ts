import { writeCommit, type FileChange } from '../../git/fast-import.js';
import type { Repository } from '../../git/repository.js';
import { slugOfHashed } from '../id-tree.js';
import { FORMAT_FILE, NAMESPACE, TOOL_AUTHOR } from '../layout.js';
import type { RefSet } from '../ref-set.js';
import { PURGED, tombstonePath } from '../tombstones.js';
import { APPLIED_TOMBSTONES, ARCHIVE_LISTS, idPath } from './paths.js';
import { IndexTree } from './tree.js';
import { fileChanges } from './update.js';

/**
 * The index's history holds every record that it ever had. So one that does not list a purge is
 * replaced by a root commit that does. Returns the tip that the ref should have.
 */
export async function purgedIndex(repository: Repository, set: RefSet, purged: readonly string[]) {
  const index = await IndexTree.open(repository.objects, set.index, set.namespace);
  const applied = await index.appliedTombstones();
  const months = [...(await index.tree.list(ARCHIVE_LISTS)).keys()];
  const changes: FileChange[][] = [];
  for (const hashed of purged) {
    const listed = await applied.ofHashed(hashed);
    if (listed === PURGED) continue;
    const slug = await slugOfHashed(index.tree, hashed);
    // A remote's index lists each deletion from it, so this session was never in it.
    if (set.namespace !== NAMESPACE && !slug && !listed) continue;
    changes.push([
      { path: `${APPLIED_TOMBSTONES}/${tombstonePath(hashed, 'purged')}`, content: '' },
    ]);
    if (!slug) continue;
    const inArchives = months.map((month) => `${ARCHIVE_LISTS}/${month}/tree/${idPath(slug)}`);
    changes.push(inArchives.map((path) => ({ path, remove: true })));
    changes.push(await fileChanges(index, new Map([[slug, undefined]])));
  }
  return changes.length > 0 ? restartIndex(repository, index, changes.flat()) : index.tip;
}

/** A commit with no parent, whose tree is that of `index` with these changes. */
export async function restartIndex(
  repository: Repository,
  index: IndexTree,
  changes: FileChange[],
) {
  const entries = [...(await index.tree.list('')).values()].filter(({ isTree }) => isTree);
  return writeCommit(repository, [], {
    author: TOOL_AUTHOR,
    time: new Date(),
    message: 'Start the index again after a purge',
    changes: [
      FORMAT_FILE,
      ...entries.map(({ name, oid, isTree }) => ({ path: name, oid, isTree })),
      ...changes,
    ],
  });
}
