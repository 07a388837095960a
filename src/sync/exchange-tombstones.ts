import { slugOfHashed } from '../store/id-tree.js';
import { hashedName } from '../store/index/paths.js';
import { IndexTree } from '../store/index/tree.js';
import { NAMESPACE, TOMBSTONES } from '../store/layout.js';
import { unlessUnreadable } from '../store/stored-json.js';
import { Tombstones } from '../store/tombstones.js';
import type { RemoteStore } from './remote-store.js';
import { NeedsWholeIndex, type Round } from './round.js';

/**
 * Gives the remote the tombstones that it once had, and ours for sessions that it has or had. It
 * learns nothing of the others. Returns all that applies to it, whether or not it took them.
 */
export async function exchangeTombstones(round: Round, store: RemoteStore): Promise<Tombstones> {
  const { objects } = round.repository;
  const open = async (tip: string | undefined) =>
    (await unlessUnreadable(Tombstones.open(objects, tip))) ?? Tombstones.none(objects);
  const copy = await open(round.copies().tombstones);
  const ours = await open(round.local.get(`${NAMESPACE}/${TOMBSTONES}`));
  const theirs = store.tombstones;

  const additions = [...(await copy.beyond(theirs))];
  const unsent = await ours.beyond(theirs);
  if (unsent.size > 0) {
    if (store.lacksHistory) throw new NeedsWholeIndex();
    const concernsRemote = await concernTest(round, store, copy);
    for (const entry of unsent) if (await concernsRemote(entry[0])) additions.push(entry);
  }
  if (additions.length > 0 && store.recent) throw new NeedsWholeIndex();
  const wanted = await theirs.with(round.repository, additions);
  round.tally.tombstones.fetched += (await theirs.beyond(copy)).size;
  await round.moveCopies([{ name: TOMBSTONES, to: wanted.tip }]);

  if (wanted !== theirs && (await round.push([{ name: TOMBSTONES, to: wanted.tip }])).length > 0) {
    round.tally.tombstones.pushed += new Map(additions).size;
    store.tombstones = wanted;
  }
  return wanted;
}

async function concernTest(round: Round, store: RemoteStore, copy: Tombstones) {
  const { objects } = round.repository;
  const earlier = await unlessUnreadable(IndexTree.open(objects, round.copies().index));
  const live = new Set([...round.theirs().sessions.keys()].map(hashedName));
  const lists = [store.index, earlier, ...store.archives.values()].flatMap(
    (each) => each?.tree ?? [],
  );
  const deletions = [store.tombstones, copy, await earlier?.appliedTombstones()];

  return async (hashed: string): Promise<boolean> => {
    if (live.has(hashed) || (await store.memory.idsHashed([hashed])).length > 0) return true;
    const traces = await Promise.all([
      ...lists.map((tree) => slugOfHashed(tree, hashed)),
      ...deletions.map(async (tombstones) => tombstones?.ofHashed(hashed)),
    ]);
    return traces.some((trace) => trace !== undefined);
  };
}
