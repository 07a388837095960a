import { rmSync } from 'node:fs';
import { ADAPTERS } from '../agents/registry.js';
import { BackstoryError, UsageError } from '../base/errors.js';
import { distinct } from '../base/groups.js';
import { storedOrWaiting, waitingWithText } from '../capture/waiting-sessions.js';
import { formerRemotes, syncedRemotes, type Remote } from '../config/remotes.js';
import { sessionSlug, type SessionKey } from '../events/session-key.js';
import { sessionName } from '../handoff/brief.js';
import type { Clone } from '../reading/clone.js';
import { sessionsIn } from '../reading/session-reader.js';
import { withVisits } from '../reading/with-visits.js';
import type { Catalog } from '../store/catalog.js';
import { findText, matcherFor } from '../store/find-text.js';
import { mayBeForks, sharesEvents } from '../store/forks.js';
import type { Holdings } from '../store/holdings.js';
import type { SessionRecord } from '../store/index/record.js';
import { isCopyOf } from '../store/ref-set.js';
import { PURGED, type Tombstones } from '../store/tombstones.js';
import { visitedBy } from '../store/visited.js';
import { OwnSessions } from '../sync/own-sessions.js';
import { withhold } from '../sync/private.js';
import type { SyncOptions } from '../sync/round.js';
import { readSyncState, writeSyncState } from '../sync/state.js';
import { syncEach, type SyncReport } from '../sync/sync-remotes.js';
import { bury } from './clean.js';
import { filesHolding } from './purge-files.js';
import {
  buryItems,
  derivedFrom,
  itemsHolding,
  itemsNamed,
  namesItem,
  type NamedItem,
} from './purge-items.js';

/** One session, learning or piece of work by the start of its id, or all that hold a string. */
export type PurgeTarget = { session: string } | { matching: string };
export type PurgeOptions = Pick<SyncOptions, 'interactive' | 'onProgress'>;

export interface PlanPurgeOptions extends PurgeOptions {
  /** Look at what the remotes hold, and move no ref. */
  dryRun?: boolean;
}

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
  /** Learnings and work that are purged. */
  items: NamedItem[];
  /** Local files that hold the text, such as a staged transcript. They are removed. */
  files?: string[];
  /** Learnings that cite these sessions. They stay, unless they get a purge of their own. */
  derived: string[];
  /** Sessions that hold events copied from or into these, or carry them on. They become private, not purged. */
  forks: NamedSession[];
  /** Remotes, or the URLs of former ones, that have them, and that this clone has no consent to change. */
  outOfReach: string[];
  /** Remotes that could not be searched. */
  problems: string[];
}

export interface PurgeResult extends PurgePlan, SyncReport {}

const SHORTEST_TEXT = 4;

/** Fetches, but pushes nothing: what is about to be purged may not have left this clone yet. */
export async function planPurge(clone: Clone, target: PurgeTarget, options: PlanPurgeOptions) {
  if (!options.dryRun) clone.requirePerson('purge');
  const { repository } = clone;
  const text = 'matching' in target ? target.matching.trim() : undefined;
  if (text !== undefined && text.length < SHORTEST_TEXT) {
    throw new UsageError(`--matching needs at least ${SHORTEST_TEXT} characters.`);
  }
  const git = await repository.config();
  const remotes = syncedRemotes(git);
  const { catalog, held, problems } = await lookEverywhere(clone, remotes, {
    ...options,
    all: text !== undefined,
  });

  const all = await catalog.query({ limit: Infinity, accepts: () => true });
  const { keys, items } = await findTargets(clone, catalog, held, target);
  const derived = await derivedFrom(clone, keys);
  const files = text === undefined ? undefined : await filesHolding(repository, text);
  clone.warn(...(files?.kept ?? []).map((path) => `${path} holds it too. Edit or remove it.`));
  for (const { workTree } of visitedBy(repository, keys.map(sessionSlug))) {
    clone.warn(`Its edits in ${workTree} are recorded there. Purge it there too.`);
  }
  const bySlug = new Map(all.map((record) => [sessionSlug(record), record]));
  const records = distinct(keys.map((key) => bySlug.get(sessionSlug(key))));

  // Finding nothing here must not pass for the remote being clean.
  for (const { name } of remotes) {
    if (!readSyncState(repository, name).awaitsPurge || keys.length + items.length > 0) continue;
    clone.warn(`An earlier purge has not reached ${name} yet. Run: backstory sync`);
  }

  const own = await OwnSessions.open(repository, git);
  const outOfReach: string[] = [];
  const readOnly = remotes
    .filter(({ consent }) => !consent)
    .map(({ name }) => ({ name, url: name }));
  for (const { name, url: shown } of [...readOnly, ...formerRemotes(git)]) {
    const tips = await Promise.all(records.map((record) => own.policy.tipsOn(name, record)));
    const hasMemory = held.refs.copies.some(
      ({ namespace, memory }) => memory && isCopyOf(namespace, name),
    );
    const hasItems = hasMemory && items.some(({ scope }) => scope === 'project');
    if (hasItems || tips.flat().length > 0) outOfReach.push(shown);
  }
  return {
    sessions: keys.map((key) => named(bySlug.get(sessionSlug(key)) ?? key)),
    items,
    files: files?.removable ?? [],
    derived: derived.filter((id) => !items.some((item) => item.id === id)),
    // A search finds the forks that hold the text by itself.
    forks: text === undefined ? (await forksOf(catalog, records, all)).map(named) : [],
    outOfReach,
    problems,
  } satisfies PurgePlan;
}

