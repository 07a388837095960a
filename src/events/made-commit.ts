import type { Commit } from '../git/commits.js';
import type { EventOf } from './schema.js';

/** An amend or a rebase gives a commit another id, and keeps its subject and its author time. */
const SAME_COMMIT_WITHIN_MS = 120_000;

export function isMadeBy(
  commit: Pick<Commit, 'sha' | 'subject' | 'authoredAt'>,
  { sha, subject, at }: EventOf<'commit'>,
): boolean {
  if (sha.length >= 7 && commit.sha.startsWith(sha)) return true;
  return (
    commit.subject === subject &&
    Math.abs(commit.authoredAt - Date.parse(at)) < SAME_COMMIT_WITHIN_MS
  );
}
