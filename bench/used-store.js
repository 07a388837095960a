// The first command in a store checks its whole index, which takes a minute at 100,000 sessions.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { cached, GENERATOR, storeOf } from './fixtures.js';

/** As `storeOf`, with the caches that earlier commands would have left. */
export function usedStoreOf(scratch, sessions) {
  const repo = storeOf(scratch, sessions);
  const caches = join(repo.path, '.git', 'backstory', 'cache');
  const kept = cached(`caches-${sessions}`, [...GENERATOR, 'src/store'], (folder) => {
    repo.backstory('list', '--recent=1');
    cpSync(caches, folder, { recursive: true });
  });
  cpSync(kept, caches, { recursive: true });
  return repo;
}
