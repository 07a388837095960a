import type { Remote } from '../config/remotes.js';
import { Holdings } from '../store/holdings.js';
import { LocalSessions, type MissingSession } from '../store/local-sessions.js';
import { isCopyOf, localRefsIn, readLocalRefs } from '../store/ref-set.js';
import { sourceOf } from '../store/snapshot.js';
import { fetchMissing } from '../sync/fetch-missing.js';
import type { SyncOptions } from '../sync/round.js';
import { syncEach } from '../sync/sync-remotes.js';
import type { Clone } from './clone.js';

/**
 * Fetches, and opens the store as that leaves it. In a dry run: as it would have left it. Sessions that
 * are fetched on demand get no ref, unless they come from other remotes and `keepsOthers` is set.
 */
export async function fetchedView(
  clone: Clone,
  remotes: readonly Remote[],
  options: SyncOptions,
  { keepsOthers = false } = {},
) {
  const { repository } = clone;
  const unwritten = new Map<string, string>();
  const onUnwritten = (ref: string, oid: string) => unwritten.set(ref, oid);
  await clone.catchUp();
  const report = await syncEach(repository, remotes, { ...options, fetchOnly: true, onUnwritten });
  const problems = report.remotes.flatMap(({ problem }) => problem ?? []);

  const snapshot = await clone.settle();
  const refs = localRefsIn(new Map([...(await readLocalRefs(repository)).all, ...unwritten]));
  const catalog = await LocalSessions.catalog(
    repository,
    { ...snapshot, copies: refs.copies.map(sourceOf) },
    {
      fetchMissing: async (missing: MissingSession[]) => {
        const isGiven = ({ namespace }: MissingSession) =>
          remotes.some(({ name }) => isCopyOf(namespace, name));
        const others = missing.filter((session) => !isGiven(session));
        problems.push(
          ...(await fetchMissing(repository, missing.filter(isGiven), { keeps: false, remotes })),
          ...(await fetchMissing(repository, others, { keeps: keepsOthers })),
        );
      },
      onWarning: (warning) => problems.push(warning),
    },
  );
  const isUnreached = report.remotes.some(({ problem, skipped }) => problem ?? skipped.length > 0);
  return { catalog, isUnreached, held: await Holdings.open(repository.objects, refs), problems };
}
