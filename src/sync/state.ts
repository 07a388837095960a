import { isRecent } from '../base/since.js';
import { escapeSessionId } from '../events/session-key.js';
import type { Repository } from '../git/repository.js';
import { CacheFile } from '../store/cache-file.js';

export interface Refusal {
  /** A ref's name within the namespace, or a description of a step. */
  what: string;
  /** In the remote's words. */
  reason: string;
  attempts: number;
  at: number;
}

/** What the last syncs with one remote found. Losing it costs only a slower sync. */
export interface SyncState {
  syncedAt?: number;
  /** Why the last attempt failed. */
  problem?: string;
  /** The same for the last attempt to push. A later fetch does not make up for that. */
  pushProblem?: string;
  /** When background work last went to fetch, and to push. */
  fetchAttemptAt?: number;
  pushAttemptAt?: number;
  /** Nobody shares through this remote. */
  isUnused?: boolean;
  /** A purge has begun here, and no sync has carried it there yet. */
  awaitsPurge?: boolean;
  refusals: Refusal[];
  /** A hash of both sides' refs when nothing was left to do. */
  settled?: string;
  /** The same for each of our archives, which are costly to go through. */
  settledArchives: string[];
  withheld: number;
}

const FIRST_BACKOFF_MS = 5 * 60_000;
const LONGEST_BACKOFF_MS = 24 * 60 * 60_000;

export function readSyncState(repository: Repository, remote: string): SyncState {
  return fileOf(repository, remote).read() ?? { refusals: [], settledArchives: [], withheld: 0 };
}

export function writeSyncState(repository: Repository, remote: string, state: SyncState): void {
  fileOf(repository, remote).write(state);
}

export function isBackingOff({ attempts, at }: Refusal): boolean {
  return isRecent(at, Math.min(LONGEST_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** (attempts - 1)));
}

function fileOf(repository: Repository, remote: string): CacheFile<SyncState> {
  return new CacheFile(repository, `sync/${escapeSessionId(remote)}`, { format: 'v1' });
}
