import { sessionsInTranscripts } from '../capture/known-sessions.js';
import { syncedRemotes } from '../config/remotes.js';
import { diskUsage } from '../git/history.js';
import { withoutCredentials } from '../git/transport.js';
import { waitingAmong } from '../memory/draft-queue.js';
import { Memory } from '../memory/memory.js';
import type { Clone } from '../reading/clone.js';
import { NAMESPACE, REMOTES_NAMESPACE } from '../store/layout.js';
import { isInForce, type Scope } from '../store/memory/learning.js';
import { RAW_NAMESPACE } from '../store/originals.js';
import { urlsLeftBehind } from '../sync/former-copies.js';
import { OwnSessions } from '../sync/own-sessions.js';
import { readSyncState } from '../sync/state.js';

export interface RemoteStatus {
  name: string;
  url: string | null;
  sharing: boolean;
  trusted: boolean;
  lastSync: string | null;
  /** Counts of this user's sessions. */
  shared: number;
  unshared: number;
  beforeConsent: number;
  refused: { ref: string; reason: string }[];
  problem?: string;
  /** URLs that it had. What came from them stays in this clone. */
  formerUrls?: string[];
}

export interface Status {
  /** `recorded` and `private` count this user's; `total` includes teammates'. */
  sessions: { total: number; recorded: number; private: number };
  /** This repository's sessions in the agents' homes that `import` would add. */
  notImported: number;
  /** Active ones, by tier, and the drafts that wait for a person. */
  learnings: { project: number; global: number; drafts: number };
  /** What the refs hold, on disk. */
  bytes: number;
  remotes: RemoteStatus[];
}

/** From what is known here. It contacts no remote. */
export async function status(clone: Clone): Promise<Status> {
  const { repository } = clone;
  const total = (await clone.query()).length;
  const learnings = await (await Memory.open(clone)).learnings.all();
  const activeIn = (scope: Scope) =>
    learnings.filter((each) => each.scope === scope && isInForce(each)).length;
  const git = await repository.config();
  const own = await OwnSessions.open(repository, git);
  const records = await own.records();
  const privacy = await Promise.all(records.map((record) => own.policy.isPrivate(record)));

  const remotes = syncedRemotes(git).map(async (remote): Promise<RemoteStatus> => {
    const { syncedAt, refusals, problem } = readSyncState(repository, remote.name);
    const { shared, unshared, beforeConsent } = await own.standing(remote);
    const url = remote.endpoint ? withoutCredentials(remote.endpoint.url) : null;
    const left = url === null ? [] : urlsLeftBehind(git, remote.name, url);
    return {
      name: remote.name,
      url,
      sharing: remote.consent !== undefined,
      trusted: remote.trusted,
      lastSync: syncedAt === undefined ? null : new Date(syncedAt).toISOString(),
      shared: shared.length,
      unshared: unshared.length,
      beforeConsent: beforeConsent.length,
      refused: refusals.map(({ what, reason }) => ({ ref: what, reason })),
      problem: remote.lapsed ?? problem,
      formerUrls: left.length > 0 ? left : undefined,
    };
  });
  return {
    sessions: { total, recorded: records.length, private: privacy.filter(Boolean).length },
    notImported: (await sessionsInTranscripts(repository)).filter((each) => !each.isRecorded)
      .length,
    learnings: {
      project: activeIn('project'),
      global: activeIn('global'),
      drafts: waitingAmong(learnings).length,
    },
    bytes: await diskUsage(repository, [NAMESPACE, REMOTES_NAMESPACE, RAW_NAMESPACE]),
    remotes: await Promise.all(remotes),
  };
}
