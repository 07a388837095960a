import { updateRefs, type RefUpdate } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import { openArchives } from './archive.js';
import { purgedIndex } from './index/purge.js';
import {
  archiveName,
  INDEX,
  MEMORY,
  NAMESPACE,
  RECENT,
  sessionName,
  TOMBSTONES,
} from './layout.js';
import { withoutPurged } from './memory/merge.js';
import { MemoryTree } from './memory/tree.js';
import { mergeSession, survivorsOf } from './merge-session.js';
import type { LocalRefs, RefSet } from './ref-set.js';
import { unlessUnreadable } from './stored-json.js';
import { Tombstones } from './tombstones.js';
import { trustedCopies } from './trust.js';

/** Adds to this clone's tombstones. Throws `RefRace`, and `UnreadableRef` rather than build on one. */
export async function addTombstones(
  repository: Repository,
  additions: (known: Tombstones) => Promise<Iterable<[string, string]>>,
): Promise<Tombstones> {
  const ref = `${NAMESPACE}/${TOMBSTONES}`;
  const known = await Tombstones.open(repository.objects, await repository.objects.resolve(ref));
  const updated = await known.with(repository, await additions(known));
  await updateRefs(repository, [{ ref, from: known.tip, to: updated.tip }]);
  return updated;
}

/**
 * Takes over the tombstones of trusted remotes, and removes what they cover from every local ref.
 * Returns whether any ref moved. Throws `RefRace`.
 */
export async function applyTombstones(repository: Repository, refs: LocalRefs): Promise<boolean> {
  const sets = [refs.own, ...refs.copies];
  if (sets.every((set) => set.tombstones === undefined)) return false;
  const tombstones = await addTombstones(repository, (known) =>
    fromTrusted(repository, refs, known),
  );

  const updates: RefUpdate[] = [];
  for (const set of sets) {
    for await (const update of deletions(repository, set, tombstones)) {
      if (update.from !== update.to) updates.push(update);
    }
  }
  await updateRefs(repository, updates);
  return updates.length > 0 || tombstones.tip !== refs.own.tombstones;
}

async function fromTrusted(repository: Repository, { copies }: LocalRefs, known: Tombstones) {
  let additions: [string, string][] = [];
  for (const { tombstones } of trustedCopies(await repository.config(), copies)) {
    const theirs = await unlessUnreadable(Tombstones.open(repository.objects, tombstones));
    if (theirs) additions = additions.concat([...(await theirs.beyond(known))]);
  }
  return additions;
}

/** Archives lose purged sessions here. Cleaned ones are only hidden, until a sweep. */
async function* deletions(repository: Repository, set: RefSet, tombstones: Tombstones) {
  const update = (name: string, from: string | undefined, to: string | undefined): RefUpdate => {
    return { ref: `${set.namespace}/${name}`, from, to };
  };
  for (const [slug, tip] of set.sessions) {
    const through = await tombstones.of(slug);
    if (through === undefined) continue;
    const merging = mergeSession(repository, slug, [tip], through);
    const moved = await unlessUnreadable(merging.then((to) => update(sessionName(slug), tip, to)));
    if (moved) yield moved;
  }

  const purged = await tombstones.purged();
  if (purged.length === 0) return;
  for (const archive of await openArchives(repository.objects, set)) {
    const banned = await survivorsOf(repository, await archive.entriesHashed(purged), tombstones);
    const { tip } = await archive.rewritten(repository, banned);
    yield update(archiveName(archive.month), archive.tip, tip);
  }
  const memory = await unlessUnreadable(MemoryTree.open(repository.objects, set.memory));
  if (memory)
    yield update(MEMORY, memory.tip, (await withoutPurged(repository, memory, tombstones)).tip);
  // The next sync brings it again, once it has been written without them.
  const recent =
    set.recent &&
    (await unlessUnreadable(purgedIndex(repository, { ...set, index: set.recent }, purged)));
  if (recent !== set.recent) yield update(RECENT, set.recent, undefined);
  if (set.index) {
    const tip = await unlessUnreadable(purgedIndex(repository, set, purged));
    yield update(INDEX, set.index, tip ?? set.index);
  }
}
