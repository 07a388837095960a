import { distinct } from '../../base/groups.js';
import { shortHash } from '../../base/hash.js';
import { writeCommit, type FileChange } from '../../git/fast-import.js';
import type { Repository } from '../../git/repository.js';
import type { Holdings } from '../holdings.js';
import { slugOfHashed } from '../id-tree.js';
import { FORMAT_FILE, NAMESPACE, TOOL_AUTHOR } from '../layout.js';
import type { RefSet } from '../ref-set.js';
import { unlessUnreadable } from '../stored-json.js';
import { PURGED, tombstonePath, Tombstones } from '../tombstones.js';
import { APPLIED_TOMBSTONES, ARCHIVE_LISTS, idPath } from './paths.js';
import { IndexTree } from './tree.js';
import { fileChanges } from './update.js';

const REMOTE_PURGES = 'remotes/purges';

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

/**
 * A remote that is only read deletes nothing of ours. But our index has described its sessions, so
 * its purges start our history again too. Returns the tip that the ref should have.
 */
export async function afterRemotePurges(repository: Repository, tip: string, held: Holdings) {
  const { objects } = repository;
  const purged: string[] = [];
  for (const { namespace, tombstones } of held.refs.copies) {
    const theirs = await unlessUnreadable(Tombstones.open(objects, tombstones, namespace));
    const beyond = [...((await theirs?.beyond(held.tombstones)) ?? [])];
    purged.push(...beyond.flatMap(([hashed, through]) => (through === PURGED ? hashed : [])));
  }
  if (purged.length === 0) return tip;
  const index = await IndexTree.open(objects, tip);
  // A record stays until the sync has dropped the session's ref, or for good if it is ours too.
  const slugs = await Promise.all(purged.map((hashed) => slugOfHashed(index.tree, hashed)));
  const gone = distinct(purged.filter((_, position) => slugs[position] === undefined));
  if (gone.length === 0) return tip;
  const content = `${shortHash(gone.sort().join(), 32)}\n`;
  if ((await index.tree.text(REMOTE_PURGES)) === content) return tip;
  return restartIndex(repository, index, [{ path: REMOTE_PURGES, content }]);
}

/** A commit with no parent, whose tree is that of `index` with these changes. */
export async function restartIndex(
  repository: Repository,
  index: IndexTree,
  changes: FileChange[],
  message = 'Start the index again after a purge',
) {
  const entries = [...(await index.tree.list('')).values()].filter(({ isTree }) => isTree);
  return writeCommit(repository, [], {
    author: TOOL_AUTHOR,
    time: new Date(),
    message,
    changes: [
      FORMAT_FILE,
      ...entries.map(({ name, oid, isTree }) => ({ path: name, oid, isTree })),
      ...changes,
    ],
  });
}
