import { distinct, mapInGroups } from '../base/groups.js';
import type { Archive } from '../store/archive.js';
import type { Holdings } from '../store/holdings.js';
import { slugOfHashed, slugsChanged } from '../store/id-tree.js';
import type { SessionRecord } from '../store/index/record.js';
import { later, type Tombstones } from '../store/tombstones.js';
import type { RemoteStore } from './remote-store.js';
import type { Round } from './round.js';
import type { SharingPolicy } from './sharing-policy.js';

/** Every version of one session that a sync knows of. */
export interface Versions {
  slug: string;
  /** The remote's ref, and the tips in its archive. */
  live: string | undefined;
  folded: string[];
  /** What the remote is known to have held. */
  copy: string | undefined;
  /** Ours, live or folded. */
  own: string[];
  /** In the remote's index, and in ours. */
  indexed: SessionRecord | undefined;
  record: SessionRecord | undefined;
  /** The tombstone that applies here, and the one that the remote has. */
  through: string | undefined;
  throughThere: string | undefined;
}

export interface Sides {
  round: Round;
  store: RemoteStore;
  held: Holdings;
  policy: SharingPolicy;
  /** The tombstones that apply to the remote. */
  deleted: Tombstones;
}

const LOOKUPS_AT_ONCE = 1000;

/** The sessions that may need attention. Without an index of the recent ones, that is every live one. */
export async function sessionVersions(sides: Sides, ownArchives: readonly Archive[]) {
  const { round, store, held, policy, deleted } = sides;
  const [theirs, copies] = [round.theirs().sessions, round.copies().sessions];
  const owned = held.refs.own.sessions;
  const isInStep = (slug: string) => {
    const [live, copy, own] = [theirs.get(slug), copies.get(slug), owned.get(slug)];
    if (!live || !store.recent?.accountsFor(live) || (own ?? live) !== live) return false;
    return copy
      ? copy === live
      : !own && (round.options.onDemand === true || !store.recent.lists(live));
  };
  const lists = [
    [...theirs.keys(), ...copies.keys(), ...owned.keys()].filter((slug) => !isInStep(slug)),
  ];
  if (!store.recent) lists.push(await newlyDeleted(store, deleted));
  for (const { month, tree } of ownArchives) {
    lists.push(await slugsChanged(tree, store.archives.get(month)?.tree));
  }

  return mapInGroups(LOOKUPS_AT_ONCE, distinct(lists.flat()), async (slug): Promise<Versions> => {
    const [copy, own] = [copies.get(slug), await held.ownTips(slug)];
    const record = copy !== undefined || own.length > 0 ? await policy.recordOf(slug) : undefined;
    const indexed = await store.recordOf(slug);
    return {
      slug,
      live: theirs.get(slug),
      folded: await store.foldedTips(slug, indexed ?? record),
      copy,
      own,
      indexed,
      record,
      through: later(await held.tombstones.of(slug), await deleted.of(slug)),
      throughThere: await store.tombstones.of(slug),
    };
  });
}

/** The sessions in the remote's index whose tombstones have not been applied to it. */
async function newlyDeleted({ index }: RemoteStore, deleted: Tombstones): Promise<string[]> {
  const unapplied = await deleted.beyond(await index.appliedTombstones());
  return distinct(
    await Promise.all([...unapplied.keys()].map((name) => slugOfHashed(index.tree, name))),
  );
}

/** The remote's index still describes events that are deleted. */
export function isIndexedWrongly({ indexed }: Versions, through: string | undefined): boolean {
  return indexed !== undefined && through !== undefined && indexed.date <= through;
}

/** The remote holds this commit, as its live version or else folded. */
export function isOnRemote({ live, folded }: Versions, tip: string): boolean {
  return live ? tip === live : folded.includes(tip);
}
