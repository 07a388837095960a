/** Saves what a model worded. It is always a draft, whoever ran the command. */
import { Memory } from '../memory/memory.js';
import type { Clone } from '../reading/clone.js';
import type { SessionRecord } from '../store/index/record.js';
import { MAX_LIST_LENGTH, type Citation } from '../store/memory/fields.js';
import { OwnSessions } from '../sync/own-sessions.js';

export interface ModelDraft {
  id: string;
  text: string;
}

const LESSONS_AT_MOST = 5;

/** Undefined when a person has judged these words already. */
export async function saveDraft(
  clone: Clone,
  { via, text, evidence }: { via: string; text: string; evidence: readonly Citation[] },
): Promise<ModelDraft | undefined> {
  const { learnings } = await Memory.open(clone, { agent: via });
  try {
    const cited = { evidence: evidence.slice(0, MAX_LIST_LENGTH) };
    const { learning } = await learnings.add({ text }, cited);
    return learning.status === 'draft' ? { id: learning.id, text: learning.text } : undefined;
  } finally {
    learnings.context.close();
  }
}

/** Each also cites the private sessions among those `shown` to the model, which keeps it in this clone. */
export async function saveLessons(
  clone: Clone,
  via: string,
  lessons: readonly { text: string; sessions: readonly SessionRecord[] }[],
  shown: readonly SessionRecord[],
): Promise<ModelDraft[]> {
  const { repository } = clone;
  const { policy } = await OwnSessions.open(repository, await repository.config());
  const withheld: SessionRecord[] = [];
  for (const record of shown) if (await policy.isPrivate(record)) withheld.push(record);

  const drafts = new Map<string, ModelDraft>();
  for (const { text, sessions } of lessons.slice(0, LESSONS_AT_MOST)) {
    const cited = [...new Set([...withheld, ...sessions])];
    const evidence = cited.map(({ agent, id }) => ({ agent, session: id }));
    const draft = await saveDraft(clone, { via, text, evidence });
    if (draft) drafts.set(draft.id, draft);
  }
  return [...drafts.values()];
}
