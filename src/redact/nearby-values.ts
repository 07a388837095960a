import { expectedAfter, MENTION_TRIGGERS, type Expected } from './mentions.js';
import { LINE_BREAK, LINE_LEAD, matchAt, matchesOf, type Rule } from './rule.js';
import type { Kind, SecretSpan } from './spans.js';
import {
  isOtherwiseLabelled,
  looksIssued,
  looksLikePassword,
  looksRandom,
  standsOut,
} from './stand-out.js';
import { isLiteral } from './value-shapes.js';

// No list of syntaxes is complete. So whatever follows the mention of a secret, in the same
// sentence or on the line that it leads to, is hidden if it looks like one.

// Latin and Cyrillic. Unicode's class of letters takes milliseconds to compile.
const LETTER = String.raw`a-z\xc0-\u04ff`;
const MENTION = new RegExp(
  String.raw`(?<=([\w-]{0,60}))((?:log|sign) in\b|[ ${LETTER}][${LETTER}\d_-]{1,60})`,
  'iy',
);
const REACH = 120;
const WORD = /(?:[^\s"'`,;:=|<>()[\]{}\\│║，：\0]|:(?=\/\/))+(?:={1,2}(?![\w"'$=]))?/g;
const REST_OF_SENTENCE = new RegExp(
  String.raw`(?:(?![.?!] [A-Z]|\\n|&&)[^\n\0]){0,${REACH}}[^\s"'\0\\]{0,400}`,
  'y',
);
/** A secret has a digit or is long, which few lines offer. */
const HAS_CANDIDATE = /[a-z][-_!@#$%^&*]?\d|\d[a-z]|[a-z]{16}/i;

function fits(word: string, expected: Expected, distance: number): boolean {
  if (word.length < 8 || !isLiteral(word)) return false;
  if (expected === 'random') return word.length >= 20 && looksRandom(word);
  if (looksRandom(word) || (distance <= 40 && looksIssued(word))) return true;
  return expected === 'password' && looksLikePassword(word);
}

interface Search {
  text: string;
  expected: Expected;
  kind: Kind;
  findings: SecretSpan[];
}

const TRACES_A_FAULT =
  /(?<=\b(?:bug|regress|broke|introduc|bisect).{0,60} (?:in|with|by|since|at) \x60?)[a-f\d]{40}\b/y;

/** An id or a digest by its label, or the commit that a sentence blames. */
function isSomethingElse(text: string, at: number): boolean {
  return isOtherwiseLabelled(text, at) || matchAt(TRACES_A_FAULT, text, at) !== null;
}

function searchSentence({ text, expected, kind, findings }: Search, at: number, rest: string) {
  for (const { 0: framed, index } of matchesOf(WORD, rest)) {
    if (framed.length < 8) continue;
    const opening = /^(?:\*+|-(?!-))?/.exec(framed)?.[0].length ?? 0;
    const word = framed.slice(opening).replace(/\*{0,2}[.?]?$/, '');
    const start = at + index + opening;
    const end = start + word.length;
    // An index of 0 is the rest of a path or an address that holds the mention.
    if (index === 0 || /[(=]/.test(text.charAt(end)) || !fits(word, expected, index)) continue;
    if (!isSomethingElse(text, start)) findings.push({ start, end, kind });
  }
}

const LEADS_ON = /(?:[:=({,>[|\\]|"""|'''|[|>]-|\bis|\bare|\bbelow\.?|^["'*`\]]*)[*\s]*$/;
const NEW_LINE = String.raw`${LINE_BREAK}${LINE_LEAD}`;
const FILLER_LINE = String.raw`${NEW_LINE}(?:\x60{3}\w{0,12}|[-=─]{3,200})?(?=\r?\n|\\[rn])`;
const LONE_VALUE = new RegExp(
  String.raw`(?:${FILLER_LINE}){0,3}${NEW_LINE}(?:[-*>] |\d{1,2}[.)] |\d{1,3}\) |<\w{1,20}>|[\w-]{1,40}(?::| {1,20}=) )?(?:\\?["'\x60])?([^\s"'\x60<\\\0]{6,2000}?)(?=(?:\\?["'\x60])?(?:</\w{1,20}>)?[,;)]{0,2}[ \t]{0,40}(?:$|[\r\n]|\\[rn]))`,
  'y',
);
const MAX_LISTED = 30;

/** Values that have the following lines to themselves. */
function searchBelow({ text, expected, kind, findings }: Search, at: number, isNext: boolean) {
  let end = at;
  for (let count = 0; count < MAX_LISTED; count++) {
    const line = matchAt(LONE_VALUE, text, end);
    const word = line?.[1];
    if (!line || word === undefined || word.endsWith(':')) return;
    const isAlone = !/[:=] /.test(line[0]);
    const isPlainPassword =
      isNext && isAlone && count === 0 && expected === 'password' && isChosen(word);
    if (!isPlainPassword && !fits(word, expected, 0)) return;
    end += line[0].length;
    if (isOtherwiseLabelled(text, end - word.length)) return;
    findings.push({ start: end - word.length, end, kind });
    end += matchAt(/[^\r\n\\]{0,80}/y, text, end)?.[0].length ?? 0;
  }
}

/** A numbered name, such as `password2` or `db-0`, is not. */
function isChosen(word: string): boolean {
  return (
    standsOut(word) && isLiteral(word) && !/^[\w.$/-]*[-_.]\w*$|^[A-Za-z]+\d$|^\d+$/.test(word)
  );
}

function findNearby(text: string, at: number, findings: SecretSpan[]): number {
  const [, before = '', after = ''] = matchAt(MENTION, text, at) ?? [];
  const end = at + after.length;
  const rest = matchAt(REST_OF_SENTENCE, text, end)?.[0] ?? '';
  const leadsOn = /[\n\\]/.test(text.charAt(end + rest.length)) && LEADS_ON.test(rest);
  const hasCandidate = HAS_CANDIDATE.test(rest);
  if (!hasCandidate && !(leadsOn && matchAt(LONE_VALUE, text, end + rest.length))) return end;

  const name = after.startsWith(' ') ? after.slice(1) : before + after;
  const expected = expectedAfter(name, text, end - name.length);
  if (!expected) return end;
  const search = { text, expected, kind: kindAfter(name, expected), findings };
  if (hasCandidate) searchSentence(search, end, rest);
  if (leadsOn) searchBelow(search, end + rest.length, /^\W*:\W*$/.test(rest));
  return end;
}

function kindAfter(name: string, expected: Expected): Kind {
  if (/token/i.test(name)) return 'token';
  return expected === 'password' && !/secret/i.test(name) ? 'password' : 'secret';
}

const NAMED_AFTERWARDS =
  /(?<=([^\s"'`*]{8,200})(["'`*]{0,2} (?:is|as) (?:the|my|your|its|our) (?:\w{1,20} ){0,2}|", \w{1,30}: "[\w-]{0,40}|["'][,;)]{0,2} {1,9}(?:#|\/\/) (?:\w{1,20} )?))(?:(pass)|token|secret|key)/iy;

/** "Use … as the password." */
function findBeforeMention(text: string, at: number, findings: SecretSpan[]): number {
  const [, word, link = '', isPassword] = matchAt(NAMED_AFTERWARDS, text, at) ?? [];
  if (word !== undefined && fits(word, isPassword ? 'password' : 'token', 0)) {
    const end = at - link.length;
    findings.push({ start: end - word.length, end, kind: isPassword ? 'password' : 'secret' });
  }
  return at;
}

export const NEARBY_RULES: Rule[] = [
  { triggers: MENTION_TRIGGERS, apply: findNearby },
  { triggers: ['password', 'passphrase', 'token', 'secret', 'key'], apply: findBeforeMention },
];
