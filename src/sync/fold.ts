import { mapInGroups } from '../base/groups.js';
import { sessionSlug } from '../events/session-key.js';
import { monthOf } from '../store/archive.js';
import { isFoldDue, sessionsToFold } from '../store/fold-rule.js';
import { byMonth } from '../store/folding.js';
import { RECENT_SESSIONS } from '../store/index/recent.js';
import type { SessionRecord } from '../store/index/record.js';
import { INDEX, sessionName } from '../store/layout.js';
import { readableTips } from '../store/shadow-branch.js';
import { pushArchive } from './exchange-archives.js';
import { NeedsWholeIndex } from './round.js';
import type { Sides, Versions } from './session-versions.js';

const DELETIONS = 'deleting the refs of folded sessions';
const CHECKS_AT_ONCE = 256;

/** Adds the remote's quiet sessions to its archives. `records` describe its live refs. */
export async function foldOnRemote({ round, store }: Sides, records: readonly SessionRecord[]) {
  const { repository, options, publisher } = round;
  // A folded session is found only through the index.
  if (publisher.hasRefused(INDEX) || !round.mayReplace(INDEX)) return;
  const { unfolded } = await splitByFolded(store, records);
  if (options.sweepKeeping === undefined && !isFoldDue(unfolded.length)) return;

  const chosen = sessionsToFold(unfolded, options.sweepKeeping);
  const missing = await round.fetch(
    chosen.map(({ tip }) => tip),
    [],
  );
  for (const [month, group] of byMonth(chosen.filter(({ tip }) => !missing.has(tip)))) {
    const entries = await mapInGroups(CHECKS_AT_ONCE, group, async (record) => {
      const slug = sessionSlug(record);
      return [slug, await readableTips(repository.objects, slug, [record.tip])] as const;
    });
    const archive = await (await store.wholeArchive(month)).with(repository, new Map(entries));
    await pushArchive(round, store, archive);
  }
}

/** Only once both the archive and the index hold a session is its ref deleted, and only at that tip. */
export async function deleteFoldedRefs({ round, store }: Sides, records: readonly SessionRecord[]) {
  const slugs = (await splitByFolded(store, records)).folded.map(sessionSlug);
  const byName = new Map(slugs.map((slug) => [sessionName(slug), slug]));
  const moves = [...byName.keys()].map((name) => ({ name, to: undefined, label: DELETIONS }));
  await round.push(moves, ({ name }) => round.tally.folded.add(byName.get(name) ?? name));
}

/** Drops our copies of folded sessions that are held otherwise, and the oldest of the rest. */
export async function dropFoldedCopies({ round, store }: Sides, all: readonly Versions[]) {
  const [live, copies] = [round.theirs().sessions, round.copies()];
  const spare: string[] = [];
  const onlyHere: SessionRecord[] = [];
  for (const { slug, own, indexed, record = indexed } of all) {
    const copy = copies.sessions.get(slug);
    if (!copy || !record || live.has(slug)) continue;
    if (!(await store.foldedTips(slug, record)).includes(copy)) continue;
    if (own.includes(copy) || copies.archives.has(monthOf(record))) spare.push(slug);
    else onlyHere.push(record);
  }
  const oldest = onlyHere.sort((a, b) => (a.end < b.end ? 1 : -1)).slice(RECENT_SESSIONS);
  const dropped = [...spare, ...oldest.map(sessionSlug)];
  await round.moveCopies(dropped.map((slug) => ({ name: sessionName(slug), to: undefined })));
}

async function splitByFolded(store: Sides['store'], records: readonly SessionRecord[]) {
  const tips = await Promise.all(
    records.map((record) => store.foldedTips(sessionSlug(record), record)),
  );
  const isFolded = ({ tip }: SessionRecord, position: number) => tips[position]?.includes(tip);
  return {
    folded: records.filter(isFolded),
    unfolded: records.filter((record, position) => !isFolded(record, position)),
  };
}

/**
 * Without the archives' lists, our copy of a teammate's old session that has lost its ref is taken to
 * be folded, and dropped. Returns the other sessions.
 */
export async function withoutFoldedCopies({ round, store }: Sides, all: readonly Versions[]) {
  const { archives } = round.theirs();
  const gone = all.filter(({ copy, live }) => copy && !live);
  const isFolded = ({ own, record }: Versions) =>
    own.length === 0 &&
    record !== undefined &&
    store.isOlder(record) &&
    archives.has(monthOf(record));
  if (!gone.every(isFolded)) throw new NeedsWholeIndex();
  await round.moveCopies(gone.map(({ slug }) => ({ name: sessionName(slug), to: undefined })));
  return all.filter((versions) => !gone.includes(versions));
}
