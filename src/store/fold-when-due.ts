import { isRecent } from '../base/since.js';
import type { Repository } from '../git/repository.js';
import { CacheFile } from './cache-file.js';
import { isFoldDue } from './fold-rule.js';
import { withWriteLock } from './write-lock.js';

/** Too many sessions may also all be too recent to fold, which looking again soon will not change. */
const LOOK_EVERY_MS = 60 * 60_000;

export async function foldWhenDue(repository: Repository, liveSessions: number): Promise<void> {
  const lastLook = new CacheFile<number>(repository, 'folded-at');
  if (!isFoldDue(liveSessions) || isRecent(lastLook.read(), LOOK_EVERY_MS)) return;
  const { sweepLocally } = await import('./folding.js');
  await withWriteLock(repository, () => sweepLocally(repository, {}));
  lastLook.write(Date.now());
}
