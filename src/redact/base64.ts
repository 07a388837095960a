import { matchAt } from './rule.js';
import type { Finder } from './spans.js';
import { looksLikePassword } from './stand-out.js';

/** How printable ASCII begins in base64. It spares decoding nearly every long word. */
const ENCODED_TEXT = /^(?:[I-Za-fC][C-HS-Xi-nyz0-3][\w+/]{2}){2}[A-Za-z\d+/]{3,}={0,2}$/;
const TEXT = /^[ -~\t\r\n]+$/;
/** A patch to the middle of a Kubernetes Secret shows neither its kind nor `data:`. */
const AFTER_A_KEY = /(?<=(?:^|\n)[-+ ]? {2,40}[\w.-]{1,100}: ["']?)/y;

/** Whether a word is base64 of a secret, or of any text where it is a whole value in YAML. */
export function isEncodedSecret(text: string, start: number, word: string, find: Finder): boolean {
  if (!ENCODED_TEXT.test(word)) return false;
  const decoded = Buffer.from(word, 'base64').toString('latin1');
  if (!TEXT.test(decoded) || decoded.includes('-----BEGIN CERTIFICATE')) return false;
  if (word.length % 4 === 0) {
    if (matchAt(AFTER_A_KEY, text, start)) return true;
    if (looksLikePassword(decoded.trim().replace(/^[\w.@-]+:/, ''))) return true;
  }
  return find(decoded).length > 0;
}
