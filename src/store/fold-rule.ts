import type { SessionRecord } from './index/record.js';

/** Every ref is advertised on every push, so only about this many sessions keep one. */
export const LIVE_SESSIONS = 1000;
/** Folding a few at a time would fetch and push an archive for each new session. */
const FOLD_SLACK = 100;
const QUIET_MS = 24 * 60 * 60_000;

export function isFoldDue(liveSessions: number): boolean {
  return liveSessions > LIVE_SESSIONS + FOLD_SLACK;
}

/** All but the most recently active, and none that may still be going on. */
export function sessionsToFold(live: readonly SessionRecord[], keep = LIVE_SESSIONS) {
  const quietSince = new Date(Date.now() - QUIET_MS).toISOString();
  return live
    .toSorted((a, b) => (a.end < b.end ? 1 : -1))
    .slice(keep)
    .filter(({ end }) => end < quietSince);
}
