import { wordSet } from '../base/text.js';
import { plainText } from './output-text.js';
import type { Segment } from './segment.js';

export interface PrintedCommit {
  sha: string;
  subject: string;
  branch?: string;
}

const COMMITTING = wordSet('commit cherry-pick revert merge');
const NOT_COMMITTING = wordSet('--dry-run --no-commit --abort --quit --help -h');
const COMMIT_LINE = /^\[(detached HEAD|[^\s[]+) (?:\([^()\n]+\) )?([\da-f]{4,64})\] ?(.*)$/gm;

export function committingSegments(segments: readonly Segment[]): Segment[] {
  return segments.filter(({ program, args }) => {
    const verb = args[0] ?? '';
    if (program !== 'git' || !COMMITTING.has(verb)) return false;
    if (verb === 'merge' && args.includes('--squash')) return false;
    // `-n` is `--no-verify` for commit and `--no-stat` for merge.
    if ((verb === 'cherry-pick' || verb === 'revert') && args.includes('-n')) return false;
    return !args.some((arg) => NOT_COMMITTING.has(arg));
  });
}

/** The commits that git announced, as in `[main (root-commit) abc1234] Add a parser`. */
export function commitsInOutput(output: string): PrintedCommit[] {
  return Array.from(
    plainText(output).matchAll(COMMIT_LINE),
    ([, branch, sha = '', subject = '']) =>
      branch === undefined || branch === 'detached HEAD'
        ? { sha, subject }
        : { sha, subject, branch },
  );
}
