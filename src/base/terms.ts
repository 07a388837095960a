/** Turns text into the terms that search and recall match on. */
import { stemmer } from 'stemmer';

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー`;
const ASCII_WORD = /[A-Za-z0-9_]+/g;
const HUMP = /[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+/g;
/** Longer ones are hashes and encoded data. */
const LONGEST_TERM = 64;

const STOP_WORDS = new Set(
  `a about after again all also am an and any are as at be because been before being but by can
   could did didn do does doesn don for from had has have he her here him his how i if in into is
   isn it its just let lets like ll me might more most must my no not now of off ok okay on once
   only or other our out over please re s she should so some such t than that the their them then
   there these they this those to too up us ve very was we were what when where which while who why
   will with would yes you your always never`.split(/\s+/),
);

/**
 * In order, with repeats: lower case, unaccented and stemmed. An identifier gives its parts and
 * then itself, so `parseURL`, `parse_url` and "parse the URL" all meet. Scripts that are written
 * without spaces give each pair of characters.
 */
export function termsOf(text: string, { stopWords = false } = {}): string[] {
  const terms: string[] = [];
  for (const word of wordsOf(text)) {
    if (word.length > LONGEST_TERM) continue;
    if (!isAscii(word)) {
      terms.push(word.toLowerCase());
      continue;
    }
    const parts = (word.match(HUMP) ?? []).map((part) => part.toLowerCase());
    if (parts.length > 1) parts.push(parts.join(''));
    for (const part of parts) if (stopWords || !STOP_WORDS.has(part)) terms.push(stemmer(part));
  }
  return terms;
}

/** The share of their terms that two texts have in common. */
export function overlap(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  for (const term of a) if (b.has(term)) shared++;
  return shared === 0 ? 0 : shared / (a.size + b.size - shared);
}

function isAscii(text: string): boolean {
  return !/[\u0080-\uffff]/.test(text);
}

function wordsOf(text: string): string[] {
  // Patterns with Unicode classes take milliseconds to compile, which a hook feels.
  if (isAscii(text)) return text.match(ASCII_WORD) ?? [];
  const folded = text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .replaceAll('ß', 'ss')
    .normalize('NFC');
  const runs = new RegExp(`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}_])+`, 'gu');
  return [...folded.matchAll(runs)].flatMap(([word, unspaced]) =>
    unspaced ? pairsOf(word) : word,
  );
}

function pairsOf(run: string): string[] {
  const characters = Array.from(run);
  if (characters.length === 1) return characters;
  return characters
    .slice(1)
    .map((character, position) => `${characters[position] ?? ''}${character}`);
}
