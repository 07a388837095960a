import type { Observation } from '../events/observation.js';
import { byTime, opensTurn } from '../events/schema.js';
import { isMarkedPrivate, WITHHELD } from '../events/withheld.js';

/**
 * Leaves out a prompt that the person marked, and all that is said in the rest of its turn, since the
 * agent may repeat it. What the turn did stays, as the evidence for its code.
 */
export class PrivateTurns {
  private readonly turns: { at: string; isPrivate: boolean }[] = [];

  /** `since` is when the stored session's last turn became private, if it did. */
  constructor(since: string | undefined) {
    if (since) this.turns.push({ at: since, isPrivate: true });
  }

  /** Must see every prompt, stored or not, before the words that follow it. */
  note(observations: readonly Observation[]): void {
    for (const seen of observations) {
      if (seen.subagent) continue;
      const isPrivate = seen.kind === 'prompt' && isMarkedPrivate(seen.text);
      if (isPrivate || opensTurn(seen)) this.turns.push({ at: seen.at, isPrivate });
    }
    this.turns.sort(byTime);
  }

  veil(observations: Observation[]): Observation[] {
    if (!this.turns.some(({ isPrivate }) => isPrivate)) return observations;
    return observations.map((seen) => {
      const isMarked = seen.kind === 'prompt' && isMarkedPrivate(seen.text);
      const isPrivate = isMarked || this.turns.findLast(({ at }) => at <= seen.at)?.isPrivate;
      return isPrivate ? withoutWords(seen) : seen;
    });
  }
}

function withoutWords(seen: Observation): Observation {
  if (seen.kind === 'prompt' || seen.kind === 'plan' || seen.kind === 'reply') {
    return { ...seen, text: WITHHELD };
  }
  // Such as the task for a sub-agent, or a search on the web.
  return seen.kind === 'tool' || seen.kind === 'refusal' ? { ...seen, detail: undefined } : seen;
}
