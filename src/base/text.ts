export const CUT_MARK = '…';

/** At most `limit` characters, the last of them a mark where something was cut. */
export function shorten(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '') + CUT_MARK;
}

// Controls move the cursor and set the title; the others reorder the text around them.
const CONTROLS = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;
// eslint-disable-next-line no-control-regex
const COLOUR_CODES = /\x1b\[[0-9;?]{0,40}[A-Za-z]/g;

/** Text from a session, made safe to send to a terminal. Line breaks and tabs stay. */
export function printable(text: string): string {
  return text.replace(COLOUR_CODES, '').replace(CONTROLS, '');
}

/** Most texts are plain ASCII with single spaces. */
const NEEDS_CLEANING = /[^ -~]| {2}/;

/** Printable text on one line. A lone carriage return parts words, as any line break does. */
export function oneLine(text: string, limit = Infinity): string {
  if (!NEEDS_CLEANING.test(text)) return shorten(text.trim(), limit);
  const spaced = printable(text.replace(/[\r\v\f\x85]/g, ' '));
  return shorten(spaced.replace(/\s+/g, ' ').trim(), limit);
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

/** Like `shorten`, but ends after a whole word when one ends nearby. */
export function shortenAtWord(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const space = text.lastIndexOf(' ', limit - 1);
  if (space < limit * 0.7) return shorten(text, limit);
  return `${text.slice(0, space).replace(/[,;:]$/, '')}…`;
}

/** "a", "a and b", "a, b and c", or beyond the limit "a, b and 4 more". */
export function listed(items: readonly string[], limit: number, total = items.length): string {
  const parts = items.slice(0, limit);
  if (total > parts.length) parts.push(`${total - parts.length} more`);
  const last = parts.pop() ?? '';
  return parts.length === 0 ? last : `${parts.join(', ')} and ${last}`;
}

/** Orders by code unit, so that every machine derives the same summary whatever its locale. */
export function compareText(a: string, b: string): number {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}

/** "a, b or c". */
export function alternatives(items: readonly string[]): string {
  return [items.slice(0, -1).join(', '), items.at(-1)].filter(Boolean).join(' or ');
}

/** The start of a session's or a commit's id, which is enough to name it. */
export function abbreviated(id: string): string {
  return id.slice(0, 8);
}

/** A long list of words is easier to read with spaces than with quotes. */
export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.split(/\s+/).filter(Boolean));
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}
