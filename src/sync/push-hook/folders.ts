import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { readIfPresent, unlessMissing } from '../../base/private-files.js';
import type { GitConfig, Repository } from '../../git/repository.js';
import { tryGit } from '../../git/run.js';

export const TRANSACTION_HOOK = 'reference-transaction';

export function defaultFolder({ commonDir }: Repository): string {
  return join(commonDir, 'hooks');
}

/** The last value is the one with which Backstory switches hooks off for its own commands. */
export function hooksPathOf(git: GitConfig): string | undefined {
  return git.get('core.hookspath')?.at(-2);
}

/** Where git looks for hooks when it runs in this checkout. */
export function hooksFolder(repository: Repository, git: GitConfig, checkout: string): string {
  const hooksPath = hooksPathOf(git)?.replace(/^~(?=\/)/, homedir());
  return hooksPath === undefined ? defaultFolder(repository) : resolve(checkout, hooksPath);
}

/** Not a folder that serves other repositories too, nor one where a new file shows as a change. */
export async function mayWriteIn(repository: Repository, folder: string, checkouts: string[]) {
  if (!existsSync(folder) && folder !== defaultFolder(repository)) return false;
  const real = (path: string) => unlessMissing(() => realpathSync.native(path));
  const realFolder = real(folder) ?? join(real(dirname(folder)) ?? '', basename(folder));
  const isWithin = (root: string) =>
    `${realFolder}${sep}`.startsWith(`${real(root) ?? root}${sep}`);
  if (isWithin(repository.commonDir)) return true;

  const [checkout] = checkouts.filter(isWithin).sort((a, b) => b.length - a.length);
  // In a home that is a checkout, everything may be ignored.
  if (checkout === undefined || real(checkout) === real(homedir())) return false;
  const path = `./${relative(real(checkout) ?? checkout, join(realFolder, TRANSACTION_HOOK))}`;
  return (await tryGit(checkout, ['check-ignore', '--quiet', path])).status === 0;
}

export function scriptAt(path: string): string | undefined {
  return unlessMissing(() => statSync(path))?.isFile() ? readIfPresent(path) : undefined;
}

export function isExecutable(path: string): boolean {
  const mode = unlessMissing(() => statSync(path).mode);
  return mode !== undefined && (process.platform === 'win32' || (mode & 0o111) !== 0);
}
