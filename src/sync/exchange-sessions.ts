import { distinct, mapInGroups } from '../base/groups.js';
import { sessionSlug } from '../events/session-key.js';
import { monthOf } from '../store/archive.js';
import { isFoldDue, sessionsToFold } from '../store/fold-rule.js';
import { byMonth } from '../store/folding.js';
import { RECENT_SESSIONS } from '../store/index/recent.js';
import { INDEX, sessionName } from '../store/layout.js';
import { mergeSession } from '../store/merge-session.js';
import { readableTips } from '../store/shadow-branch.js';
import { PURGED } from '../store/tombstones.js';
import { pushArchive } from './exchange-archives.js';
import type { Move } from './publisher.js';
import { NeedsWholeIndex } from './round.js';
import { isIndexedWrongly, isOnRemote, type Sides, type Versions } from './session-versions.js';

const MERGES_AT_ONCE = 32;
const KNOWN_TIPS_AT_MOST = 200;

interface Outcome {
  versions: Versions;
  /** All that the remote has held, all that we hold, and what the remote should hold. */
  theirs: string | undefined;
  ours: string | undefined;
  target: string | undefined;
}

/** Fetches, merges and pushes sessions. Returns how many of ours were withheld. */
export async function exchangeSessions(sides: Sides, all: readonly Versions[]): Promise<number> {
  const { round, held, policy } = sides;
  const { name, consent } = round.connection.remote;
  const { publishes } = round.options;
  const shareable = new Set<string>();
  let withheld = 0;
  for (const versions of all) {
    const { slug, own, record } = versions;
    if (!consent || !record || own.every((tip) => isOnRemote(versions, tip))) continue;
    if (publishes !== undefined && slug !== publishes) continue;
    const reason = await policy.whyWithheld(record, { name, consent });
    const isOverruled = slug === publishes && reason !== 'private' && reason !== 'not-yours';
    if (!reason || isOverruled) shareable.add(slug);
    else if (reason !== 'not-yours') withheld++;
    const isUnplaced = shareable.has(slug) && !versions.live;
    if (isUnplaced && (await sides.store.mayHideInArchive(record))) throw new NeedsWholeIndex();
  }

  const recent = recentSlugs(round.options.onDemand ? [] : all);
  const due = all.filter(
    (versions) =>
      shareable.has(versions.slug) ||
      differs(versions, round.options.all === true || recent.has(versions.slug)),
  );
  const missing = await fetchTips(sides, due);
  const outcomes = await mapInGroups(MERGES_AT_ONCE, due, (versions) =>
    merge(sides, versions, missing, shareable.has(versions.slug)),
  );

  const moves = (to: 'theirs' | 'ours', among: Outcome[]): Move[] =>
    among.map((outcome) => ({ name: sessionName(outcome.versions.slug), to: outcome[to] }));
  const isOwnRef = ({ versions }: Outcome) => held.refs.own.sessions.has(versions.slug);
  await round.moveCopies(moves('theirs', outcomes));
  await round.moveOwn(
    moves(
      'ours',
      outcomes.filter((each) => each.ours && isOwnRef(each)),
    ),
  );
  for (const { versions, theirs } of outcomes) {
    const isNews = theirs && theirs !== versions.copy && !versions.own.includes(theirs);
    if (isNews) round.tally.fetched.add(versions.slug);
  }

  const mayGoBack = ({ versions }: Outcome) => round.mayRestore || !hasGone(versions);
  const outgoing = outcomes.filter(needsPush).filter(mayGoBack);
  const folded = await publishFolded(sides, outgoing);
  await publish(
    sides,
    outgoing.filter(({ versions }) => !folded.has(versions.slug)),
  );
  return withheld;
}

function recentSlugs(all: readonly Versions[]): Set<string> {
  const live = all.flatMap(({ slug, live, indexed }) =>
    live && indexed ? { slug, end: indexed.end } : [],
  );
  live.sort((a, b) => (a.end < b.end ? 1 : -1));
  return new Set(live.slice(0, RECENT_SESSIONS).map(({ slug }) => slug));
}

/** Whether the remote's version of a session is not yet reflected here, or has gone astray. */
function differs(versions: Versions, isWanted: boolean): boolean {
  const { live, folded, copy, own, indexed, through } = versions;
  if (isIndexedWrongly(versions, through)) return true;
  if (copy) return !isOnRemote(versions, copy);
  if (live) return isWanted || own.length > 0 || indexed?.tip !== live || through === PURGED;
  return folded.length > 0 && !own.every((tip) => folded.includes(tip));
}

