/** Finds the sessions behind a diff, and of each the turns that served it. */
import { groupBy } from '../../base/groups.js';
import { identityOf } from '../../base/identity.js';
import { compareText } from '../../base/text.js';
import { gapIn } from '../../events/gaps.js';
import { standing } from '../../events/rewinds.js';
import { byTime, opensTurn } from '../../events/schema.js';
import { sessionSlug } from '../../events/session-key.js';
import { Catalog } from '../../store/catalog.js';
import type { SessionRecord } from '../../store/index/record.js';
import { isoTime } from '../links/candidates.js';
import { noting, type Links } from '../links/linker.js';
import { SLACK_MS } from '../links/subject.js';
import type { Range } from '../range.js';
import { asBearingOn } from './bearing.js';
import { pathsOnBothSides, type BranchSession, type ReviewedFile } from './evidence.js';
import { leavesNoLine, realTies, takesPart, type Tie } from './members.js';
import { movesOn, servedEvents } from './served-turns.js';

interface Search {
  catalog: Catalog;
  range: Range;
  files: readonly ReviewedFile[];
  links: Links;
  /** When the head was committed. */
  time: number;
  /** When work on top of the head was first committed, if it was. */
  outdatedAt: number | undefined;
}

const HOUR_MS = 60 * 60_000;
/** A session that only runs the tests may come after the last commit. */
const LOOK_AHEAD_MS = 7 * 24 * HOUR_MS;
const COMPANIONS_AT_MOST = 40;

/** Most lines first. The lines of a session that matches only by chance are unlinked. */
export async function sessionsBehind(search: Search): Promise<BranchSession[]> {
  const { range, files, links, time } = search;
  const writings = files.flatMap((file) => [...file.links.values()]);
  const deeds = groupBy(
    [...writings, ...links.direct.map(({ record, event }) => ({ record, event: event.id }))],
    ({ record }) => record,
  );
  const linked = (await opened(search, [...deeds.keys()])).map((tie) => {
    return { ...tie, deeds: new Set(deeds.get(tie.record)?.map(({ event }) => event)) };
  });
  const { ties, branches } = realTies(linked, files, range, links.direct);
  for (const file of files) {
    for (const [position, { record }] of file.links) {
      if (!ties.some((tie) => tie.record === record)) file.links.delete(position);
    }
  }

  const paths = pathsOnBothSides(files);
  const bounds = {
    paths,
    since: isoTime(range.start.authoredAt),
    until: isoTime(time + SLACK_MS),
    isOwnOrShared: (name: string) => branches.has(name) || range.sharedBranches.includes(name),
  };
  const others = await opened(search, await companions(search, ties, branches, paths));
  const beginsOtherWork = ({ record }: Tie) =>
    record.date > isoTime(time) && record.files.length > 0;
  // Whichever session changed the code next, nothing after that ran on this diff's.
  const changes = [...ties, ...others].flatMap(
    ({ events }) => events.find((event) => movesOn(event, bounds.until))?.at ?? [],
  );
  if (search.outdatedAt) changes.push(isoTime(Math.max(search.outdatedAt, time + SLACK_MS)));
  const [changedAt = '~'] = changes.sort();

  return [...ties, ...others.filter((tie) => !beginsOtherWork(tie))]
    .flatMap((tie): BranchSession | [] => {
      const { record, events: all, deeds: own } = tie;
      const served = servedEvents(all, { ...bounds, deeds: own })
        .filter(({ at }) => at < changedAt)
        .map((event) => asBearingOn(files, event));
      const mayStandAlone = served.some((event) => leavesNoLine(event, paths));
      if (own.size === 0 && !(ties.length > 0 ? takesPart(served, paths) : mayStandAlone))
        return [];
      // What is missing from a record may be missing from any of its turns.
      const events = [...served, ...all.filter((event) => gapIn(event) && !served.includes(event))];
      return {
        record,
        lines: writings.filter((writing) => writing.record === record).length,
        events: events.sort(byTime).map((event) => ({ ...event, session: record.id })),
        beganEarlier: served.find(opensTurn) !== all.find(opensTurn),
      };
    })
    .sort((a, b) => b.lines - a.lines || compareText(a.record.date, b.record.date));
}

async function opened(
  { catalog, links }: Search,
  records: readonly SessionRecord[],
): Promise<Tie[]> {
  const noteProblem = noting(links.problems);
  await catalog.supply.prepare(records).catch(noteProblem);
  const ties: Tie[] = [];
  for (const record of records) {
    const session = await catalog.supply.open(record).catch(noteProblem);
    const events = await session?.events().catch(noteProblem);
    if (events) ties.push({ record, events: standing(events), deeds: new Set() });
  }
  return ties;
}

/** Sessions of the same work that may have left no line, as when they only delete or run the tests. */
async function companions(
  { catalog, range, links, time }: Search,
  ties: readonly Tie[],
  branches: ReadonlySet<string>,
  paths: ReadonlySet<string>,
): Promise<SessionRecord[]> {
  const linked = ties.map(({ record }) => record);
  const isOnOwnBranch = (record: SessionRecord) =>
    record.branches.some((name) => branches.has(name));
  if (linked.length === 0) {
    const since = isoTime(
      Math.min(time, ...range.commits.map(({ authoredAt }) => authoredAt - 24 * HOUR_MS)),
    );
    return links.candidates
      .filter((record) => record.end >= since && isOnOwnBranch(record))
      .slice(0, COMPANIONS_AT_MOST);
  }

  const authors = new Set(linked.map(({ author }) => identityOf(author)));
  const used = new Set(linked.map((record) => record.branches.at(-1)));
  const slugs = new Set(linked.map(sessionSlug));
  // On a branch that everyone uses, only the same person's, on these files, at about that time.
  const isSameWork = (record: SessionRecord) =>
    authors.has(identityOf(record.author)) &&
    record.files.every((path) => paths.has(path)) &&
    record.date < isoTime(time + HOUR_MS) &&
    (record.branches.length === 0 || record.branches.some((name) => used.has(name)));
  return catalog.query({
    since: linked.map(({ date }) => date).sort()[0],
    until: isoTime(time + LOOK_AHEAD_MS),
    limit: COMPANIONS_AT_MOST,
    accepts: (record) =>
      !slugs.has(sessionSlug(record)) && (isOnOwnBranch(record) || isSameWork(record)),
  });
}
