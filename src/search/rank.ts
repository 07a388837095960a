/** Finds likely entries from bounded lists, and then scores those by their whole text. */
import { termsOf } from '../base/terms.js';
import type { Subject } from './entry.js';
import { rarity, scoreEntry, type Query, type Scored } from './scoring.js';
import { TIERS, type SearchIndex } from './search-index.js';

export interface Ranked extends Scored {
  id: number;
}

export type Admits = (subject: Subject) => boolean | Promise<boolean>;

const TERMS_READ = 200;
/** Of a pasted page, only the rarest terms are looked for. */
const TERMS_USED = 24;
const FIRST_LIST_LENGTH = 1000;
const LIST_GROWTH = 8;
const SCORED_AT_LEAST = 50;
const COMPLETION_WEIGHT = 0.5;
/** A short start of a Latin word fits too much. One character of Chinese is a word. */
const COMPLETABLE = /^[a-z]{4}|[\u0e00-\uffff]/;

/** A term that nothing has stands for those that start with it. */
export function queryOf(index: SearchIndex, words: string): Query {
  const weights = new Map<string, number>();
  const size = index.passageCount;
  for (const term of [...new Set(termsOf(words))].slice(0, TERMS_READ)) {
    const holders = index.holders(term);
    if (holders > 0) weights.set(term, rarity(holders, size));
    else if (COMPLETABLE.test(term)) {
      for (const longer of index.completions(term).filter((each) => !weights.has(each))) {
        weights.set(longer, COMPLETION_WEIGHT * rarity(index.holders(longer), size));
      }
    }
  }
  return new Map([...weights].sort(([, a], [, b]) => b - a).slice(0, TERMS_USED));
}

/** Best first. There may be more than `limit`. */
export async function rank(
  index: SearchIndex,
  query: Query,
  limit: number,
  admits: Admits,
): Promise<Ranked[]> {
  const ids = await candidates(index, query, limit, admits);
  const { meanLength } = index;
  return ids
    .map((id) => ({ id, ...scoreEntry(index.terms(id), query, meanLength) }))
    .sort((a, b) => b.score - a.score || b.id - a.id);
}

/** Longer lists are read only when filters leave too few of the shorter ones. */
async function candidates(index: SearchIndex, query: Query, limit: number, admits: Admits) {
  const wanted = Math.max(SCORED_AT_LEAST, 2 * limit);
  const seen = new Set<number>();
  const admitted: number[] = [];
  for (let length = FIRST_LIST_LENGTH; ; length *= LIST_GROWTH) {
    const { ids, isComplete } = estimate(index, query, length);
    for (const id of ids) {
      if (!seen.has(id) && (await admits(index.subject(id)))) admitted.push(id);
      if (admitted.length >= wanted) return admitted;
      seen.add(id);
    }
    if (isComplete) return admitted;
  }
}

/** Entries by a rough score, from at most `length` of those that have each term. */
function estimate(index: SearchIndex, query: Query, length: number) {
  const scores = new Map<number, number>();
  // What has every term is a candidate, however common each of them is.
  const withAll = query.size > 1 ? index.matching([...query.keys()], length) : [];
  let isComplete = true;
  for (const [term, weight] of query) {
    const impacts = new Map<number, number>();
    for (const { column, usual } of TIERS) {
      const room = length - impacts.size;
      for (const id of room > 0 ? index.matching([term], room, column) : []) impacts.set(id, usual);
    }
    if (impacts.size >= length) isComplete = false;
    for (const id of withAll) if (!impacts.has(id)) impacts.set(id, TIERS[1].usual);
    for (const [id, impact] of impacts) scores.set(id, (scores.get(id) ?? 0) + weight * impact);
  }
  const best = [...scores].sort(([a, first], [b, second]) => second - first || b - a);
  return { ids: best.map(([id]) => id), isComplete };
}
