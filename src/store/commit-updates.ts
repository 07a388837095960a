import { sessionSlug } from '../events/session-key.js';
import { writeCommits } from '../git/fast-import.js';
import { retryOnRace, updateRefs } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import { recordOf, type SessionRecord } from './index/record.js';
import { noteRecordedHere } from './ownership.js';
import { SessionBases } from './session-bases.js';
import type { SessionUpdate } from './session-update.js';

/** Stores what is new in each update and returns those sessions' records, for the index. */
export function commitUpdates(
  repository: Repository,
  updates: readonly SessionUpdate[],
): Promise<SessionRecord[]> {
  let attempts = 0;
  return retryOnRace(async () => {
    if (attempts++ > 0) {
      const bases = await SessionBases.load(repository);
      for (const update of updates) await update.reload(bases);
    }

    for (const update of updates) await update.applyRewinds();
    const changed = updates
      .filter((update) => update.hasNews)
      .map((update) => ({ update, prepared: update.prepare() }));
    const chains = changed.map(({ prepared }) => prepared.chain);
    const isOneTurn = chains.flatMap(({ commits }) => commits).length === 1;
    const tips = await writeCommits(repository, chains, { asLooseObjects: isOneTurn });
    const written = changed.map((entry, position) => ({ ...entry, tip: tips[position] ?? '' }));
    const created = written.filter(({ update }) => update.tip === undefined && update.isOwn);
    noteRecordedHere(
      repository,
      created.map(({ update }) => sessionSlug(update.key)),
    );
    await updateRefs(
      repository,
      written.map(({ update, tip }) => ({ ref: update.ref, from: update.refTip, to: tip })),
    );

    for (const { update, prepared, tip } of written) update.committed(tip, prepared);
    return written.map(({ prepared, tip }) => recordOf(prepared.summary, tip));
  });
}
