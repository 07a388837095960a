// eslint-disable-next-line no-control-regex -- these are what it removes
const TERMINAL_ESCAPE = /\u001b\[[0-9;?]*[ -/]*[@-~]/g;
const SPACE_OR_CONTROL = /[\s\p{Cc}\p{Bidi_Control}]+/gu;

/** Text that is safe to print on one line. */
export function oneLine(text: string): string {
  return text.replace(TERMINAL_ESCAPE, '').replace(SPACE_OR_CONTROL, ' ').trim();
}

/** At most `limit` UTF-16 units, never ending in half a character. */
export function shorten(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** Like `shorten`, but ends after a whole word when one ends nearby. */
export function shortenAtWord(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const space = text.lastIndexOf(' ', limit - 1);
  if (space < limit * 0.7) return shorten(text, limit);
  return `${text.slice(0, space).replace(/[,;:]$/, '')}…`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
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
