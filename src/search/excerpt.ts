import { termsOf } from '../base/terms.js';
import { shortenAtWord } from '../base/text.js';
import type { Query } from './scoring.js';

export type Span = [start: number, end: number];

const EXCERPT_LENGTH = 240;
const LEAD = 50;
const WORD = /[\p{L}\p{M}\p{N}_]+/gu;
const UNSPACED = /[\u0e00-\uffff]/;

/** The part of a passage that has most of the query, and where in it the matching words are. */
export function excerptOf(text: string, query: Query): { passage: string; highlights: Span[] } {
  const found = matchesIn(text, query);
  const worth = (from: number) => {
    const end = from + EXCERPT_LENGTH - LEAD;
    const inside = found.filter(({ span }) => span[0] >= from && span[1] <= end);
    const terms = new Set(inside.map(({ term }) => term));
    return [...terms].reduce((sum, term) => sum + (query.get(term) ?? 0), 0);
  };
  const [first = 0] = found.map(({ span }) => span[0]).sort((a, b) => worth(b) - worth(a));
  const earliest = Math.min(first - LEAD, text.length - EXCERPT_LENGTH);
  const wordStart = text.indexOf(' ', earliest) + 1;
  const start = wordStart > 0 && wordStart <= first ? wordStart : first;
  const passage = shortenAtWord(earliest > 0 ? `…${text.slice(start)}` : text, EXCERPT_LENGTH);
  return { passage, highlights: joined(matchesIn(passage, query).map(({ span }) => span)) };
}

function matchesIn(text: string, query: Query): { term: string; span: Span }[] {
  return [...text.matchAll(WORD)].flatMap(({ 0: word, index }) =>
    termsOf(word)
      .filter((term) => query.has(term))
      .map((term) => {
        // Without spaces, a "word" is a whole clause.
        const offset = UNSPACED.test(word) ? word.toLowerCase().indexOf(term) : -1;
        const start = index + Math.max(0, offset);
        return { term, span: [start, start + (offset < 0 ? word : term).length] satisfies Span };
      }),
  );
}

function joined(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
    const last = result.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else result.push([start, end]);
  }
  return result;
}
