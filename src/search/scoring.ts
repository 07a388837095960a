/** BM25 with weighted fields, for a whole entry and for its best passage. */
import { termsOf } from '../base/terms.js';
import { SOURCE_WEIGHTS, type Passage, type PassageSource } from './passages.js';

export type PassageTerms = [source: PassageSource, terms: string[]];

/** Terms, and how much each says. */
export type Query = ReadonlyMap<string, number>;

export interface Scored {
  score: number;
  /** The position of the passage that fits best. */
  passage: number;
}

/** How long repeats of a word go on adding to a score. A whole session repeats much. */
const SATURATION = { entry: 3, passage: 1.2 };
const LENGTH_EFFECT = 0.75;
const USUAL_PASSAGE_TERMS = 40;
const PASSAGE_SHARE = 0.5;

export function termsOfPassages(passages: readonly Passage[]): PassageTerms[] {
  return passages.map(({ source, text }) => [source, termsOf(text)]);
}

/** Counted in passages, since a long session has nearly every word somewhere. */
export function rarity(holders: number, total: number): number {
  return Math.log(1 + (total - holders + 0.5) / (holders + 0.5));
}

/** From 0 to 1: how much of an entry is about a term. */
export function impact(count: number, relativeLength: number, saturation = SATURATION.entry) {
  return count / (count + saturation * (1 - LENGTH_EFFECT + LENGTH_EFFECT * relativeLength));
}

export function weightedLength(passages: readonly PassageTerms[]): number {
  return passages.reduce((sum, [source, { length }]) => sum + SOURCE_WEIGHTS[source] * length, 0);
}

/** With a query, only its terms are counted. */
export function weightedCounts(passages: readonly PassageTerms[], query?: Query) {
  const counts = new Map<string, number>();
  for (const [source, terms] of passages) {
    for (const term of terms) {
      if (query && !query.has(term)) continue;
      counts.set(term, (counts.get(term) ?? 0) + SOURCE_WEIGHTS[source]);
    }
  }
  return counts;
}

export function scoreEntry(
  passages: readonly PassageTerms[],
  query: Query,
  usualLength: number,
): Scored {
  const bm25 = (part: readonly PassageTerms[], relativeLength: number, saturation: number) => {
    let sum = 0;
    for (const [term, count] of weightedCounts(part, query)) {
      sum += (query.get(term) ?? 0) * impact(count, relativeLength, saturation);
    }
    return sum;
  };
  const scores = passages.map((each) =>
    bm25([each], each[1].length / USUAL_PASSAGE_TERMS, SATURATION.passage),
  );
  const best = scores.reduce((a, b) => Math.max(a, b), 0);
  const whole = bm25(passages, weightedLength(passages) / usualLength, SATURATION.entry);
  return {
    score: (1 - PASSAGE_SHARE) * whole + PASSAGE_SHARE * best,
    passage: scores.indexOf(best),
  };
}
