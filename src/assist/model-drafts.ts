/** Saves what a model worded. It is always a draft, whoever ran the command. */
import { UsageError } from '../base/errors.js';
import { Memory } from '../memory/memory.js';
import type { LearningInput } from '../memory/typed-values.js';
import type { Clone } from '../reading/clone.js';
import type { SessionRecord } from '../store/index/record.js';
import { MAX_LIST_LENGTH, type Citation } from '../store/memory/fields.js';
import { OwnSessions } from '../sync/own-sessions.js';

export interface ModelDraft {
  id: string;
  text: string;
}

export interface ModelLesson extends Pick<LearningInput, 'onCommands' | 'paths' | 'when'> {
  text: string;
  evidence: readonly Citation[];
}

/** Of those that a model draws from whole sessions, in one answer. */
export const LESSONS_AT_MOST = 5;

export function citationOf({ agent, id }: SessionRecord, event?: string): Citation {
  return { agent, session: id, event };
}

/** Undefined when a person has judged these words already. */
export async function saveDraft(
  clone: Clone,
  { via, evidence, isRewording, ...input }: ModelLesson & { via: string; isRewording?: boolean },
): Promise<ModelDraft | undefined> {
  const { learnings } = await Memory.open(clone, { agent: via });
  const cited = {
    isRewording,
    evidence: evidence.slice(0, MAX_LIST_LENGTH),
    quoted: evidence.some(({ event }) => event !== undefined),
  };
  try {
    const { learning } = await learnings.add(input, cited).catch((error: unknown) => {
      // A trigger that the model got wrong must not cost the lesson.
      if (!(error instanceof UsageError)) throw error;
      return learnings.add({ text: input.text }, cited);
    });
    return learning.status === 'draft' ? { id: learning.id, text: learning.text } : undefined;
  } finally {
    learnings.context.close();
  }
}

/** Each also cites the private sessions among those `shown` to the model, which keeps it in this clone. */
export async function saveLessons(
  clone: Clone,
  via: string,
  lessons: readonly ModelLesson[],
  shown: readonly SessionRecord[],
): Promise<ModelDraft[]> {
  const { repository } = clone;
  const { policy } = await OwnSessions.open(repository, await repository.config());
  const withheld: Citation[] = [];
  for (const record of new Set(shown)) {
    if (await policy.isPrivate(record)) withheld.push(citationOf(record));
  }

  const drafts = new Map<string, ModelDraft>();
  for (const { evidence: own, ...lesson } of lessons) {
    const others = withheld.filter(({ session }) => !own.some((each) => each.session === session));
    const draft = await saveDraft(clone, { ...lesson, via, evidence: [...others, ...own] });
    if (draft) drafts.set(draft.id, draft);
  }
  return [...drafts.values()];
}
