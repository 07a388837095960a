/** Finds the notes that share telling words with a prompt. */
import { termsOf } from '../../base/terms.js';
import { byScore, type Match } from './select.js';
import type { Note, RecallTable } from './table.js';

/** From 0 to 1: how much a term still says, given how often this team's prompts have it. */
export type Unusualness = (term: string) => number;

/** The start of a long prompt says what is wanted; the rest is mostly pasted. */
export const PROMPT_CHARACTERS = 4000;
/** In a prompt of up to so many terms, one telling term is enough. */
const SHORT_PROMPT_TERMS = 6;
const ENOUGH_EVIDENCE = 0.7;
/** How much more it takes each time that the prompt's length doubles. */
const EVIDENCE_PER_DOUBLING = 0.7;
const PHRASE_FACTOR = 1.5;
/** What is left of a longer prompt's evidence for a note that awaits its action. */
const SHARE_BEFORE_ACTION = 0.5;
const CANDIDATES = 20;
const SHARE_OF_BEST = 0.6;

export interface WordEvidence {
  candidates: Match[];
  /** A lower score may be chance. */
  enough: number;
  /** How often the prompt's length doubles that of a short one. */
  doublings: number;
}

export function wordEvidence(
  table: RecallTable,
  prompt: string,
  unusualness: Unusualness,
): WordEvidence {
  const inOrder = termsOf(prompt.slice(0, PROMPT_CHARACTERS));
  const terms = new Set(inOrder);
  const phrases = phrasesOf(inOrder);
  const doublings = Math.log2(Math.max(1, terms.size / SHORT_PROMPT_TERMS));

  const sharing = notesSharing(table, terms, unusualness);
  const contends = ((sharing[0]?.score ?? 0) * SHARE_OF_BEST) / PHRASE_FACTOR;
  const candidates = sharing.flatMap((match): Match | [] => {
    const note = table.note(match.note);
    if (!note) return [];
    const share = note.awaitsAction && doublings > 0 ? SHARE_BEFORE_ACTION : 1;
    const sharesPhrase =
      match.score >= contends &&
      [...phrasesOf(termsOf(wordsOf(note)))].some((each) => phrases.has(each));
    return { ...match, score: match.score * share * (sharesPhrase ? PHRASE_FACTOR : 1) };
  });
  return { candidates, enough: ENOUGH_EVIDENCE + EVIDENCE_PER_DOUBLING * doublings, doublings };
}

/** Best first. Empty when nothing shares more with the prompt than chance would. */
export function matchesByWords({ candidates, enough }: WordEvidence): Match[] {
  const best = Math.max(...candidates.map(({ score }) => score));
  return candidates
    .filter(({ score }) => score >= Math.max(enough, best * SHARE_OF_BEST))
    .sort(byScore);
}

/** What a prompt is compared with. */
export function wordsOf({ text, when }: Pick<Note, 'text' | 'when'>): string {
  return (when ? `${when}\n${text}` : text).slice(0, PROMPT_CHARACTERS);
}

/** The best few. Thousands may share some term, so nothing is built for the others. */
function notesSharing(table: RecallTable, terms: ReadonlySet<string>, unusualness: Unusualness) {
  const postings = [...terms].map((term) => ({ term, ...table.get(`term ${term}`) }));
  const scores = new Float64Array(table.about.notes);
  for (const { term, notes = [], weights = [], tagged } of postings) {
    // Whoever tagged a note has said that the word should bring it, however usual that is.
    const [exempt, factor] = [new Set(tagged), unusualness(term)];
    notes.forEach((note, at) => {
      scores[note] = (scores[note] ?? 0) + (weights[at] ?? 0) * (exempt.has(note) ? 1 : factor);
    });
  }
  const least = scores.toSorted().at(-CANDIDATES) ?? 0;
  const best: Omit<Match, 'why'>[] = [];
  scores.forEach((score, note) => {
    if (score > 0 && score >= least) best.push({ note, score });
  });
  return best
    .sort(byScore)
    .slice(0, CANDIDATES)
    .map(({ note, score }): Match => {
      const shared = postings.filter(({ notes }) => notes?.includes(note));
      return { note, score, why: `shares ${shared.map(({ term }) => term).join(', ')}` };
    });
}

/**
 * Each term with the next. "Feature flag" names a subject, where neither word does. In a script
 * without spaces, two pairs of characters in a row are only one word.
 */
function phrasesOf(terms: readonly string[]): Set<string> {
  const phrases = terms.slice(1).map((term, position) => `${terms[position] ?? ''} ${term}`);
  return new Set(phrases.filter((phrase) => !/([\u0e00-\uffff]) \1/.test(phrase)));
}
