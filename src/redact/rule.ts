import type { SecretSpan, Kind } from './spans.js';

/**
 * A rule runs only where one of its triggers stands. To keep the whole scan linear, it either
 * reads a bounded stretch of text or returns the offset up to which it need not run again.
 */
export interface Rule {
  /** At least three ASCII characters each, matched in any case. */
  triggers: readonly string[];
  apply(text: string, at: number, findings: SecretSpan[]): number;
}

export interface PatternRule {
  kind: Kind;
  triggers: readonly string[];
  /** Matched at the trigger. The secret is the first group, which ends the match, or all of it. */
  pattern: string;
  ignoreCase?: boolean;
  accept?: (secret: string) => boolean;
}

/** The start of a word, also behind an escape, a percent code or a spelled-out colour code. */
export const WORD_START = String.raw`(?<=^|[^A-Za-z0-9]|\\[nrt]|\\u00\w\w|\\x\w\w|%[0-9A-Fa-f]{2}|\[[\d;]{0,20}[mK])`;

const LOG_LABEL = String.raw`\d{4}-[\d:.TZ-]{14,26} |remote: |[\w.-]{1,40} {1,20}\| `;
/** What stands before a line's content: a patch's sign, a log's label, a line number, an indent. */
export const LINE_LEAD = String.raw`[-+]?(?:${LOG_LABEL})?[ \t]{0,80}(?:\d{1,6}[→\t][ \t]{0,80})?(?![ \t])`;

/** A quote, also within strings that escape it. */
export const QUOTE = String.raw`\\{0,7}["'\x60]`;
/** A line break, also as a string spells it. */
export const LINE_BREAK = String.raw`(?:\r?\n|(?:\\r)?\\n)`;

/** Where the line that holds an offset starts, looking back no further than `reach`. */
export function lineStartOf(text: string, at: number, reach: number): number {
  const from = Math.max(0, at - reach);
  return from + text.slice(from, at).lastIndexOf('\n') + 1;
}

export function matchAt(sticky: RegExp, text: string, at: number): RegExpExecArray | null {
  sticky.lastIndex = at;
  return sticky.exec(text);
}

/** As `matchAll`, which copies its pattern on every call. That costs more than a short text's scan. */
export function matchesOf(global: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  for (let match = matchAt(global, text, 0); match; match = global.exec(text)) matches.push(match);
  return matches;
}

const QUOTED = /^(\\?["'])(.*)\1$/;

export function patternRule({ kind, triggers, pattern, ignoreCase, accept }: PatternRule): Rule {
  let sticky: RegExp | undefined;
  return {
    triggers,
    apply(text, at, findings) {
      sticky ??= new RegExp(pattern, ignoreCase ? 'iy' : 'y');
      const match = matchAt(sticky, text, at);
      if (!match) return at;
      const captured = match[1] ?? match[0];
      const [, quote = '', secret = captured] = QUOTED.exec(captured) ?? [];
      const end = at + match[0].length - quote.length;
      if (!accept || accept(secret)) findings.push({ start: end - secret.length, end, kind });
      return end;
    },
  };
}
