import { ADAPTERS } from '../agents/registry.js';
import { syncedRemotes } from '../config/remotes.js';
import { BackstoryError, UsageError } from '../git/errors.js';
import { distinct } from '../model/groups.js';
import { idInSlug, sessionSlug } from '../model/session-key.js';
import { findText } from '../store/find-text.js';
import { mayBeForks, sharesEvents } from '../store/forks.js';
import { reconcile } from '../store/index/reconcile.js';
import type { SessionRecord } from '../store/index/record.js';
import { PURGED } from '../store/tombstones.js';
import type { SyncOptions } from '../sync/round.js';
import type { Backstory } from './backstory.js';
import { bury } from './clean.js';
import { OwnSessions } from './own-sessions.js';
import { syncEach, type SyncReport } from './sync.js';

/** One session by the start of its id, or every session that holds a string. */
export type PurgeTarget = { session: string } | { matching: string };
export type PurgeOptions = Pick<SyncOptions, 'interactive' | 'onProgress'>;

/** Never an intent or a quote, which might be the very secret. */
export interface NamedSession {
  id: string;
  agent: string;
  /** Absent for a session that was cleaned, of which only traces are left. */
  author?: string;
  date?: string;
}

export interface PurgePlan {
  sessions: NamedSession[];
  /** Sessions that are not purged, but hold events copied from or into these. */
  forks: NamedSession[];
  /** Remotes that have them, and that this clone has no consent to change. */
  outOfReach: string[];
  /** Remotes that could not be searched. */
  problems: string[];
}

export interface PurgeResult extends PurgePlan, SyncReport {}

const SHORTEST_TEXT = 4;

/** Fetches, but pushes nothing: what is about to be purged may not have left this clone yet. */
export async function planPurge(backstory: Backstory, target: PurgeTarget, options: PurgeOptions) {
  const { repository } = backstory;
  const text = 'matching' in target ? target.matching.trim() : undefined;
  if (text !== undefined && text.length < SHORTEST_TEXT) {
    throw new UsageError(`--matching needs at least ${SHORTEST_TEXT} characters.`);
  }
  const git = await repository.config();
  const remotes = syncedRemotes(git);
  const fetched = await syncEach(repository, remotes, {
    ...options,
    fetchOnly: true,
    all: text !== undefined,
  });

  const all = await backstory.query();
  const slugs =
    'session' in target
      ? [await slugNamed(backstory, target.session)]
      : await findText(repository, text ?? '');
  const bySlug = new Map(all.map((record) => [sessionSlug(record), record]));
  const records = distinct(slugs.map((slug) => bySlug.get(slug)));

  const own = await OwnSessions.open(repository, git);
  const outOfReach: string[] = [];
  for (const { name } of remotes.filter(({ consent }) => !consent)) {
    const tips = await Promise.all(records.map(await own.remoteTips(name)));
    if (tips.flat().length > 0) outOfReach.push(name);
  }
  return {
    sessions: slugs.map((slug) => named(bySlug.get(slug) ?? keyOf(slug))),
    // A search finds the forks that hold the text by itself.
    forks: text === undefined ? (await forksOf(backstory, records, all)).map(named) : [],
    outOfReach,
    problems: fetched.remotes.flatMap(({ problem }) => problem ?? []),
  } satisfies PurgePlan;
}

/** Bans the plan's sessions, and removes them from all history here and wherever we share. */
export async function purge(backstory: Backstory, plan: PurgePlan, options: PurgeOptions) {
  const { repository } = backstory;
  await bury(
    backstory,
    plan.sessions.map((session) => [sessionSlug(session), PURGED]),
  );
  const shared = syncedRemotes(await repository.config()).filter(
    ({ consent, lapsed }) => consent ?? lapsed,
  );
  const report = await syncEach(repository, shared, options);
  await backstory.settle();
  return { ...plan, ...report } satisfies PurgeResult;
}

/** A cleaned session is in no list, but its whole id still names its tombstone. */
async function slugNamed(backstory: Backstory, name: string): Promise<string> {
  try {
    return sessionSlug((await backstory.session(name)).record);
  } catch (error) {
    if (!(error instanceof BackstoryError)) throw error;
    const { tombstones } = (await reconcile(backstory.repository)).held;
    for (const slug of ADAPTERS.map(({ name: agent }) => sessionSlug({ agent, id: name }))) {
      if (await tombstones.of(slug)) return slug;
    }
    throw error;
  }
}

async function forksOf(backstory: Backstory, purged: SessionRecord[], all: SessionRecord[]) {
  const forks: SessionRecord[] = [];
  for (const record of purged) {
    const related = [record, ...all.filter((other) => mayBeForks(record, other))];
    if (related.length === 1) continue;
    const [session, ...others] = await backstory.open(related);
    const events = (await session?.events().catch(asAbsent)) ?? [];
    for (const other of others) {
      if (sharesEvents(events, await other.events().catch(asAbsent))) forks.push(other.record);
    }
  }
  return forks;
}

/** Being offline must not stand in the way of a purge. */
function asAbsent(error: unknown): [] {
  if (error instanceof BackstoryError) return [];
  throw error;
}

function named({ id, agent, author, date }: NamedSession): NamedSession {
  return { id, agent, author, date };
}

function keyOf(slug: string): NamedSession {
  return { agent: slug.slice(0, slug.indexOf('.')), id: decodeURIComponent(idInSlug(slug)) };
}
