import { compareText, oneLine } from '../base/text.js';
import { Memory } from '../memory/memory.js';
import type { Clone } from '../reading/clone.js';
import { isInForce, type Learning } from '../store/memory/learning.js';
import { requireRunner } from './choose-runner.js';
import { saveDraft, type ModelDraft } from './model-drafts.js';
import { RESOLVE_TASK } from './tasks.js';

export interface Contradiction {
  learnings: { id: string; text: string }[];
  reason: string;
  /** The one that the model would keep, or else its wording to replace both. */
  keep: string | null;
  draft: ModelDraft | null;
  /** What a person runs to accept the proposal. */
  commands: string[];
}

export interface Resolution {
  via: string;
  compared: number;
  contradictions: Contradiction[];
}

const COMPARED_AT_MOST = 400;
const TEXT_LENGTH = 600;

/** Proposes how to settle the project's learnings that contradict each other. It changes none. */
export async function resolveContradictions(
  clone: Clone,
  { via }: { via?: string } = {},
): Promise<Resolution> {
  const runner = await requireRunner([clone], via);
  const active = (await (await Memory.open(clone)).learnings.inTier('project'))
    .filter((learning) => isInForce(learning))
    .sort((a, b) => compareText(b.updatedAt, a.updatedAt));
  const compared = active.slice(0, COMPARED_AT_MOST);
  if (compared.length < active.length)
    clone.warn(`Only the newest ${compared.length} of ${active.length} were compared.`);
  const resolution: Resolution = { via: runner.via, compared: compared.length, contradictions: [] };
  if (compared.length < 2) return resolution;

  const shown = compared.map(({ id, kind, text, paths, updatedAt }) => {
    return { id, kind, text: oneLine(runner.redact(text), TEXT_LENGTH), paths, updatedAt };
  });
  const { contradictions } = await runner.run(RESOLVE_TASK, shown);
  for (const { ids, reason, keep, text } of contradictions) {
    const pair = compared.filter(({ id }) => ids.includes(id));
    if (pair.length < 2) {
      clone.warn('Left out a contradiction that named no two of the learnings.');
      continue;
    }
    const kept = pair.find(({ id }) => id === keep);
    const evidence = pair.flatMap((each) => each.evidence);
    const draft =
      !kept && text
        ? await saveDraft(clone, { isRewording: true, via: runner.via, text, evidence })
        : undefined;
    resolution.contradictions.push({
      learnings: pair.map((each) => ({ id: each.id, text: each.text })),
      reason,
      keep: kept?.id ?? null,
      draft: draft ?? null,
      commands: commandsFor(pair, kept, draft),
    });
  }
  return resolution;
}

function commandsFor(pair: readonly Learning[], kept?: Learning, draft?: ModelDraft): string[] {
  const successor = kept ?? draft;
  if (!successor) return [];
  const asRule = pair.some(({ kind }) => kind === 'rule') ? ' --kind rule' : '';
  return [
    ...(draft ? [`backstory learn accept ${draft.id}${asRule}`] : []),
    ...pair
      .filter((each) => each !== kept)
      .map(({ id }) => `backstory learn retire ${id} --by ${successor.id}`),
  ];
}
