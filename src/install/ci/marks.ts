/** The comments by which a workflow is known to be ours, and whether it was changed. */
import { shortHash } from '../../base/hash.js';
import { wordSet } from '../../base/text.js';
import { pinnedSourceIn, sourceText, type InstallSource } from './install-source.js';

const RELEASED_MARK =
  '# Written by "backstory init --ci". Remove this line to keep your own changes.';
/** Worded otherwise, so that a teammate's first release does not write its own workflow over this. */
const MARK = '# Written by "backstory init --ci". Remove this line to keep changes of your own.';
const HASH_DIGITS = 12;
/** Of the first release's four files: for each system, with and without the comment. */
const RELEASED_HASHES = wordSet('18ff5ae38487 85c5bd98c072 9f152eec3c03 3b80ba660b25');
const SOURCE_LINE = /^# Source: (.+)$/m;
/** The first release's manual said to change this line. */
const RELEASED_INSTALL = /npm install --global --ignore-scripts ['"]?([^\s'")]+)/;

export function marked(body: string, source: InstallSource | undefined): string {
  return withChecksum(`${source ? `# Source: ${sourceText(source)}\n` : ''}${body}`);
}

export function isOurs(text: string): boolean {
  return text.includes(MARK) || text.includes(RELEASED_MARK);
}

/** By this or any other release. */
export function isAsWritten(text: string): boolean {
  const plain = asWritten(text);
  const rest = plain.split('\n').slice(2).join('\n');
  return plain === withChecksum(rest) || RELEASED_HASHES.has(shortHash(plain, HASH_DIGITS));
}

export function sourceOf(text: string): InstallSource | undefined {
  const named = SOURCE_LINE.exec(asWritten(text)) ?? RELEASED_INSTALL.exec(text);
  return pinnedSourceIn(named?.[1] ?? '');
}

/** Git may have checked it out with Windows line ends, and an editor may have added a byte-order mark. */
export function asWritten(text: string): string {
  return text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
}

function withChecksum(rest: string): string {
  return `${MARK}\n# Checksum: ${shortHash(rest, HASH_DIGITS)}\n${rest}`;
}
