import { distinct } from '../base/groups.js';
import { openArchives, type Archive } from '../store/archive.js';
import { archiveName } from '../store/layout.js';
import { survivorsOf } from '../store/merge-session.js';
import type { Tombstones } from '../store/tombstones.js';
import type { RemoteStore } from './remote-store.js';
import { NeedsWholeIndex, type Round } from './round.js';

/**
 * Takes purged sessions out of the remote's archives, and in a sweep the cleaned ones too. Puts
 * back what an archive has lost without a tombstone.
 */
export async function exchangeArchives(round: Round, store: RemoteStore, deleted: Tombstones) {
  const { repository, options, tally } = round;
  const copies = await openArchives(repository.objects, round.copies());
  const toFree = round.mayPush
    ? await namesToFree(store.tombstones, options.sweepKeeping !== undefined)
    : [];

  for (const month of distinct([...store.archives.keys(), ...copies.map((each) => each.month)])) {
    const copy = copies.find((each) => each.month === month);
    const listed = await store.archives.get(month)?.entriesHashed(toFree);
    if (!copy && !listed?.size && !store.fetched.has(month)) continue;

    const theirs = await store.wholeArchive(month);
    const freed = await survivorsOf(
      repository,
      await theirs.entriesHashed(toFree),
      store.tombstones,
    );
    const kept = await theirs.rewritten(repository, freed);
    const lost = (await copy?.entries(theirs)) ?? new Map<string, string[]>();
    const alive = new Map([...lost, ...(await survivorsOf(repository, lost, deleted))]);
    const wanted = await kept.with(repository, alive);

    await round.moveCopies([{ name: archiveName(month), to: wanted.tip }]);
    if (wanted === theirs || !round.mayRestore) continue;
    if (!(await pushArchive(round, store, wanted))) continue;
    for (const slug of freed.keys()) tally.deleted.add(slug);
    for (const [slug, tips] of alive) if (tips.length > 0) tally.restored.add(slug);
  }
}

/** Whether the remote took it. */
export async function pushArchive(round: Round, store: RemoteStore, archive: Archive) {
  // A folded session is found only through the whole index.
  if (store.recent && round.mayPush) throw new NeedsWholeIndex();
  const made = await round.push([{ name: archiveName(archive.month), to: archive.tip }]);
  if (made.length > 0) store.archives.set(archive.month, archive);
  return made.length > 0;
}

async function namesToFree(tombstones: Tombstones, isSweep: boolean): Promise<string[]> {
  return isSweep ? tombstones.all() : tombstones.purged();
}
