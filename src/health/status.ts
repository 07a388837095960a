import { distinct } from '../base/groups.js';
import { parseSince } from '../base/since.js';
import { compareText } from '../base/text.js';
import { sessionsInTranscripts } from '../capture/known-sessions.js';
import { type Remote, syncedRemotes } from '../config/remotes.js';
import { diskUsage } from '../git/history.js';
import { withoutCredentials } from '../git/transport.js';
import { waitingAmong } from '../memory/draft-queue.js';
import { Memory } from '../memory/memory.js';
import { withPinned } from '../memory/pinned/in-force.js';
import type { Clone } from '../reading/clone.js';
import { NAMESPACE, REMOTES_NAMESPACE } from '../store/layout.js';
import { isInForce, type Scope } from '../store/memory/learning.js';
import { effectOf, type RuleNews, ruleNewsSince } from '../store/memory/rule-news.js';
import { RAW_NAMESPACE } from '../store/originals.js';
import { urlsLeftBehind } from '../sync/former-copies.js';
import { OwnSessions } from '../sync/own-sessions.js';
import { readSyncState } from '../sync/state.js';
import { wayOut } from '../sync/way-out.js';
import { silentCommitters, unsharedLearnings } from './team.js';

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
  /** A session is published only once its code is pushed, and so many wait for that. */
  pushedOnly?: boolean;
  notPushed?: number;
  /** The sessions that a push of the current branch would publish, newest first. */
  nextPush?: { id: string; title: string }[];
  unsharedLearnings?: number;
  /** Who has committed there in the last 30 days, and shares no session. Absent before the first sync. */
  notSharing?: string[];
  refused: { ref: string; reason: string }[];
  /** What to do about them, where trying again will not help. */
  wayOut?: string;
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
  rules?: RulesStatus;
}

export interface RulesStatus {
  /** How many `.backstory-rules.md` holds on the default branch, and whether only those act. */
  pinned: number;
  only: boolean;
  problem?: string;
  /** What happened to rules in the last two weeks, newest first. */
  changes: RuleChangeStatus[];
}

/** With `awaitsPin`, it has no effect on the team until the pinned file says the same. */
export type RuleChangeStatus = RuleNews & { awaitsPin: boolean };

const RULE_NEWS_FOR = '14 days';

/** From what is known here. It contacts no remote. */
export async function status(clone: Clone): Promise<Status> {
  const { repository } = clone;
  const total = await clone.countSessions();
  const memory = await Memory.open(clone);
  const { context } = memory.learnings;
  const learnings = withPinned(await memory.learnings.all(), await context.pinned());
  const activeIn = (scope: Scope) =>
    learnings.filter((each) => each.scope === scope && isInForce(each)).length;
  const head = await repository.objects.resolve('HEAD');
  const own = await OwnSessions.open(repository, context.git, distinct([head]));
  const records = await own.records();
  const privacy = await Promise.all(records.map((record) => own.policy.isPrivate(record)));
  const remotes = syncedRemotes(context.git).map((remote) => remoteStatus(remote, own, memory));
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
    rules: await rulesStatus(memory),
  };
}

async function remoteStatus(
  remote: Remote,
  own: OwnSessions,
  memory: Memory,
): Promise<RemoteStatus> {
  const { repository, git } = memory.learnings.context;
  const { name, consent } = remote;
  const state = readSyncState(repository, name);
  const { syncedAt, refusals, problem, pushProblem } = state;
  const { shared, unshared, beforeConsent, notPushed } = await own.standing(remote);
  const url = remote.endpoint ? withoutCredentials(remote.endpoint.url) : null;
  const left = url === null ? [] : urlsLeftBehind(git, name, url);
  const next = consent ? unshared.toSorted((a, b) => compareText(b.end, a.end)) : [];
  return {
    name,
    url,
    sharing: consent !== undefined,
    trusted: remote.trusted,
    lastSync: syncedAt === undefined ? null : new Date(syncedAt).toISOString(),
    shared: shared.length,
    unshared: unshared.length,
    beforeConsent: beforeConsent.length,
    pushedOnly: consent?.pushedOnly ?? false,
    notPushed: notPushed.length,
    nextPush: next.map(({ id, title, intent }) => ({ id, title: title ?? intent })),
    unsharedLearnings: await unsharedLearnings(memory, name),
    notSharing: syncedAt === undefined ? undefined : await silentCommitters(repository, git, name),
    refused: refusals.map(({ what, reason }) => ({ ref: what, reason })),
    wayOut: wayOut(remote, state),
    problem: remote.lapsed ?? (consent && pushProblem) ?? problem,
    formerUrls: left.length > 0 ? left : undefined,
  };
}

async function rulesStatus({ learnings }: Memory): Promise<RulesStatus> {
  const { rules, only, problem } = await learnings.context.pinned();
  const news = await ruleNewsSince(
    learnings.context.project,
    parseSince(RULE_NEWS_FOR).toISOString(),
    rules.map(({ id }) => id),
  );
  const stored = new Map((await learnings.inTier('project')).map((each) => [each.id, each]));
  const changes = news.map((each) => {
    const pinned = rules.find(({ id }) => id === each.id);
    const awaitsPin = pinned
      ? effectOf(pinned) !== effectOf(stored.get(each.id))
      : only && each.what !== 'retired';
    return { ...each, awaitsPin };
  });
  return { pinned: rules.length, only, problem, changes };
}
