import { matchesPath } from '../../model/memory/path-pattern.js';
import { signatureOf } from '../../model/memory/signature.js';
import { termsOf } from '../../model/terms.js';
import type { RecallTable } from './table.js';

/** A note that fits the moment, and why. */
export interface Match {
  note: number;
  score: number;
  why: string;
}

/** The start of a long prompt says what is wanted; the rest is mostly pasted. */
const PROMPT_CHARACTERS = 4000;
/** In a prompt of up to so many terms, one telling term is enough. */
const SHORT_PROMPT_TERMS = 8;
const ENOUGH_EVIDENCE = 0.7;
/** How much more it takes each time that the prompt's length doubles. */
const EVIDENCE_PER_DOUBLING = 0.5;
const SHARE_OF_BEST = 0.5;
export const NOTES_PER_PROMPT = 5;
const OUTPUT_LINES_AT_EACH_END = 100;

/** Best first. Empty when nothing shares more with the prompt than chance would. */
export function matchesForPrompt(table: RecallTable, prompt: string): Match[] {
  const terms = new Set(termsOf(prompt.slice(0, PROMPT_CHARACTERS)));
  const found = new Map<number, { score: number; terms: string[] }>();
  for (const term of terms) {
    for (const [note, weight] of table.get(`term ${term}`) ?? []) {
      const match = found.get(note) ?? { score: 0, terms: [] };
      match.score += weight;
      match.terms.push(term);
      found.set(note, match);
    }
  }
  const doublings = Math.log2(Math.max(1, terms.size / SHORT_PROMPT_TERMS));
  const enough = ENOUGH_EVIDENCE + EVIDENCE_PER_DOUBLING * doublings;
  const ranked = [...found]
    .filter(([, { score }]) => score >= enough)
    .sort(([a, first], [b, second]) => second.score - first.score || a - b);
  const best = ranked[0]?.[1].score ?? 0;
  return ranked
    .filter(([, { score }]) => score >= best * SHARE_OF_BEST)
    .map(([note, { score, terms }]) => ({ note, score, why: `shares ${terms.join(', ')}` }));
}

export function matchesForPath(table: RecallTable, path: string): Match[] {
  const names = new Set(['', ...path.split('/')]);
  return [...names]
    .flatMap((name) => table.get(`path ${name}`) ?? [])
    .filter(([, pattern]) => matchesPath(pattern, path))
    .sort(([a], [b]) => a - b)
    .map(([note, pattern]) => ({ note, score: 1, why: `applies to ${pattern}` }));
}

export function matchesForOutput(table: RecallTable, output: string): Match[] {
  const lines = output.split('\n');
  const ends = [
    ...lines.slice(0, OUTPUT_LINES_AT_EACH_END),
    ...lines.slice(-OUTPUT_LINES_AT_EACH_END),
  ];
  return [...new Set(ends)].flatMap((line) => {
    const signature = signatureOf(line);
    const notes = signature === undefined ? [] : (table.get(`error ${signature}`) ?? []);
    return notes.map((note) => ({ note, score: 1, why: 'is the fix for this error' }));
  });
}

export function standingRules(table: RecallTable): Match[] {
  return (table.get('standing') ?? []).map((note) => ({
    note,
    score: 1,
    why: 'is a standing rule',
  }));
}
