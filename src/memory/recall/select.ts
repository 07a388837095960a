import { signatureOf } from '../../analysis/loops/signature.js';
import { matchesPath } from '../../base/glob/path-pattern.js';
import { termsOf } from '../../base/terms.js';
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
const PHRASE_FACTOR = 1.5;
const CANDIDATES = 20;
const SHARE_OF_BEST = 0.6;
export const NOTES_PER_PROMPT = 5;
const OUTPUT_LINES_AT_EACH_END = 100;

/** Best first. Empty when nothing shares more with the prompt than chance would. */
export function matchesForPrompt(table: RecallTable, prompt: string): Match[] {
  const inOrder = termsOf(prompt.slice(0, PROMPT_CHARACTERS));
  const terms = new Set(inOrder);
  const phrases = phrasesOf(inOrder);
  const doublings = Math.log2(Math.max(1, terms.size / SHORT_PROMPT_TERMS));
  const enough = ENOUGH_EVIDENCE + EVIDENCE_PER_DOUBLING * doublings;

  const candidates = notesSharing(table, terms).flatMap(({ note, score, why }): Match | [] => {
    const text = table.note(note)?.text;
    if (text === undefined) return [];
    const own = phrasesOf(termsOf(text.slice(0, PROMPT_CHARACTERS)));
    const sharesPhrase = [...own].some((phrase) => phrases.has(phrase));
    return { note, score: sharesPhrase ? score * PHRASE_FACTOR : score, why };
  });
  const best = Math.max(...candidates.map(({ score }) => score));
  return candidates
    .filter(({ score }) => score >= Math.max(enough, best * SHARE_OF_BEST))
    .sort(byScore);
}

/** The best few. Thousands may share some term, so nothing is built for the others. */
function notesSharing(table: RecallTable, terms: ReadonlySet<string>): Match[] {
  const postings = [...terms].map((term) => ({ term, ...table.get(`term ${term}`) }));
  const scores = new Float64Array(table.about.notes);
  for (const { notes = [], weights = [] } of postings) {
    notes.forEach((note, at) => (scores[note] = (scores[note] ?? 0) + (weights[at] ?? 0)));
  }
  const least = scores.toSorted().at(-CANDIDATES) ?? 0;
  const best: Omit<Match, 'why'>[] = [];
  scores.forEach((score, note) => {
    if (score > 0 && score >= least) best.push({ note, score });
  });
  return best
    .sort(byScore)
    .slice(0, CANDIDATES)
    .map(({ note, score }) => {
      const shared = postings.filter(({ notes }) => notes?.includes(note));
      return { note, score, why: `shares ${shared.map(({ term }) => term).join(', ')}` };
    });
}

/** Each term with the next. "Feature flag" names a subject, where neither word does. */
function phrasesOf(terms: readonly string[]): Set<string> {
  return new Set(terms.slice(1).map((term, position) => `${terms[position] ?? ''} ${term}`));
}

function byScore(a: Omit<Match, 'why'>, b: Omit<Match, 'why'>): number {
  return b.score - a.score || a.note - b.note;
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
