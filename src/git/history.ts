import type { Repository } from './repository.js';
import { git, splitOutput, tryGit } from './run.js';

export interface CodeCommit {
  sha: string;
  subject: string;
  committedAt: number;
}

/** Commits on the local branches and HEAD whose committer time is `since` or later. */
export async function commitsSince(repository: Repository, since: Date): Promise<CodeCommit[]> {
  const { stdout } = await tryGit(repository.directory, [
    'log',
    '--no-show-signature',
    '--format=%H %ct %s',
    `--since=${since.toISOString()}`,
    '--ignore-missing',
    '--branches',
    'HEAD',
    '--',
  ]);
  return splitOutput(stdout).map(parseLogLine);
}

/** Either part is missing on a detached HEAD or before the first commit. */
export async function readHead(workTree: string): Promise<{ sha?: string; branch?: string }> {
  const [sha, branch] = await Promise.all([
    tryGit(workTree, ['rev-parse', '--verify', '--quiet', 'HEAD']),
    tryGit(workTree, ['branch', '--show-current']),
  ]);
  return { sha: sha.stdout.trim() || undefined, branch: branch.stdout.trim() || undefined };
}

export async function isAncestor(
  repository: Repository,
  ancestor: string,
  descendant: string,
): Promise<boolean> {
  if (ancestor === descendant) return true;
  const args = ['merge-base', '--is-ancestor', ancestor, descendant];
  return (await tryGit(repository.directory, args)).status === 0;
}

export interface LoggedCommit {
  oid: string;
  date: string;
  subject: string;
}

/** A commit's history, oldest first. */
export async function historyOf(repository: Repository, tip: string): Promise<LoggedCommit[]> {
  const args = ['rev-list', '--reverse', '--no-commit-header', '--format=%H %ct %s', tip, '--'];
  return splitOutput(await git(repository.directory, args))
    .map(parseLogLine)
    .map(({ sha, subject, committedAt }) => ({
      oid: sha,
      date: new Date(committedAt).toISOString(),
      subject,
    }));
}

function parseLogLine(line: string): CodeCommit {
  const [sha = '', seconds, ...words] = line.split(' ');
  return { sha, subject: words.join(' '), committedAt: Number(seconds) * 1000 };
}

/** The bytes on disk of all that the refs under these prefixes hold. */
export async function diskUsage(repository: Repository, prefixes: string[]): Promise<number> {
  const globs = prefixes.map((prefix) => `--glob=${prefix}/*`);
  const args = ['rev-list', '--objects', '--disk-usage', '--missing=allow-any', ...globs];
  return Number(await git(repository.directory, args));
}

/** Every object under `folder` in the history of these commits. */
export async function objectsEverUnder(
  repository: Repository,
  tips: readonly string[],
  folder: string,
): Promise<{ oid: string; path: string }[]> {
  const input = tips.map((tip) => `${tip}\n`).join('');
  const listing = await git(repository.directory, ['rev-list', '--objects', '--stdin'], { input });
  return splitOutput(listing)
    .map((line) => line.split(' '))
    .flatMap(([oid = '', path]) => (path?.startsWith(`${folder}/`) ? { oid, path } : []));
}

/** The commits that changed something under a path, in the history of these. */
export async function commitsTouching(
  repository: Repository,
  tips: readonly string[],
  path: string,
) {
  if (tips.length === 0) return [];
  const args = ['rev-list', '--full-history', '--stdin', '--', path];
  return splitOutput(await git(repository.directory, args, { input: `${tips.join('\n')}\n` }));
}

/** When HEAD's history last changed a file that fits one of the globs, if it ever did. */
export async function lastChangeTime(repository: Repository, globs: readonly string[]) {
  const pathspecs = globs.flatMap((glob) => [glob, `**/${glob}`]).map((glob) => `:(top)${glob}`);
  const args = ['log', '-1', '--no-show-signature', '--format=%ct', '--stdin'];
  const input = `${['HEAD', '--', ...pathspecs].join('\n')}\n`;
  const seconds = (await tryGit(repository.directory, args, { input })).stdout.trim();
  return seconds === '' ? undefined : Number(seconds) * 1000;
}
