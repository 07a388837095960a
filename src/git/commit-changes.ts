import type { Commit } from './commits.js';
import { diffBetween, type ChangedFile } from './diff.js';
import type { Repository } from './repository.js';
import { git, splitOutput } from './run.js';

/** The paths that each of these commits changes, by its id. A merge changes none. */
export async function pathsChanged(repository: Repository, shas: readonly string[]) {
  const args = ['diff-tree', '--stdin', '--root', '-r', '--no-renames', '--name-only', '-z'];
  const input = shas.map((sha) => `${sha}\n`).join('');
  const paths = new Map(shas.map((sha): [string, string[]] => [sha, []]));
  let current: string[] = [];
  for (const field of splitOutput(await git(repository.directory, args, { input }), '\0')) {
    const next = paths.get(field);
    if (next) current = next;
    else current.push(field);
  }
  return paths;
}

export function changesOf(
  repository: Repository,
  { sha, parents }: Commit,
): Promise<ChangedFile[]> {
  return diffBetween(repository, parents[0], sha);
}
