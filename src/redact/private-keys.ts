import { matchAt, patternRule, WORD_START, type Rule } from './rule.js';
import type { SecretSpan } from './spans.js';
import { isRandomMixedCase, isWordy } from './value-shapes.js';

// Only a key's base64 is replaced, a line at a time. What frames the lines (diff markers, quotes,
// line numbers, a literal \n) stays, and so does code that merely names a PEM header.

const LABEL = 'PRIVATE KEY';
const BEGIN = /(?<=BEGIN [A-Z\d ]{0,30})PRIVATE KEY(?: BLOCK)? ?-*|Private-Lines: \d+/y;
const END = /(?<=(-{0,6} ?END [A-Z\d ]{0,30}))PRIVATE KEY/y;
const BODY_LINE = /(?<!\\)(?:[A-Za-z\d/]|(?<![\s"']|\\n)\+)(?:[A-Za-z\d+/]|\\\/){15,}={0,2}/g;
const FRAME = String.raw`(?:[\s"'\x60,+#>*-]|\\{1,4}[nr"]|(?<=\s)\d{1,6}[→\t:|]|// ){1,60}`;
const SHORT_LINE = String.raw`(?<!\\)[A-Za-z\d/][A-Za-z\d+/]{0,75}={0,2}`;
/** The short line that ends a body: before the footer, padded, or where the text was cut. */
const LAST_LINE = new RegExp(
  String.raw`${FRAME}?(${SHORT_LINE})(?=(?<==)(?!\w)|\s*$|\.{3}|…|${FRAME}(?:END |=\w|Private-MAC))`,
  'y',
);
const LINE_BEFORE_END = new RegExp(String.raw`${WORD_START}(${SHORT_LINE})${FRAME}$`);
const MAX_HEADERS = 240;
const MAX_GAP = 100;

function bodyLines(text: string, from: number, to: number): SecretSpan[] {
  return Array.from(text.slice(from, to).matchAll(BODY_LINE))
    .filter(([line]) => /[G-Z]/.test(line) && (line.length >= 64 || !isWordy(line)))
    .map((match) => ({
      start: from + match.index,
      end: from + match.index + match[0].length,
      kind: 'private-key',
    }));
}

function addLastLine(text: string, at: number, findings: SecretSpan[]): number {
  const match = matchAt(LAST_LINE, text, at);
  const line = match?.[1];
  if (!match || line === undefined || line === 'END' || /^[A-Z]?[a-z]+$/.test(line)) return at;
  const end = at + match[0].length;
  findings.push({ start: end - line.length, end, kind: 'private-key' });
  return end;
}

function followHeader(text: string, at: number, findings: SecretSpan[]): number {
  const header = matchAt(BEGIN, text, at);
  if (!header) return at;
  let end = at + header[0].length;
  const next = text.indexOf(header[0].slice(0, LABEL.length), end);
  let reach = end + MAX_HEADERS;
  for (const line of bodyLines(text, end, next === -1 ? text.length : next)) {
    if (line.start > reach) break;
    findings.push(line);
    end = line.end;
    reach = end + MAX_GAP;
  }
  return addLastLine(text, end, findings);
}

function precedeFooter(text: string, at: number, findings: SecretSpan[]): number {
  const opening = matchAt(END, text, at)?.[1];
  if (opening === undefined) return at;
  const footer = at - opening.length;
  const from = Math.max(0, text.lastIndexOf(LABEL, at - 1));
  let start = footer;
  for (const line of bodyLines(text, from, footer).reverse()) {
    if (line.end < start - MAX_GAP) break;
    findings.push(line);
    start = line.start;
  }
  const offset = Math.max(from, footer - MAX_GAP);
  const last = LINE_BEFORE_END.exec(text.slice(offset, footer));
  const line = last?.[1] ?? '';
  if (last && (start < footer || line.endsWith('='))) {
    const lineStart = offset + last.index;
    findings.push({ start: lineStart, end: lineStart + line.length, kind: 'private-key' });
  }
  return at;
}

const LINE_WIDTHS = [64, 70];
const BARE_LINE =
  /(?<=(?:^|\n|\\n)[-+]?[ \t]{0,40}(?:\d{1,6}[→\t:])?["']?)(?<!\\)[A-Za-z\d+/]{64,71}(?=["']?(?:\r?\n|\\[rn]|$))/y;
const PUBLIC_HEADER = /BEGIN (?![A-Z\d ]{0,30}PRIVATE)[A-Z\d ]{1,40}-----(?:[^-]|-(?!-))*$/;
const PUBLIC_BODY = /(?:[A-Za-z\d+/=\s\\]|-(?!-))*/y;

function bareLineIn(text: string, start: number, end: number): SecretSpan | undefined {
  for (const width of LINE_WIDTHS) {
    if (end - width < start) continue;
    const line = matchAt(BARE_LINE, text, end - width)?.[0];
    if (line && isRandomMixedCase(line)) return { start: end - width, end, kind: 'private-key' };
  }
  return undefined;
}

/**
 * A line of random base64 as wide as PEM writes it, as in a patch to the middle of a key. Only a
 * public header just before it clears it. Returns how far the text is dealt with.
 */
export function findBareKeyLines(
  text: string,
  start: number,
  end: number,
  findings: SecretSpan[],
): number {
  const line = bareLineIn(text, start, end);
  if (!line) return end;
  if (PUBLIC_HEADER.test(text.slice(Math.max(0, start - MAX_GAP), start))) {
    return end + (matchAt(PUBLIC_BODY, text, end)?.[0].length ?? 0);
  }
  findings.push(line);
  addLastLine(text, end, findings);
  return end;
}

function isEncodedPrivateKey(base64: string): boolean {
  return Buffer.from(base64.slice(0, 64), 'base64').includes(LABEL);
}

export const PRIVATE_KEY_RULES: Rule[] = [
  { triggers: [LABEL, 'Private-Lines: '], apply: followHeader },
  { triggers: [LABEL], apply: precedeFooter },
  patternRule({
    // A whole PEM file in base64, as Kubernetes keeps it.
    kind: 'private-key',
    triggers: ['LS0tLS1CRUdJTi'],
    pattern: String.raw`LS0tLS1CRUdJTi[A-Za-z\d+/]{30,}={0,2}`,
    accept: isEncodedPrivateKey,
  }),
  patternRule({
    // The private parts of a JSON Web Key.
    kind: 'private-key',
    triggers: ['"d"', '"p"', '"q"', '"k"', '"dp"', '"dq"', '"qi"'],
    pattern: String.raw`"\w{1,2}": ?"([\w-]{40,})(?=")`,
    accept: isRandomMixedCase,
  }),
  patternRule({
    // How PKCS#1, PKCS#8, SEC 1 and OpenSSH keys begin when their header is gone.
    kind: 'private-key',
    triggers: ['MII', 'MIG', 'MC4CAQAw', 'MHcCAQEE', 'b3BlbnNzaC1rZXk'],
    pattern: String.raw`(?:MII[\w+/]{2}[AQgw]IBA[AD]|MIG\wAgE[AB]|MC4CAQAw|MHcCAQEE|b3BlbnNzaC1rZXk)[A-Za-z\d+/]{30,}={0,2}`,
  }),
];
