/**
 * Each session leaves a ref as a file of its own, here and in our copy of each remote. Git reads all
 * of those in every fetch and push, the user's too, so ours are packed before they add up.
 */
import { join } from 'node:path';
import { listIfPresent } from '../base/private-files.js';
import { tryLockingGit } from '../git/locks.js';
import { isMaintenanceRunning } from '../git/packs.js';
import { PACKED_REFS_LOCKS } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import { gitVersion, isOlder } from '../git/version.js';
import { NAMESPACE, REMOTES_NAMESPACE } from '../store/layout.js';
import { withWriteLock } from '../store/write-lock.js';

const LOOSE_AT_MOST = 100;
/** An older git would pack the user's branches too, which is left to their own gc. */
const PACKS_SOME_REFS_SINCE = '2.42';

/** Starts no process unless there is work. A failure loses nothing, and is tried again later. */
export async function tidyRefs(repository: Repository): Promise<void> {
  const list = (folder: string) =>
    listIfPresent(join(repository.commonDir, folder)).map((name) => `${folder}/${name}`);
  try {
    const folders = [NAMESPACE, ...list(REMOTES_NAMESPACE)].map((each) => `${each}/sessions`);
    const loose = folders.flatMap(list).flatMap(list);
    if (loose.length <= LOOSE_AT_MOST) return;
    if (isOlder(await gitVersion(repository.directory), PACKS_SOME_REFS_SINCE)) return;
    const command = ['pack-refs', ...folders.map((folder) => `--include=${folder}/*`)];
    await withWriteLock(repository, async () => {
      if (isMaintenanceRunning(repository)) return;
      await tryLockingGit(repository, command, PACKED_REFS_LOCKS);
    });
  } catch {
    // The disk is full or read-only. The caller's own work is done.
  }
}
