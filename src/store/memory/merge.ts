import { itemSlug } from '../../analysis/drafts/item-id.js';
import { updateRefs } from '../../git/refs.js';
import type { Repository } from '../../git/repository.js';
import { MEMORY, NAMESPACE } from '../layout.js';
import type { LocalRefs } from '../ref-set.js';
import { unlessUnreadable } from '../stored-json.js';
import type { Tombstones } from '../tombstones.js';
import { trustedCopies } from '../trust.js';
import { MemoryTree } from './tree.js';

/** A commit on `base` with all that `other` adds, apart from purged items. It needs no merge base. */
export async function mergeMemory(
  repository: Repository,
  base: MemoryTree,
  other: MemoryTree,
  tombstones: Tombstones,
) {
  const ids = await unpurged(await other.idsChanged(base), tombstones);
  return base.with(repository, await other.logs(ids), { message: 'Merge memory' });
}

export async function withoutPurged(
  repository: Repository,
  memory: MemoryTree,
  tombstones: Tombstones,
) {
  return memory.without(repository, await memory.idsHashed(await tombstones.purged()));
}

export async function unpurged(ids: readonly string[], tombstones: Tombstones): Promise<string[]> {
  const banned = await Promise.all(ids.map((id) => tombstones.of(itemSlug(id))));
  return ids.filter((_, position) => banned[position] === undefined);
}

/** Merges what trusted remotes remember into this clone's memory. Throws `RefRace`. */
export async function adoptMemory(repository: Repository, refs: LocalRefs, tombstones: Tombstones) {
  const { objects } = repository;
  const copies = refs.copies.filter(
    ({ memory }) => memory !== undefined && memory !== refs.own.memory,
  );
  if (copies.length === 0) return;
  let own = await MemoryTree.open(objects, refs.own.memory);
  for (const { memory } of trustedCopies(await repository.config(), copies)) {
    const theirs = await unlessUnreadable(MemoryTree.open(objects, memory));
    if (!theirs) continue;
    own = own.tip
      ? await mergeMemory(repository, own, theirs, tombstones)
      : await withoutPurged(repository, theirs, tombstones);
  }
  const ref = `${NAMESPACE}/${MEMORY}`;
  await updateRefs(repository, [{ ref, from: refs.own.memory, to: own.tip }]);
  if (own.tip) refs.all.set(ref, own.tip);
  refs.own.memory = own.tip;
}
