import { messageOf } from '../base/errors.js';
import { isRecent } from '../base/since.js';
import { fetchesInBackground, syncedRemotes, type Remote } from '../config/remotes.js';
import { Repository } from '../git/repository.js';
import { Unreachable } from '../git/transport.js';
import { keepPushHookIfPossible } from './push-hook/install.js';
import { readSyncState, writeSyncState } from './state.js';
import { syncEach } from './sync-remotes.js';
import type { SyncedClone } from './synced-clone.js';

/** A session began or ended, or the user's own push arrived. */
export type Occasion = 'start' | 'end' | 'push';

const MINUTE_MS = 60_000;
const FETCH_EVERY_MS = 5 * MINUTE_MS;
/** Contact can mean a touch on a security key, which someone who never shares should be spared. */
const ASK_UNUSED_REMOTE_EVERY_MS = 12 * 60 * MINUTE_MS;
const PUSH_EVERY_MS = MINUTE_MS;

/** The work that hooks start and do not wait for. What goes wrong is shown by `status`. */
export async function workInBackground(clone: SyncedClone, occasion: Occasion): Promise<void> {
  const { repository } = clone;
  await keepPushHookIfPossible(repository);
  await clone.catchUp({ finishedOnly: occasion !== 'push' });
  const git = await repository.config();
  const fetchOnly = occasion === 'start';
  if (fetchOnly && !fetchesInBackground(git)) return;

  const claim = (remote: Remote) => {
    const state = readSyncState(repository, remote.name);
    const isIdle = state.isUnused === true && !remote.consent;
    const isTooSoon = fetchOnly
      ? isRecent(state.fetchAttemptAt, isIdle ? ASK_UNUSED_REMOTE_EVERY_MS : FETCH_EVERY_MS)
      : occasion === 'end' && isRecent(state.pushAttemptAt, PUSH_EVERY_MS);
    if (isTooSoon) return false;
    const attempt = fetchOnly ? { fetchAttemptAt: Date.now() } : { pushAttemptAt: Date.now() };
    writeSyncState(repository, remote.name, { ...state, ...attempt });
    return true;
  };
  const due = syncedRemotes(git)
    .filter(({ consent }) => fetchOnly || consent)
    .filter(claim);
  await syncEach(repository, due, { background: true, fetchOnly });
  if (due.length > 0 || !fetchOnly) await clone.maintain();
}

/** Nobody sees a background process fail, so `status` and `doctor` are left to say it. */
export async function notePushFailure(repository: Repository, error: unknown): Promise<void> {
  for (const { name, consent } of syncedRemotes(await repository.config())) {
    const why = messageOf(error).replace(/\.$/, '');
    const pushProblem = error instanceof Unreachable ? `Could not reach ${name}: ${why}` : why;
    if (consent)
      writeSyncState(repository, name, { ...readSyncState(repository, name), pushProblem });
  }
}
