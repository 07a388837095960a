/** For the prompt hook, which cannot wait for the agent's answer. Hooks load it as a bundle of its own. */
import { termsOf } from '../../base/terms.js';
import type { Weigher } from './corrections.js';
import { weightOfWords } from './cues.js';
import { ownWords } from './own-words.js';

export interface Circumstances {
  /** The person has just stopped the agent. */
  wasStopped: boolean;
  /** Nothing is known to have been asked before. */
  isFirst: boolean;
}

/** Less than a draft needs, since a nudge costs one line and the agent is the judge. */
const LIKELY = 1.5;
const LIKELY_AT_FIRST = 3;

export function isLikelyCorrection(
  text: string,
  { wasStopped, isFirst }: Circumstances,
  byMeaning?: Weigher,
): boolean {
  const words = ownWords({ at: '', text });
  if (termsOf(words).length === 0) return false;
  // Whoever stops the agent to speak is correcting it, in any language, unless the words say otherwise.
  if (wasStopped) return weightOfWords(words) >= 0;
  const weight = weightOfWords(words) || (byMeaning?.(words) ?? 0);
  return weight >= (isFirst ? LIKELY_AT_FIRST : LIKELY);
}
