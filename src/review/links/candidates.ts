import { distinct } from '../../base/groups.js';
import { identityOf } from '../../base/identity.js';
import { sessionSlug } from '../../events/session-key.js';
import type { Catalog } from '../../store/catalog.js';
import type { SessionRecord } from '../../store/index/record.js';
import { SLACK_MS, type Subject } from './subject.js';

/** What is known of how some lines came to be, to tell which sessions are worth opening. */
export interface Circumstances {
  /** When their commits were authored and committed. */
  times: readonly number[];
  authors: readonly string[];
  branch?: string;
  /** How long before the first of the times a session may have started. */
  lookBackMs: number;
  sessionsPerFile: number;
}

const DAY_MS = 24 * 60 * 60_000;
/** A session that is open for longer is found only by the files that it changed. */
const LONGEST_SESSION_MS = 3 * DAY_MS;
const FILES_LOOKED_UP = 200;

/** From the index alone: the sessions that may have written these files, the likeliest first. */
export async function findCandidates(
  catalog: Catalog,
  subjects: readonly Subject[],
  known: Circumstances,
) {
  const times = distinct(known.times).sort((a, b) => a - b);
  const [first = 0, last = first] = [times[0], times.at(-1)];
  const since = isoTime(first - known.lookBackMs);
  const largest = subjects
    .toSorted((a, b) => b.arrivals.size - a.arrivals.size)
    .slice(0, FILES_LOOKED_UP);
  const paths = new Set(largest.flatMap(({ names }) => names));
  // A commit that was picked or rebased long after it was written has two places in time.
  const ends = last - first > LONGEST_SESSION_MS ? [first, last] : [last];
  const byPath = [...paths].flatMap((path) =>
    ends.map((end) => {
      const file = { base: path, accepts: (each: string) => each === path };
      return catalog.query({
        file,
        since,
        until: isoTime(end + SLACK_MS),
        limit: known.sessionsPerFile,
        accepts: () => true,
      });
    }),
  );

  const authors = new Set(known.authors.map(identityOf));
  const isByAuthor = (record: SessionRecord) => authors.has(identityOf(record.author));
  const distance = (record: SessionRecord) => {
    const [start, end] = [Date.parse(record.date), Date.parse(record.end)];
    return times.reduce(
      (least, time) =>
        Math.min(least, start > time + SLACK_MS ? Infinity : Math.max(0, time - end)),
      Infinity,
    );
  };
  // The agent may have made the commit, or changed its files with a command, which the index does not tell.
  const meanwhile = ends.map((end) => {
    const span = { since: isoTime(end - LONGEST_SESSION_MS), until: isoTime(end + SLACK_MS) };
    const accepts = (record: SessionRecord) =>
      distance(record) <= (isByAuthor(record) ? LONGEST_SESSION_MS : SLACK_MS);
    return catalog.query({ ...span, limit: known.sessionsPerFile, accepts });
  });

  const found = (await Promise.all([...byPath, ...meanwhile])).flat();
  const likelihood = (record: SessionRecord) => {
    const overlap =
      record.files.filter((path) => paths.has(path)).length / Math.max(1, record.files.length);
    const isOnBranch = known.branch !== undefined && record.branches.includes(known.branch);
    return (
      4 * Number(isOnBranch) +
      Number(isByAuthor(record)) +
      2 * overlap -
      Math.log10(1 + distance(record) / (DAY_MS / 24))
    );
  };
  const ranked = [...new Map(found.map((record) => [sessionSlug(record), record])).values()].map(
    (record) => ({ record, score: likelihood(record) }),
  );
  return ranked.sort((a, b) => b.score - a.score).map(({ record }) => record);
}

export function isoTime(time: number): string {
  return new Date(Math.min(Math.max(0, time), Date.UTC(9999, 0))).toISOString();
}
