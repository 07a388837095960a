import type { Finder, Finding } from './findings.js';
import { matchAt } from './rule.js';
import { looksLikePassword } from './stand-out.js';

const ENCODED = /(?<=[:=] ?["']?|[\s"'])[A-Za-z\d+/]{11,}={0,2}(?![\w=.(-])/g;
/** How printable ASCII begins in base64. It spares decoding nearly every long word. */
const STARTS_AS_TEXT = /^(?:[I-Za-fC][GHCDEFSTUVWXimnjklyz0-3g][\w+/]{2}){2}/;
const TEXT = /^[ -~\t\r\n]+$/;
/** A patch to the middle of a Kubernetes Secret shows neither its kind nor `data:`. */
const AFTER_A_KEY = /(?<=(?:^|\n)[-+ ]? {2,40}[\w.-]{1,100}: ["']?)/y;

/** Base64 that decodes to a secret, or to any text where it is a whole value in YAML. */
export function findEncoded(text: string, findInDecoded: Finder): Finding[] {
  const findings: Finding[] = [];
  for (const { 0: encoded, index: start } of text.matchAll(ENCODED)) {
    if (!STARTS_AS_TEXT.test(encoded)) continue;
    const decoded = Buffer.from(encoded, 'base64').toString('latin1');
    if (!TEXT.test(decoded) || decoded.includes('-----BEGIN CERTIFICATE')) continue;
    const isWhole = encoded.length % 4 === 0;
    const isValue = isWhole && matchAt(AFTER_A_KEY, text, start) !== null;
    const isLogin = isWhole && looksLikePassword(decoded.trim().replace(/^[\w.@-]+:/, ''));
    if (isValue || isLogin || findInDecoded(decoded).length > 0) {
      findings.push({ start, end: start + encoded.length, kind: 'secret' });
    }
  }
  return findings;
}
