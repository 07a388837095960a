import { reconcile } from '../store/index/reconcile.js';
import { INDEX } from '../store/layout.js';
import { exchangeArchives } from './exchange-archives.js';
import { indexCorrections, liveRecords, pushIndex } from './exchange-index.js';
import { exchangeMemory } from './exchange-memory.js';
import { extendRecent, rewriteRecent } from './exchange-recent.js';
import { exchangeSessions } from './exchange-sessions.js';
import { exchangeTombstones } from './exchange-tombstones.js';
import { deleteFoldedRefs, dropFoldedCopies, foldOnRemote, withoutFoldedCopies } from './fold.js';
import { RemoteStore } from './remote-store.js';
import type { Round } from './round.js';
import { type Sides, type Versions, sessionVersions } from './session-versions.js';
import { SharingPolicy } from './sharing-policy.js';
import type { SyncState } from './state.js';

/**
 * The steps of a round, in the order that keeps each safe if the next never happens: tombstones
 * before deletions, sessions before their records, an archive before the refs that it replaces.
 */
export async function exchange(round: Round, state: SyncState, rules: string): Promise<void> {
  const { repository, connection, options } = round;
  options.onProgress?.('Fetching the index');
  const store = await RemoteStore.fetch(round);
  const deleted = await exchangeTombstones(round, store);

  const reconciled = await reconcile(repository);
  const { held } = reconciled;
  round.local = connection.withoutForeignCopies(held.refs.all);
  const policy = new SharingPolicy(repository, connection.git, reconciled, round.listing.code);
  const sides = { round, store, held, policy, deleted };
  await exchangeArchives(round, store, deleted);

  options.onProgress?.('Exchanging sessions');
  const marks = () =>
    held.archives.map(
      ({ month, tip = '' }) => `${tip} ${store.archives.get(month)?.tip ?? ''} ${rules}`,
    );
  const isSettled = marks().map((mark) => state.settledArchives.includes(mark));
  const ownArchives = held.archives.filter((_, position) => round.mayPush && !isSettled[position]);
  const found = await sessionVersions(sides, ownArchives);
  const versions = store.lacksHistory ? await withoutFoldedCopies(sides, found) : found;
  state.withheld = await exchangeSessions(sides, versions);

  await exchangeMemory(sides);
  if (!options.dryRun) await policy.save();

  if (store.index.tip) await round.moveCopies([{ name: INDEX, to: store.index.tip }]);
  if (round.mayPush) {
    options.onProgress?.('Updating the index');
    if (store.recent) await extendRecent(sides, store.recent, versions);
    else await updateWholeIndex(sides, versions);
    if (!round.isIncomplete) state.settledArchives = marks();
  }
  await dropFoldedCopies(sides, versions);
}

async function updateWholeIndex(sides: Sides, versions: readonly Versions[]): Promise<void> {
  const corrections = await indexCorrections(sides, versions);
  const live = liveRecords(sides, versions, corrections);
  await foldOnRemote(sides, live);
  if (!(await pushIndex(sides, corrections))) return;
  await deleteFoldedRefs(sides, live);
  if (!sides.round.options.dryRun) await rewriteRecent(sides, live);
}
