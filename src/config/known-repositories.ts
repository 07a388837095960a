/** The repositories that this user has set up, which is what `--global` covers. */
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { shortHash } from '../base/hash.js';
import { listIfPresent, readIfPresent, writePrivateFile } from '../base/private-files.js';
import type { Repository } from '../git/repository.js';
import { backstoryHome } from './environment.js';

function folder(): string {
  return join(backstoryHome(), 'repositories');
}

/** A file each, so that two commands at once cannot lose an entry. */
function entryOf({ commonDir }: Repository): string {
  return join(folder(), shortHash(commonDir, 16));
}

export function rememberRepository(repository: Repository): void {
  const { commonDir, directory } = repository;
  // A linked worktree may soon be gone, and the main one stands for them all.
  const path = commonDir.endsWith('/.git') ? commonDir.slice(0, -'/.git'.length) : directory;
  try {
    if (readIfPresent(entryOf(repository)) !== path) writePrivateFile(entryOf(repository), path);
  } catch {
    // With a home that cannot be written, only --global misses it.
  }
}

export function forgetRepository(repository: Repository): void {
  rmSync(entryOf(repository), { force: true });
}

/** One that is missing stays on the list, since its disk may come back. */
export function knownRepositories(): string[] {
  const paths = listIfPresent(folder()).flatMap(
    (name) => readIfPresent(join(folder(), name)) ?? [],
  );
  return paths.filter((path) => existsSync(path)).sort();
}
