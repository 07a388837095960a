import { writeCommits } from '../git/fast-import.js';
import { retryOnRace, updateRefs } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import { sessionSlug } from '../model/session-key.js';
import { recordOf, type SessionRecord } from './index/record.js';
import { noteRecordedHere } from './ownership.js';
import { SessionBases } from './session-bases.js';
import type { SessionDraft } from './session-draft.js';

/** Stores what is new in each draft and returns those sessions' records, for the index. */
export function commitDrafts(
  repository: Repository,
  drafts: readonly SessionDraft[],
): Promise<SessionRecord[]> {
  let attempts = 0;
  return retryOnRace(async () => {
    if (attempts++ > 0) {
      const bases = await SessionBases.load(repository);
      for (const draft of drafts) await draft.reload(bases);
    }

    const changed = drafts
      .filter((draft) => draft.hasNews)
      .map((draft) => ({ draft, prepared: draft.prepare() }));
    const tips = await writeCommits(
      repository,
      changed.map(({ prepared }) => prepared.chain),
    );
    const written = changed.map((entry, position) => ({ ...entry, tip: tips[position] ?? '' }));
    const created = written.filter(({ draft }) => draft.tip === undefined && draft.isOwn);
    noteRecordedHere(
      repository,
      created.map(({ draft }) => sessionSlug(draft.key)),
    );
    await updateRefs(
      repository,
      written.map(({ draft, tip }) => ({ ref: draft.ref, from: draft.refTip, to: tip })),
    );

    for (const { draft, prepared, tip } of written) draft.committed(tip, prepared);
    return written.map(({ prepared, tip }) => recordOf(prepared.summary, tip));
  });
}
