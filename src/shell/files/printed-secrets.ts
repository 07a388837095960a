import { looksRandom, looksSecret } from '../../redact/stand-out.js';
import { checkKinds } from '../kinds/classify.js';
import type { CommandRules } from '../kinds/rules.js';
import { plainText } from '../output-text.js';
import type { Segment } from '../segment.js';
import { touchesSecrets } from './secret-reads.js';

const HIDDEN = '[REDACTED:secret]';
const WORD = /(?:[^\s"'`,;:=|<>()[\]{}│║…]|:(?=\/\/)){8,}(?:={1,2}(?![\w"']))?/g;
const LONE_WORD = /^\s*\S{6,}\s*$/;
/** A path, an address, a number, a structure, or a word of success. */
const ORDINARY_ANSWER =
  /^(?:[\w~.-]*\/[\w./-]*$|\d{9,}$|\w+:\/\/|[[{<]|v?[\d.]{1,5}\.[\d.]+$|[A-Za-z]+(?:ed|ing|ment|tion)[.!]?$|success)/i;

/**
 * Hides what only the command gives away. One that has to do with secrets may print one with no
 * name beside it, and so may any command whose whole answer is a random string.
 */
export function hidePrintedSecrets(
  segments: readonly Segment[],
  output: string,
  rules?: CommandRules,
): string {
  const isSuspect = (segment: Segment) =>
    touchesSecrets(segment) && checkKinds(segment, rules).length === 0;
  if (!segments.some(isSuspect))
    return looksRandom(output.trim().replace(/…$/, '')) ? HIDDEN : output;
  const text = plainText(output);
  if (LONE_WORD.test(text) && !ORDINARY_ANSWER.test(text.trim())) return HIDDEN;
  return text.replace(WORD, (word) => (looksSecret(word) ? HIDDEN : word));
}
