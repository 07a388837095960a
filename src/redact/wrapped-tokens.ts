import { LINE_LEAD, matchAt, matchesOf } from './rule.js';
import type { Finder, SecretSpan } from './spans.js';
import { isGenerated, isWordy } from './value-shapes.js';

// Terminals, mail and formatters break a token over lines, or into strings that are joined. The
// text is read again without those joints.

/** Most lines of code end in punctuation, and need no closer look. */
const OPEN_LINE_END = String.raw`\n(?<![\n,;:(){}[\]>]\n)`;
const NEXT_LINE = String.raw`${OPEN_LINE_END}${LINE_LEAD}(?:[│┃║|>#*] {1,40}|// )?(?:[+.] )?["'\x60]?`;
const NEXT_STRING = String.raw`["'] ?[+.]? ?["']`;
const CONTINUATION = new RegExp(
  String.raw`(?:${NEXT_LINE}|${NEXT_STRING})(?=(\.?\w[\w+/.~%-]{3,2000}={0,2})(?:[\s"'\x60,;)&\\]|$))`,
  'g',
);
const END_OF_PIECE = new RegExp(
  String.raw`(?<=([\w+/.~%=-]{1,24})((?:["'\x60](?: ?[+.])?)?[ \t]{0,200}[\\│┃║|]?\r?))`,
  'y',
);
const ENDS_A_WORD = /--$|^[-+]$|^[A-Z]?[a-z]+(?:64|\.)?$|^\+[A-Z]+$/;
const SHORTEST_WHOLE = 20;

/** What lies between two pieces. */
interface Joint {
  start: number;
  end: number;
}

const NAME_OR_NUMBER = /^(?:[a-z_./-]+|[A-Z_]+|[\d.-]+|[A-Za-z_]+=)$/;
const DIGITS_AMONG_LETTERS = /[a-z]\d+[A-Za-z].*[A-Z\d]|[A-Z]\d+[a-z]/;

function isPieceOfToken(piece: string): boolean {
  return !isWordy(piece) || DIGITS_AMONG_LETTERS.test(piece);
}

function jointsOf(text: string): Joint[] {
  const joints: Joint[] = [];
  for (const { 0: opening, 1: piece = '', index } of matchesOf(CONTINUATION, text)) {
    if (NAME_OR_NUMBER.test(piece)) continue;
    const [, before, closing = ''] = matchAt(END_OF_PIECE, text, index) ?? [];
    if (before === undefined || ENDS_A_WORD.test(before) || !isPieceOfToken(piece)) continue;
    const start = index - closing.length;
    if (start >= (joints.at(-1)?.end ?? 0)) joints.push({ start, end: index + opening.length });
  }
  return joints;
}

export function findWrapped(text: string, find: Finder): SecretSpan[] {
  const joints = jointsOf(text);
  if (joints.length === 0) return [];

  /** The stretches between joints, each with its offset in the joined text. */
  const stretches: (Joint & { offset: number })[] = [];
  let joined = '';
  let start = 0;
  for (const joint of [...joints, { start: text.length, end: text.length }]) {
    stretches.push({ start, end: joint.start, offset: joined.length });
    joined += text.slice(start, joint.start);
    start = joint.end;
  }

  const findings: SecretSpan[] = [];
  let first = 0;
  for (const whole of find(joined).sort((a, b) => a.start - b.start)) {
    while ((stretches[first + 1]?.offset ?? Infinity) <= whole.start) first++;
    const isWrapped = (stretches[first + 1]?.offset ?? Infinity) < whole.end;
    const token = joined.slice(whole.start, whole.end);
    if (!isWrapped || whole.kind === 'private-key') continue;
    if (token.length < SHORTEST_WHOLE || !isGenerated(token)) continue;
    for (let index = first; ; index++) {
      const stretch = stretches[index];
      if (!stretch || stretch.offset >= whole.end) break;
      const shift = stretch.start - stretch.offset;
      findings.push({
        start: Math.max(stretch.start, whole.start + shift),
        end: Math.min(stretch.end, whole.end + shift),
        kind: whole.kind,
      });
    }
  }
  return findings;
}
