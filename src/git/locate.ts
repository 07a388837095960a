import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

export interface CheckoutLocation {
  workTree: string;
  gitDirectory: string;
  /** The git directory that all of the repository's worktrees share. */
  commonDir: string;
}

/** Finds the checkout around a directory without starting git, which a hook has no time for. */
export function locateCheckout(start: string): CheckoutLocation | undefined {
  if (!existsSync(start)) return undefined;
  for (let directory = realpathSync.native(start); ; directory = dirname(directory)) {
    const gitDirectory = gitDirectoryOf(directory);
    if (gitDirectory)
      return { workTree: directory, gitDirectory, commonDir: commonDirOf(gitDirectory) };
    if (directory === dirname(directory)) return undefined;
  }
}

/** Undefined on a detached HEAD, and with reftable, whose HEAD file is a placeholder. */
export function branchInHeadFile({ gitDirectory }: CheckoutLocation): string | undefined {
  return /^ref: refs\/heads\/([^.].*)/.exec(readFileSync(join(gitDirectory, 'HEAD'), 'utf8'))?.[1];
}

function gitDirectoryOf(directory: string): string | undefined {
  const dotGit = join(directory, '.git');
  const stats = statSync(dotGit, { throwIfNoEntry: false });
  if (!stats) return undefined;
  // Linked worktrees and submodules have a file that points at the directory.
  const target = stats.isFile()
    ? resolve(directory, readFileSync(dotGit, 'utf8').replace('gitdir:', '').trim())
    : dotGit;
  return existsSync(join(target, 'HEAD')) ? target : undefined;
}

function commonDirOf(gitDirectory: string): string {
  const pointer = join(gitDirectory, 'commondir');
  const relative = existsSync(pointer) ? readFileSync(pointer, 'utf8').trim() : '.';
  return realpathSync.native(resolve(gitDirectory, relative));
}
