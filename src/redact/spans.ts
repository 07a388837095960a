const KINDS = [
  'private-key',
  'jwt',
  'signature',
  'token',
  'password',
  'cookie',
  'secret',
  'term',
  'pattern',
] as const;

export type Kind = (typeof KINDS)[number];

/** A stretch of text to hide. It may overlap others and cross lines. */
export interface SecretSpan {
  start: number;
  end: number;
  kind: Kind;
}

export type Finder = (text: string) => SecretSpan[];

const MARKER = new RegExp(String.raw`\[REDACTED:(?:${KINDS.join('|')})\]`, 'g');

/** Stands in for each character of an earlier marker while the finders look at the text. */
const MASK = '\0';

/** Blanks earlier markers and keeps every offset, so that no finder matches inside one. */
export function maskMarkers(text: string): string {
  if (!text.includes('[REDACTED:')) return text;
  return text.replace(MARKER, (marker) => MASK.repeat(marker.length));
}

function byPrecedence(a: SecretSpan, b: SecretSpan): number {
  return a.start - b.start || b.end - a.end || KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind);
}

/** Joins overlapping findings. The earliest, then the longest, then KINDS' order gives the kind. */
function merge(findings: readonly SecretSpan[]): SecretSpan[] {
  const merged: SecretSpan[] = [];
  for (const finding of findings.toSorted(byPrecedence)) {
    const last = merged.at(-1);
    if (last && finding.start < last.end) last.end = Math.max(last.end, finding.end);
    else merged.push({ ...finding });
  }
  return merged;
}

const STARTS_WITH_DIFF_MARKER = /^[-+ ]/;
const PART_OF_A_LINE = /[^\0\r\n]+/g;

/** Replaces findings line by line: line breaks, diff markers and earlier markers stay. */
export function replaceSpans(text: string, masked: string, findings: SecretSpan[]): string {
  let result = '';
  let copied = 0;
  for (const { start, end, kind } of merge(findings)) {
    for (const part of masked.slice(start, end).matchAll(PART_OF_A_LINE)) {
      let from = start + part.index;
      const to = from + part[0].length;
      const startsLine = from === 0 || text[from - 1] === '\n';
      if (startsLine && STARTS_WITH_DIFF_MARKER.test(part[0])) from += 1;
      if (text.slice(from, to).trim() === '') continue;
      result += `${text.slice(copied, from)}[REDACTED:${kind}]`;
      copied = to;
    }
  }
  return result + text.slice(copied);
}
