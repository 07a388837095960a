import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { itemSlug } from '../analysis/drafts/item-id.js';
import { isBundle, unpackBundle, writeBundle } from '../git/bundle.js';
import { updateRefs } from '../git/refs.js';
import { Repository } from '../git/repository.js';
import { git } from '../git/run.js';
import { addTombstones } from './apply-tombstones.js';
import type { Deletions } from './deletions.js';
import { sweepLocally } from './folding.js';
import { slugsChanged } from './id-tree.js';
import { hashedName } from './index/paths.js';
import { reconcile } from './index/reconcile.js';
import { INDEX_REF, NAMESPACE } from './layout.js';
import { MemoryStore } from './memory/store.js';
import { readLocalRefs } from './ref-set.js';

const LISTED_REF = new RegExp(`^([0-9a-f]{40,64}) (${NAMESPACE}/\\S+)$`, 'gm');

/**
 * Writes a bundle of a store's refs again without what is deleted, and removes one of which nothing
 * is left. It is opened as a store of its own, so the rules are those of any clone. Returns whether it changed.
 */
export async function pruneBundle(path: string, deletions: Deletions): Promise<boolean> {
  if (!isBundle(path)) return false;
  const content = readFileSync(path);
  const header = content.toString('utf8', 0, content.indexOf('\n\n'));
  const format = header.includes('@object-format=sha256') ? 'sha256' : 'sha1';
  const folder = mkdtempSync(join(tmpdir(), 'backstory-bundle-'));
  await git(folder, ['init', '--quiet', '--bare', '--template=', `--object-format=${format}`]);
  const scratch = await Repository.open(folder);
  try {
    if (!(await unpackBundle(scratch, path))) return false;
    const listed = [...header.matchAll(LISTED_REF)];
    await updateRefs(
      scratch,
      listed.map(([, to, ref = '']) => ({ ref, from: undefined, to })),
    );
    const graves = await gravesIn(scratch, deletions);
    if (graves.length === 0) return false;

    await addTombstones(scratch, () => Promise.resolve(graves));
    await sweepLocally(scratch, { keep: Infinity, freeing: true });
    const { all, own } = await readLocalRefs(scratch);
    // The index's history names what was cleaned, and an import derives it again anyway.
    all.delete(INDEX_REF);
    const isEmpty = own.sessions.size + own.archives.size === 0 && !own.memory;
    if (isEmpty) rmSync(path);
    else await writeBundle(scratch, path, all);
    return true;
  } finally {
    scratch.close();
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** The tombstones that concern this store, and that it lacks. */
async function gravesIn(scratch: Repository, deletions: Deletions): Promise<[string, string][]> {
  const { held, index } = await reconcile(scratch);
  const { items, removed } = await new MemoryStore(scratch, '').contents();
  const itemSlugs = [...items, ...removed].map(({ id }) => itemSlug(id));
  const graves: [string, string][] = [];
  for (const slug of [...(await slugsChanged(index.tree)), ...itemSlugs]) {
    const through = (await deletions.of(slug)) ?? '';
    if (through > ((await held.tombstones.of(slug)) ?? ''))
      graves.push([hashedName(slug), through]);
  }
  return graves;
}
