import { changesCode } from '../analysis/checks/code-changes.js';
import { categoryOf } from '../analysis/summary/categories.js';
import type { FileCategory } from '../analysis/summary/schema.js';
import { distinct } from '../base/groups.js';
import { identityOf } from '../base/identity.js';
import { standing } from '../events/rewinds.js';
import { byTime, type SessionEvent } from '../events/schema.js';
import { sessionSlug } from '../events/session-key.js';
import { diffBetween, type ChangedFile } from '../git/diff.js';
import type { Repository } from '../git/repository.js';
import type { Catalog } from '../store/catalog.js';
import type { SessionRecord } from '../store/index/record.js';
import type { Learning } from '../store/memory/learning.js';
import { isoTime } from './links/candidates.js';
import { link, noting, type Links } from './links/linker.js';
import type { LineLinks } from './links/match.js';
import { SLACK_MS, subjectOfDiff } from './links/subject.js';
import type { Range } from './range.js';

export interface ReviewedFile extends ChangedFile {
  category: FileCategory;
  links: LineLinks;
}

export type BranchEvent = SessionEvent & { session: string };

export interface BranchSession {
  record: SessionRecord;
  /** How many of the added lines it wrote. */
  lines: number;
  /** Up to where it went on to work that is not in the diff. */
  events: BranchEvent[];
}

/** All that the rules judge. */
export interface Evidence {
  files: ReviewedFile[];
  sessions: BranchSession[];
  /** The sessions' events as one history, each once. */
  timeline: BranchEvent[];
  /** Sessions that changed the same files and are not behind this diff. */
  others: SessionRecord[];
  /** The project's, in force. */
  learnings: readonly Learning[];
  /** When the head was committed. */
  time: number;
  problems: string[];
}

const HOUR_MS = 60 * 60_000;
const LOOK_BACK_MS = 60 * 24 * HOUR_MS;
/** A session that only runs the tests may come after the last commit. */
const LOOK_AHEAD_MS = 7 * 24 * HOUR_MS;
const COMPANIONS_AT_MOST = 40;

export async function gatherEvidence(
  repository: Repository,
  catalog: Catalog,
  range: Range,
  learnings: readonly Learning[],
): Promise<Evidence> {
  const { commits, start, head } = range;
  const diff = await diffBetween(repository, start.sha, head.sha);
  const time = commits.reduce(
    (latest, { committedAt }) => Math.max(latest, committedAt),
    head.committedAt,
  );
  const authors = distinct(commits.map(({ author }) => author));
  const branch = range.headBranch === range.baseBranch ? undefined : range.headBranch;
  const links = await link(catalog, {
    subjects: diff.map((file) =>
      subjectOfDiff(file, { by: time + SLACK_MS, authors }, start.authoredAt),
    ),
    commits,
    times: [time, ...commits.map(({ authoredAt }) => authoredAt)],
    authors,
    branch,
    lookBackMs: LOOK_BACK_MS,
    sessionsPerFile: 20,
    patience: 2,
  });
  const files = diff.map((file) => ({
    ...file,
    category: categoryOf(file.path),
    links: links.lines.get(file.path) ?? (new Map() as LineLinks),
  }));

  const lines = new Map<SessionRecord, number>(links.direct.map(({ record }) => [record, 0]));
  for (const { record } of files.flatMap((file) => [...file.links.values()]))
    lines.set(record, (lines.get(record) ?? 0) + 1);
  const records = [
    ...lines.keys(),
    ...(await companions(catalog, range, files, [...lines.keys()], links, time)),
  ];

  const { problems } = links;
  await catalog.supply.prepare(records).catch(noting(problems));
  const sessions: BranchSession[] = [];
  for (const record of records) {
    const all = await (await catalog.supply.open(record).catch(noting(problems)))?.events();
    const events = all && standing(all);
    if (events)
      sessions.push({
        record,
        lines: lines.get(record) ?? 0,
        events: eventsBehind(record, events, time),
      });
  }
  sessions.sort((a, b) => b.lines - a.lines || (a.record.date < b.record.date ? -1 : 1));
  const slugs = new Set(records.map(sessionSlug));
  const others = links.candidates.filter((record) => !slugs.has(sessionSlug(record)));
  return { files, sessions, timeline: timelineOf(sessions), others, learnings, time, problems };
}

/** A fork repeats its parent's events. */
export function timelineOf(sessions: readonly BranchSession[]): BranchEvent[] {
  const all = sessions.toReversed().flatMap(({ events }) => events);
  return [...new Map(all.map((event) => [`${event.id} ${event.at}`, event])).values()].sort(byTime);
}

/** Once code is changed after the last commit, what follows is about other code than the diff's. */
function eventsBehind(
  record: SessionRecord,
  events: readonly SessionEvent[],
  time: number,
): BranchEvent[] {
  const committedBy = isoTime(time + SLACK_MS);
  const movesOn = (event: SessionEvent) =>
    event.kind === 'edit' && event.at > committedBy && changesCode(event);
  const end = events.findIndex(movesOn);
  return events
    .slice(0, end < 0 ? undefined : end)
    .map((event) => Object.assign(event, { session: record.id }));
}

/** Sessions of the same work that left no line of their own, as when they only delete or run the tests. */
async function companions(
  catalog: Catalog,
  range: Range,
  files: readonly ChangedFile[],
  linked: readonly SessionRecord[],
  links: Links,
  time: number,
) {
  const paths = new Set(files.flatMap(({ path, oldPath }) => [path, oldPath]));
  const branches = new Set(
    distinct([range.headBranch, ...linked.map(({ branches }) => branches.at(-1))]),
  );
  const isOnOwnBranch = (record: SessionRecord) =>
    record.branches.some((name) => name !== range.baseBranch && branches.has(name));
  const firstWritten = range.commits.reduce(
    (least, { authoredAt }) => Math.min(least, authoredAt - 24 * HOUR_MS),
    time,
  );
  const authors = new Set(linked.map(({ author }) => identityOf(author)));
  const since = linked.reduce(
    (earliest, { date }) => (date < earliest ? date : earliest),
    isoTime(linked.length > 0 ? time : firstWritten),
  );

  const belongs = (record: SessionRecord) => {
    if (linked.some((each) => sessionSlug(each) === sessionSlug(record))) return false;
    if (isOnOwnBranch(record)) return true;
    // On a branch that everyone uses, only the same person's, on these files, at about that time.
    const isSameWork =
      authors.has(identityOf(record.author)) && record.files.every((path) => paths.has(path));
    return (
      isSameWork &&
      record.date < isoTime(time + HOUR_MS) &&
      (record.branches.length === 0 || record.branches.some((name) => branches.has(name)))
    );
  };
  if (linked.length > 0)
    return catalog.query({
      since,
      until: isoTime(time + LOOK_AHEAD_MS),
      limit: COMPANIONS_AT_MOST,
      accepts: belongs,
    });

  // With no line to go by, a session counts only if it changed these files and kept no patch to compare.
  const unlinked = links.candidates
    .filter((record) => record.end >= since && isOnOwnBranch(record))
    .slice(0, COMPANIONS_AT_MOST);
  const found: SessionRecord[] = [];
  for (const record of unlinked) {
    const events = await (
      await catalog.supply.open(record).catch(noting(links.problems))
    )?.events();
    const isIncomparable = (event: SessionEvent) =>
      event.kind === 'edit' && paths.has(event.path) && (!event.patch || event.added === 0);
    if (standing(events ?? []).some(isIncomparable)) found.push(record);
  }
  return found;
}