/** Purged content is never fetched, nor is a folded session that is known to be dead. */
function tipsThere({ live, folded, indexed, through = '' }: Versions): string[] {
  if (through === PURGED) return [];
  const isFoldedDead = !live && indexed !== undefined && indexed.end <= through;
  return distinct([live, ...(isFoldedDead ? [] : folded)]);
}

/** Returns the tips that could not be had. */
async function fetchTips({ round, store }: Sides, due: readonly Versions[]): Promise<Set<string>> {
  const known = distinct(due.map(({ copy }) => copy)).slice(0, KNOWN_TIPS_AT_MOST);
  const missing = await round.fetch(due.flatMap(tipsThere), known);
  // An old server gives out a folded session only as part of its archive.
  for (const { folded, indexed, record } of due) {
    const dated = indexed ?? record;
    if (!dated || !folded.some((tip) => missing.has(tip))) continue;
    const archive = await store.wholeArchive(monthOf(dated));
    if (archive.tip) for (const tip of folded) missing.delete(tip);
  }
  return missing;
}

async function merge(sides: Sides, versions: Versions, missing: Set<string>, isShareable: boolean) {
  const { round } = sides;
  const { repository } = round;
  const { slug, live, copy, own, through } = versions;
  const name = sessionName(slug);
  if (live && missing.has(live)) round.skip(name, 'invalid');

  const present = [...tipsThere(versions).filter((tip) => !missing.has(tip)), copy];
  const there = await readableTips(repository.objects, slug, present, ({ reason }, tip) => {
    if (tip === live) round.skip(name, reason);
  });
  const theirs = await mergeSession(repository, slug, there, through);

  const here = await readableTips(repository.objects, slug, own);
  const mayMerge = round.connection.remote.trusted && here.length === own.length && own.length > 0;
  const ours = mayMerge
    ? await mergeSession(repository, slug, [theirs, ...here], through)
    : undefined;
  return { versions, theirs, ours, target: isShareable ? (ours ?? theirs) : theirs };
}

function hasGone({ live, folded, copy }: Versions): boolean {
  return copy !== undefined && live === undefined && folded.length === 0;
}

function needsPush({ versions, target }: Outcome): boolean {
  const { live, folded, through, throughThere } = versions;
  // Without its tombstone there, the next clone to sync would put the session back.
  if (through !== throughThere && (live !== undefined || folded.length > 0)) return false;
  return target ? !isOnRemote(versions, target) : live !== undefined && through !== undefined;
}

/**
 * Thousands of refs take minutes to push, only to be folded next. So the older part of a long history
 * goes straight into the archives. Returns the slugs that the remote took that way.
 */
async function publishFolded({ round, store }: Sides, outcomes: readonly Outcome[]) {
  const fresh = outcomes.flatMap(({ versions: { live, record }, target }) =>
    !live && record && target ? { ...record, tip: target } : [],
  );
  const taken = new Set<string>();
  // A folded session is found only through the index.
  if (!round.mayPush || !isFoldDue(fresh.length) || round.publisher.hasRefused(INDEX)) return taken;
  for (const [month, records] of byMonth(sessionsToFold(fresh))) {
    const entries = new Map(records.map((record) => [sessionSlug(record), [record.tip]]));
    const archive = await (await store.wholeArchive(month)).with(round.repository, entries);
    if (!(await pushArchive(round, store, archive))) continue;
    for (const slug of entries.keys()) {
      taken.add(slug);
      round.tally.pushed.add(slug);
    }
  }
  return taken;
}

async function publish({ round }: Sides, outcomes: readonly Outcome[]): Promise<void> {
  const { tally } = round;
  const byName = new Map(outcomes.map((outcome) => [sessionName(outcome.versions.slug), outcome]));
  const moves = [...byName].map(([name, { target }]) => ({ name, to: target }));
  await round.push(moves, ({ name, to }) => {
    const { versions, theirs } = byName.get(name) ?? {};
    if (!versions) return;
    const isRestored = to === theirs && versions.through === undefined;
    if (to === undefined) tally.deleted.add(versions.slug);
    else (isRestored ? tally.restored : tally.pushed).add(versions.slug);
  });
}
