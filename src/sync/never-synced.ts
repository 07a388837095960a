/** An answer that is empty only because nothing was ever fetched must not pass for the truth. */
import { type Remote, syncedRemotes } from '../config/remotes.js';
import { listRefs } from '../git/refs.js';
import { Repository } from '../git/repository.js';
import { REMOTES_NAMESPACE } from '../store/layout.js';
import { readSyncState } from './state.js';

export async function hasNeverSynced(
  repository: Repository,
  remotes: readonly Remote[],
): Promise<boolean> {
  if (remotes.length === 0) return false;
  if (remotes.some(({ name }) => readSyncState(repository, name).syncedAt !== undefined))
    return false;
  return (await listRefs(repository, REMOTES_NAMESPACE)).size === 0;
}

export async function neverSyncedHint(repository: Repository): Promise<string | undefined> {
  const remotes = syncedRemotes(await repository.config());
  if (!(await hasNeverSynced(repository, remotes))) return undefined;
  const isSetUp = remotes.some(({ consent }) => consent);
  const step = isSetUp ? 'backstory sync' : 'backstory sync. To take part too: backstory join';
  return `This clone has never synced, so it has nothing of your team's. To fetch that: ${step}`;
}
