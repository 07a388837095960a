/** The moments at which a person may have taught the agent something. */
import { correctionsIn } from '../../analysis/corrections/corrections.js';
import { isLikelyCorrection } from '../../analysis/corrections/likely.js';
import { shortHash } from '../../base/hash.js';
import { appendLines, readIfPresent } from '../../base/private-files.js';
import { opensTurn, type EventOf, type SessionEvent } from '../../events/schema.js';
import type { Repository } from '../../git/repository.js';
import { weightByMeaning } from '../../search/local-model/objections.js';
import type { SessionRecord } from '../../store/index/record.js';

export interface Moment {
  record: SessionRecord;
  prompt: EventOf<'prompt'>;
  /** The main thread's events in the turn before the prompt, and in its own. */
  before: SessionEvent[];
  after: SessionEvent[];
}

const KEY_LENGTH = 16;

/** Corrections, likely ones too since the model is the judge, and refusals with words. */
export function momentsIn(record: SessionRecord, all: readonly SessionEvent[]): Moment[] {
  const events = all.filter(({ subagent }) => subagent === undefined);
  const corrections = new Set(correctionsIn(events, weightByMeaning).map(({ event }) => event));
  return events.flatMap((prompt, position) => {
    if (prompt.kind !== 'prompt' || prompt.via === 'answer') return [];
    const earlier = events.slice(0, position);
    const before = earlier.slice(Math.max(0, earlier.findLastIndex(opensTurn)));
    const circumstances = {
      wasStopped: before.some(({ kind }) => kind === 'interrupt'),
      isFirst: !earlier.some(opensTurn),
    };
    const teaches =
      prompt.via === 'refusal' ||
      corrections.has(prompt.id) ||
      isLikelyCorrection(prompt.text, circumstances, weightByMeaning);
    if (!teaches) return [];
    const later = events.slice(position + 1);
    const end = later.findIndex(opensTurn);
    return { record, prompt, before, after: end < 0 ? later : later.slice(0, end) };
  });
}

/** A fork repeats its parent's prompts, which have the same key there. */
export function keyOf({ prompt }: Moment): string {
  return shortHash(`${prompt.id} ${prompt.at}`, KEY_LENGTH);
}

/** The keys of those that a model has read, whether or not it found a lesson. */
export function readDistilled(repository: Repository): Set<string> {
  return new Set(readIfPresent(repository.privatePath('distilled'))?.split('\n'));
}

export function markDistilled(repository: Repository, moments: readonly Moment[]): void {
  appendLines(repository.privatePath('distilled'), moments.map(keyOf));
}
