const CUT_MARK = '…';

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

export function oneLine(text: string, limit = Infinity): string {
  return shorten(printable(text).replace(/\s+/g, ' ').trim(), limit);
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}
