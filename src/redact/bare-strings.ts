import { matchAt } from './rule.js';
import { runVisitor } from './runs.js';
import type { Finder, SecretSpan } from './spans.js';
import { isOtherwiseLabelled, looksLikePassword, looksRandom } from './stand-out.js';

/** How printable ASCII begins in base64. It spares decoding nearly every long word. */
const ENCODED_TEXT = /^(?:[I-Za-fC][C-HS-Xi-nyz0-3][\w+/]{2}){2}[A-Za-z\d+/]{3,}={0,2}$/;
const TEXT = /^[ -~\t\r\n]+$/;
/** A patch to the middle of a Kubernetes Secret shows neither its kind nor `data:`. */
const AFTER_A_KEY = /(?<=(?:^|\n)[-+ ]? {2,40}[\w.-]{1,100}: ["']?)/y;

/** Whether a word is base64 of a secret, or of any text where it is a whole value in YAML. */
function isEncodedSecret(text: string, start: number, word: string, find: Finder): boolean {
  if (!ENCODED_TEXT.test(word)) return false;
  const decoded = Buffer.from(word, 'base64').toString('latin1');
  if (!TEXT.test(decoded) || decoded.includes('-----BEGIN CERTIFICATE')) return false;
  if (word.length % 4 === 0) {
    if (matchAt(AFTER_A_KEY, text, start)) return true;
    if (looksLikePassword(decoded.trim().replace(/^[\w.@-]+:/, ''))) return true;
  }
  return find(decoded).length > 0;
}

// Words that give themselves away with nothing beside them: random strings, strong passwords, and
// secrets in base64.

const visitWords = runVisitor(/[\w+/!@#$%^&*-]/, 10);
const STARTS_APART = /(?<=^|[\s"'`=(>,|]|[^\s:/]:|\\[nt])/y;
const ENDS_APART = /={0,2}(?=$|[\s"'`,;)<\]|\\]|[.?](?:\s|$))/y;
/** A line of a longer block, such as a certificate, or the end of one. */
const IN_A_BLOCK = /(?<=[A-Za-z\d+/]{60}\W{0,12}(?:\n|\\n)\W{0,40})|[A-Za-z\d+/]{60}/y;
const DIGIT_OR_ODD_CAPITAL = /\d|[a-z][A-Z]{2}|[A-Z][a-z][A-Z]/;
/** An alphabet, or a word that runs into an acronym. */
const DELIBERATE = /abcde|ABCDE|01234|12345|^[a-z]{4,}[A-Z]{2}/;

/** Nearly every long word is a name or a path, and stops here. */
function isUnlikeAName(word: string): boolean {
  return /[A-Z]/.test(word) && DIGIT_OR_ODD_CAPITAL.test(word);
}

function isRandomString(word: string): boolean {
  if (!/^[A-Za-z\d]{14,59}$/.test(word) || DELIBERATE.test(word)) return false;
  return /\d[A-Za-z]/.test(word) && looksRandom(word);
}

/** Capitals, small letters, digits and a symbol, as password rules demand. */
function isStrongPassword(word: string): boolean {
  if (word.length > 40 || !/^[A-Za-z\d][\w!@#$%^&*-]+$/.test(word)) return false;
  const hasAll = /[a-z]{2}/.test(word) && /[A-Z]/.test(word) && /\d!|![\w!]|\w[@#]\w/.test(word);
  return hasAll && !/[@#][v\d]\d*$|#L\d|[@#][a-f\d]{6,}$/.test(word) && looksLikePassword(word);
}

function judge(
  text: string,
  from: number,
  to: number,
  findInDecoded: Finder,
): SecretSpan | undefined {
  const framed = text.slice(from, to);
  if (!isUnlikeAName(framed.slice(0, 60))) return undefined;
  // A patch's sign, or the stars of bold type.
  const opening = /^(?:\*\*|[-+])?/.exec(framed)?.[0].length ?? 0;
  const word = framed.slice(opening).replace(/\*\*$/, '');
  const padding = matchAt(ENDS_APART, text, to)?.[0];
  if (padding === undefined || !matchAt(STARTS_APART, text, from)) return undefined;

  const start = from + opening;
  const isSecret =
    isEncodedSecret(text, start, word + padding, findInDecoded) ||
    ((isRandomString(word) || isStrongPassword(word)) && !matchAt(IN_A_BLOCK, text, start));
  if (!isSecret || isOtherwiseLabelled(text, start)) return undefined;
  return { start, end: start + word.length + padding.length, kind: 'secret' };
}

export function findBareStrings(text: string, findInDecoded: Finder): SecretSpan[] {
  if (!/[A-Z]/.test(text)) return [];
  const findings: SecretSpan[] = [];
  visitWords(text, (start, end) => {
    const finding = judge(text, start, end, findInDecoded);
    if (finding) findings.push(finding);
    return end;
  });
  return findings;
}
