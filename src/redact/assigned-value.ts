import { matchAt } from './rule.js';

export interface Value {
  start: number;
  text: string;
  quoted: boolean;
}

const OPENING_QUOTE = /(?:[bru@]|N)?("""|'''|\\{0,7}["'`])/y;
// A quote that closes the string holding the name, as in `"password: " + value`.
const AFTER_A_STRING = /\s|[,;)\]}](?:[\s"',;).\]}]|$)|[+,.] ?[\w$.]{1,60} ?[+,).]|$/y;
// Ends at a space, an escape, or a quote that closes a string around the whole assignment.
const BARE = /(?:[^\s\0"'`\\<;&,]|\\(?![nrt"'\\]|u001b)|["'<](?=\w)|[;&,](?![\w .-]{1,40}[=:]))*/y;
const CLOSING_PUNCTUATION = new Set(',;&)]}');

function closingQuote(text: string, start: number, quote: string): number | undefined {
  for (let index = start; index < text.length && text[index] !== '\n'; index++) {
    if (text.startsWith(quote, index)) return index;
    if (text[index] === '\\') index++;
  }
  return undefined;
}

function readBare(text: string, start: number): Value {
  let end = start + (matchAt(BARE, text, start)?.[0].length ?? 0);
  // The end of a Python signature: `password=None):`.
  if (end - start >= 2 && text.endsWith('):', end)) end--;
  while (end > start && CLOSING_PUNCTUATION.has(text.charAt(end - 1))) end--;
  return { start, text: text.slice(start, end), quoted: false };
}

export function startsWithQuote(text: string, at: number): boolean {
  return matchAt(OPENING_QUOTE, text, at) !== null;
}

/** Reads the quoted string or the bare word that starts at an offset. */
export function readValue(text: string, at: number): Value | undefined {
  const opening = matchAt(OPENING_QUOTE, text, at);
  if (!opening) return readBare(text, at);
  const start = at + opening[0].length;
  if (matchAt(AFTER_A_STRING, text, start)) return undefined;
  const end = closingQuote(text, start, opening[1] ?? '');
  // An excerpt may be cut before the closing quote.
  if (end === undefined) return readBare(text, start);
  return { start, text: text.slice(start, end), quoted: true };
}
