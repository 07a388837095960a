import { literalFinder } from './literals.js';
import type { Finder } from './spans.js';

/** What lower case alone does not fold, or not to the same length. */
const UNUSUAL = /\s{2,}|[^\S ]|[^\0-\x7f]/gu;

function foldUnusual(part: string): string {
  return part.trim() === '' ? ' ' : part.normalize('NFD').toUpperCase().toLowerCase();
}

/** One letter case, one normal form, and one space for any run of white space. */
function fold(text: string): string {
  return text.replace(UNUSUAL, foldUnusual).toLowerCase();
}

/** For each offset in the folded text, the one in the text. It is -1 within a character. */
function originalOffsets(text: string): number[] {
  const offsets: number[] = [];
  let next = 0;
  for (const { 0: part, index } of text.matchAll(UNUSUAL)) {
    while (next <= index) offsets.push(next++);
    for (let rest = foldUnusual(part).length - 1; rest > 0; rest--) offsets.push(-1);
    next = index + part.length;
  }
  while (next <= text.length) offsets.push(next++);
  return offsets;
}

export function foldTerms(terms: readonly string[]): Set<string> {
  return new Set(terms.map((term) => fold(term.trim().normalize('NFC'))).filter(Boolean));
}

export function termFinders(terms: readonly string[]): Finder[] {
  const folded = foldTerms(terms);
  return folded.size > 0 ? [inFoldedText(literalFinder('term', folded))] : [];
}

/** `find` looks for folded terms. */
export function inFoldedText(find: Finder): Finder {
  return (text) => {
    const findings = find(fold(text));
    if (findings.length === 0) return findings;
    const offsets = originalOffsets(text);
    return findings
      .map(({ start, end, kind }) => ({
        start: offsets[start] ?? -1,
        end: offsets[end] ?? -1,
        kind,
      }))
      .filter(({ start, end }) => start >= 0 && end >= 0);
  };
}
