import { distinct } from '../base/groups.js';
import { sessionSlug } from '../events/session-key.js';
import { Repository } from '../git/repository.js';
import { archivedTips, monthOf } from '../store/archive.js';
import { Holdings } from '../store/holdings.js';
import type { SessionRecord } from '../store/index/record.js';
import { IndexTree } from '../store/index/tree.js';
import { copyNamespace } from '../store/ref-set.js';
import { unlessUnreadable } from '../store/stored-json.js';

/** Says which versions of a session a remote is known to hold. */
export async function remoteTips(
  { objects }: Repository,
  held: Holdings,
  remote: string,
): Promise<(record: SessionRecord) => Promise<string[]>> {
  const copy = held.refs.copies.find(({ namespace }) => namespace === copyNamespace(remote));
  const index = await unlessUnreadable(IndexTree.open(objects, copy?.index));
  const recent = await unlessUnreadable(IndexTree.open(objects, copy?.recent));
  const archives = (await index?.listedArchives()) ?? [];
  return async (record) => {
    const slug = sessionSlug(record);
    const folded = await archivedTips(
      archives.filter(({ month }) => month === monthOf(record)),
      slug,
    );
    return distinct([
      copy?.sessions.get(slug),
      (await index?.recordOfSlug(slug))?.tip,
      (await recent?.recordOfSlug(slug))?.tip,
      ...folded,
    ]);
  };
}