/** Bans the plan's sessions, and removes them from all history here and wherever we share. */
export async function purge(clone: Clone, plan: PurgePlan, options: PurgeOptions) {
  clone.requirePerson('purge');
  const { repository } = clone;
  const shared = syncedRemotes(await repository.config()).filter(
    ({ consent, lapsed }) => consent ?? lapsed,
  );
  for (const { name } of shared) {
    writeSyncState(repository, name, { ...readSyncState(repository, name), awaitsPurge: true });
  }
  // The sync below would otherwise publish the very events that are being purged.
  await withhold(repository, plan.forks.map(sessionSlug));
  for (const path of plan.files ?? []) rmSync(path, { force: true });
  await buryItems(clone, plan.items);
  await bury(
    clone,
    plan.sessions.map((session) => [sessionSlug(session), PURGED]),
  );
  const report = await syncEach(repository, shared, options);
  await clone.settle();
  return { ...plan, ...report } satisfies PurgeResult;
}

/** A dry run only visits the remotes, so that it moves no ref. */
async function lookEverywhere(clone: Clone, remotes: readonly Remote[], options: SyncOptions) {
  await clone.catchUp();
  const [visited, synced] = options.dryRun ? [remotes, []] : [[], remotes];
  const report = await syncEach(clone.repository, synced, {
    ...options,
    fetchOnly: true,
    withHistory: true,
  });
  const view = await withVisits(clone, visited, { ...options, keepsFetched: false });
  view.problems.unshift(...report.remotes.flatMap(({ problem }) => problem ?? []));
  return view;
}

async function findTargets(clone: Clone, catalog: Catalog, held: Holdings, target: PurgeTarget) {
  const { repository } = clone;
  const { commonDir } = repository;
  if ('matching' in target) {
    const text = target.matching.trim();
    const found = [
      ...(await findText(repository, held, text)),
      ...waitingWithText(commonDir, matcherFor(text)),
    ];
    return {
      keys: [...new Map(found.map((key) => [sessionSlug(key), key])).values()],
      items: await itemsHolding(repository, held.refs, text),
    };
  }
  const name = target.session.trim();
  if (namesItem(name)) return { keys: [], items: await itemsNamed(clone, name) };
  const findStored = () => keyNamed(catalog, held.tombstones, name);
  return { keys: [await storedOrWaiting(commonDir, name, findStored)], items: [] };
}

/** A cleaned session is in no list, but its whole id still names its tombstone. */
async function keyNamed(catalog: Catalog, tombstones: Tombstones, name: string) {
  try {
    return await catalog.find(name);
  } catch (error) {
    if (!(error instanceof BackstoryError)) throw error;
    for (const key of ADAPTERS.map(({ name: agent }): SessionKey => ({ agent, id: name }))) {
      if (await tombstones.of(sessionSlug(key))) return key;
    }
    throw error;
  }
}

async function forksOf(catalog: Catalog, purged: SessionRecord[], all: SessionRecord[]) {
  const forks: SessionRecord[] = [];
  for (const record of purged) {
    forks.push(...all.filter(({ continues }) => continues?.includes(sessionName(record))));
    const related = [record, ...all.filter((other) => mayBeForks(record, other))];
    if (related.length === 1) continue;
    const [session, ...others] = sessionsIn(catalog, related);
    const events = (await session?.events().catch(asAbsent)) ?? [];
    for (const other of others) {
      if (sharesEvents(events, await other.events().catch(asAbsent))) forks.push(other.record);
    }
  }
  return distinct(forks);
}

/** Being offline must not stand in the way of a purge. */
function asAbsent(error: unknown): [] {
  if (error instanceof BackstoryError) return [];
  throw error;
}

function named({ id, agent, author, date }: NamedSession): NamedSession {
  return { id, agent, author, date };
}
