/** What the reader with no clone fetches of a remote before it reads any session. */
import { distinct } from '../base/groups.js';
import { RemoteRepository } from '../git/http/remote-repository.js';
import { Archive } from '../store/archive.js';
import type { CatalogParts, RecordFilter } from '../store/catalog.js';
import { RecentIndex } from '../store/index/recent.js';
import { skipNotice } from '../store/index/reconcile.js';
import { IndexTree } from '../store/index/tree.js';
import { BRANCH_NAMESPACE, NAMESPACE } from '../store/layout.js';
import { type RefSet, refSetIn } from '../store/ref-set.js';
import { unlessUnreadable } from '../store/stored-json.js';
import { Tombstones } from '../store/tombstones.js';
import { listingOf } from './connection.js';
import { prefetchIndex } from './prefetch-index.js';

export type Warn = (warning: string) => void;

export interface RemoteState {
  refs: RefSet;
  /** Empty while the recent one is enough. */
  index: IndexTree;
  recent?: RecentIndex;
  tombstones: Tombstones;
  /** Only their lists are here. `earlier` is what the index lists, where that lags. */
  archives: { archive: Archive; earlier: Archive | undefined }[];
  prefetch?: CatalogParts['prefetch'];
}

export async function fetchState(remote: RemoteRepository, warn: Warn): Promise<RemoteState> {
  const listing = listingOf(await remote.listRefs(`${NAMESPACE}/`, `${BRANCH_NAMESPACE}/`), false);
  const refs = refSetIn(listing.refs, listing.namespace);
  return (await recentState(remote, refs)) ?? wholeState(remote, refs, warn);
}

/** The same, with the whole index behind the recent one. Where the host has filters, that comes in parts. */
export async function withHistory(
  remote: RemoteRepository,
  state: RemoteState,
): Promise<RemoteState> {
  const { index: tip, namespace } = state.refs;
  const lazy = remote.lazily();
  if (!lazy) await remote.fetch(distinct([tip]));
  const index = await IndexTree.open(lazy ?? remote.objects, tip, namespace);
  const archives = (await index.listedArchives()).map((archive) => ({ archive, earlier: archive }));
  const prefetch = lazy && ((filter: RecordFilter) => prefetchIndex(lazy, index, filter));
  return { ...state, index, archives, prefetch };
}

async function recentState(
  remote: RemoteRepository,
  refs: RefSet,
): Promise<RemoteState | undefined> {
  const { objects } = remote;
  if (!refs.recent || !remote.servesAnyObject) return undefined;
  if ((await remote.fetchEach(distinct([refs.recent, refs.tombstones]))).size > 0) return undefined;
  const recent = await RecentIndex.open(objects, refs.recent);
  const tombstones = await unlessUnreadable(Tombstones.open(objects, refs.tombstones));
  if (!recent || !tombstones || !(await recent.isCurrent(refs, tombstones))) return undefined;
  const deleted = tombstones.tip ? tombstones : await recent.index.appliedTombstones();
  return { refs, index: IndexTree.empty(objects), recent, tombstones: deleted, archives: [] };
}

async function wholeState(
  remote: RemoteRepository,
  refs: RefSet,
  warn: Warn,
): Promise<RemoteState> {
  const { objects } = remote;
  const { namespace } = refs;
  const orSkip = <Value>(opening: Promise<Value>) =>
    unlessUnreadable(opening, (error) => warn(skipNotice(error)));

  // A failure here is not skipped: it would show what was deleted, or an empty memory.
  await remote.fetch(distinct([refs.index, refs.tombstones]));
  const index =
    (await orSkip(IndexTree.open(objects, refs.index, namespace))) ?? IndexTree.empty(objects);
  const stated = await orSkip(Tombstones.open(objects, refs.tombstones, namespace));
  const tombstones = stated?.tip ? stated : await index.appliedTombstones();

  const listed = new Map((await index.listedArchives()).map((archive) => [archive.month, archive]));
  const unlisted = [...refs.archives].filter(([month, tip]) => listed.get(month)?.tip !== tip);
  await remote.fetchEach(unlisted.map(([, tip]) => tip));
  const archives: RemoteState['archives'] = [];
  for (const [month, tip] of refs.archives) {
    const earlier = listed.get(month);
    const archive =
      earlier?.tip === tip ? earlier : await orSkip(Archive.open(objects, namespace, month, tip));
    if (archive) archives.push({ archive, earlier });
  }
  return { refs, index, tombstones, archives };
}
