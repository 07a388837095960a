import { overlap, termsOf } from '../../base/terms.js';
import { oneLine, shortenAtWord } from '../../base/text.js';
import type { BranchEvent } from '../evidence/evidence.js';

/** Words from a session. */
export interface Told {
  text: string;
  /** What they answer, or are about. */
  context?: string;
  session: string;
  event: string;
}

const LONGEST_TEXT = 300;
const LONGEST_CONTEXT = 160;

export function told({ session, id }: BranchEvent, text: string, context?: string): Told {
  const line = (whole: string, limit: number) =>
    shortenAtWord(oneLine(whole.slice(0, 4 * limit)), limit);
  return {
    text: line(text, LONGEST_TEXT),
    context: context && line(context, LONGEST_CONTEXT),
    session,
    event: id,
  };
}

/** The first few that do not say what an earlier one does. */
export function firstDistinct(all: readonly Told[], most: number): Told[] {
  const kept: { each: Told; terms: Set<string> }[] = [];
  for (const each of all) {
    const terms = new Set(termsOf(`${each.text} ${each.context ?? ''}`));
    const repeats = kept.some(
      (other) => other.each.text === each.text || overlap(other.terms, terms) >= 0.5,
    );
    if (!repeats && kept.length < most) kept.push({ each, terms });
  }
  return kept.map(({ each }) => each);
}
