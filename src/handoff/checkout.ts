/** How much of a session's work is in this checkout. A teammate may not have pushed all of it. */
import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Summary } from '../analysis/summary/schema.js';
import { unlessMissing } from '../base/private-files.js';
import type { EventOf, SessionEvent } from '../events/schema.js';
import { resolveCommit } from '../git/commits.js';
import { isAncestor, readHead } from '../git/history.js';
import type { Repository } from '../git/repository.js';
import { trackedFiles } from '../git/work-tree.js';

export interface HandoffFile {
  path: string;
  /** As in "+12 -3 in 2 edits". */
  change: string;
  /** Whether this checkout holds the change, judged by content. Null when that cannot be told. */
  here: boolean | null;
}

export interface HandoffCommit {
  sha: string;
  subject: string;
  /** Whether HEAD leads to it. It does not after a rebase or a squash. */
  here: boolean;
}

export interface Work {
  /** The branch that is checked out here. */
  checkedOut: string | null;
  /** The one that changed last comes first. */
  files: HandoffFile[];
  commits: HandoffCommit[];
}

const LARGEST_FILE_BYTES = 4 * 1024 * 1024;
/** Shorter lines, such as a closing brace, are in any file. */
const TELLING_LENGTH = 6;
const LATEST_COMMITS = 20;

export async function workOf(
  repository: Repository,
  summary: Summary,
  events: readonly SessionEvent[],
): Promise<Work> {
  const { workTree } = repository;
  const head = await readHead(repository.directory);
  // A session's paths are a teammate's text, so only what git lists is opened.
  const listed = new Set(workTree ? await trackedFiles(workTree) : []);
  const edits = new Map<string, EventOf<'edit'>[]>();
  for (const edit of events.filter((event) => event.kind === 'edit')) {
    const ofFile = edits.get(edit.path) ?? [];
    edits.set(edit.path, ofFile);
    ofFile.push(edit);
  }
  const lastChange = (path: string) => Date.parse(edits.get(path)?.at(-1)?.at ?? '');

  const files = summary.changes.files
    .toSorted((a, b) => lastChange(b.path) - lastChange(a.path))
    .map(({ path, editSummary, ignored }) => {
      const canTell = workTree !== undefined && !ignored;
      const file = canTell && listed.has(path) ? join(workTree, path) : undefined;
      return {
        path,
        change: editSummary,
        here: canTell ? holds(file, edits.get(path) ?? []) : null,
      };
    });
  const commits = summary.commits.slice(-LATEST_COMMITS).map(async ({ sha, subject }) => {
    const commit = await resolveCommit(repository, sha);
    const here = Boolean(commit && head.sha && (await isAncestor(repository, commit, head.sha)));
    return { sha, subject, here };
  });
  return { checkedOut: head.branch ?? null, files, commits: await Promise.all(commits) };
}

function holds(file: string | undefined, edits: readonly EventOf<'edit'>[]): boolean | null {
  if (edits.at(-1)?.op === 'delete') return file === undefined;
  if (file === undefined) return false;
  const stats = unlessMissing(() => lstatSync(file));
  const added = linesAddedBy(edits);
  if (added.length === 0 || !stats?.isFile() || stats.size > LARGEST_FILE_BYTES) return null;
  // Formatters and later hands change some of them.
  const content = withoutSpace(readFileSync(file, 'utf8'));
  return added.filter((line) => content.includes(line)).length > added.length / 2;
}

/** Those that the session did not take out again, and that were not there before. */
function linesAddedBy(edits: readonly EventOf<'edit'>[]): string[] {
  const balance = new Map<string, number>();
  for (const line of edits.flatMap(({ patch = '' }) => patch.split('\n'))) {
    const text = withoutSpace(line.slice(1));
    if (!/^[+-]/.test(line) || text.length < TELLING_LENGTH) continue;
    balance.set(text, (balance.get(text) ?? 0) + (line.startsWith('+') ? 1 : -1));
  }
  return [...balance].flatMap(([text, count]) => (count > 0 ? text : []));
}

function withoutSpace(text: string): string {
  return text.replace(/\s+/g, '');
}
