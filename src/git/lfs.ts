import { resolve } from 'node:path';
import { listIfPresent } from '../base/private-files.js';
import { firstThatFit } from './command-line.js';
import type { GitConfig, Repository } from './repository.js';
import { tryGit } from './run.js';
import { NEVER_PROMPT } from './transport.js';

const UPLOAD_DEADLINE_MS = 6 * 60 * 60_000;

export function holdsLfsObjects({ commonDir }: Repository, git: GitConfig): boolean {
  const storage = git.get('lfs.storage')?.at(-1) ?? 'lfs';
  return listIfPresent(resolve(commonDir, storage, 'objects')).length > 0;
}

/** It overwrites no hook. If it is not on PATH, it installs them itself when it is next used. */
export async function installLfsHooks(repository: Repository, folder: string): Promise<void> {
  await tryGit(repository.directory, ['lfs', 'update'], { config: [`core.hooksPath=${folder}`] });
}

/** Sends what these commits, which the remote already has, need. A failure is left to `doctor`. */
export async function uploadLfsObjects(
  repository: Repository,
  remote: string,
  commits: readonly string[],
): Promise<void> {
  let rest = commits;
  while (rest.length > 0) {
    const batch = firstThatFit(rest, (commit) => [commit]);
    await tryGit(repository.directory, ['lfs', 'push', '--all', '--', remote, ...batch], {
      env: NEVER_PROMPT,
      deadlineMs: UPLOAD_DEADLINE_MS,
    });
    rest = rest.slice(batch.length);
  }
}
