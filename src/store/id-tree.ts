/** The index and the archives both list sessions as `ids/<h>/<h>/<slug>`. */
import { baseName } from '../base/text.js';
import { isSlug } from '../events/session-key.js';
import type { TreeView } from '../git/tree-view.js';
import { BY_ID, hashedName, idFolder } from './index/paths.js';

/** The slug behind a tombstone's name, if the tree lists that session. */
export async function slugOfHashed(tree: TreeView, hashed: string): Promise<string | undefined> {
  const names = [...(await tree.list(idFolder(hashed))).keys()];
  return names.find((name) => hashedName(name) === hashed && isSlug(name));
}

/** The sessions that `earlier` lacks or lists otherwise. Without it, all. */
export async function slugsChanged(tree: TreeView, earlier?: TreeView): Promise<string[]> {
  const files = await (await tree.subtree(BY_ID)).changedSince(await earlier?.subtree(BY_ID));
  return files.map(({ path }) => baseName(path)).filter(isSlug);
}
