/** Several hooks may see one push. The first notes the id of its git, and the others then leave. */
import { rmSync } from 'node:fs';
import { readIfPresent, writePrivateFile } from '../base/private-files.js';
import type { Repository } from './repository.js';

/** Within our folder of the git directory. */
export const PUSH_NOTE = 'pushing';

export function isPushNoted(repository: Repository, pid: number): boolean {
  return readIfPresent(repository.privatePath(PUSH_NOTE))?.trim() === String(pid);
}

export function notePush(repository: Repository, pid: number): void {
  writePrivateFile(repository.privatePath(PUSH_NOTE), `${pid}\n`);
}

/** Once that git has ended, since a later one may get the same id. */
export function forgetPush(repository: Repository, pid: number): void {
  if (isPushNoted(repository, pid)) rmSync(repository.privatePath(PUSH_NOTE), { force: true });
}
