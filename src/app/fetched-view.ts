import type { Remote } from '../config/remotes.js';
import { Holdings } from '../store/holdings.js';
import { LocalSessions, type MissingSession } from '../store/local-sessions.js';
import { localRefsIn, readLocalRefs } from '../store/ref-set.js';
import { sourceOf } from '../store/snapshot.js';
import { fetchMissing } from '../sync/fetch-missing.js';
import type { SyncOptions } from '../sync/round.js';
import type { Backstory } from './backstory.js';
import { syncEach } from './sync.js';

/** Fetches, and opens the store as that leaves it. In a dry run: as it would have left it. */
export async function fetchedView(
  backstory: Backstory,
  remotes: readonly Remote[],
  options: SyncOptions,
) {
  const { repository } = backstory;
  const unwritten = new Map<string, string>();
  const onUnwritten = (ref: string, oid: string) => unwritten.set(ref, oid);
  await backstory.catchUp();
  const report = await syncEach(repository, remotes, { ...options, fetchOnly: true, onUnwritten });
  const problems = report.remotes.flatMap(({ problem }) => problem ?? []);

  const snapshot = await backstory.settle();
  const refs = localRefsIn(new Map([...(await readLocalRefs(repository)).all, ...unwritten]));
  const catalog = await LocalSessions.catalog(
    repository,
    { ...snapshot, copies: refs.copies.map(sourceOf) },
    {
      fetchMissing: async (missing: MissingSession[]) => {
        await fetchMissing(repository, missing, { keeps: false });
      },
      onWarning: (warning) => problems.push(warning),
    },
  );
  return { catalog, held: await Holdings.open(repository.objects, refs), problems };
}
