import type { Clone } from '../../reading/clone.js';
import { Calendar, DAY_MS } from './calendar.js';
import type { MergedCode } from './data.js';

export interface MergedCommit {
  at: Date;
  /** Absent for a commit that was not read. */
  counts?: { lines: number; attributedLines: number };
}

export interface MergedHistory {
  branches: string[];
  commits: MergedCommit[];
}

/** Lines are linked to sessions in `review/`, which this folder may not import. */
export type ReadMerged = (
  clone: Clone,
  span: { since: Date; until: Date; onProgress?: (step: string) => void },
) => Promise<MergedHistory>;

/** Work is merged some days after its last session. */
const MERGED_WITHIN_MS = 7 * DAY_MS;
/** A day's share rests on a commit or two, so only a short span is told by day. */
const MOST_DAYS = 14;

export function lastMergeFor(to: Date): Date {
  return new Date(to.getTime() + MERGED_WITHIN_MS);
}

export function mergedCodeIn(history: MergedHistory, from: Date, to: Date): MergedCode {
  const within = history.commits.filter(({ at }) => at >= from && at <= lastMergeFor(to));
  const read = within.flatMap(({ at, counts }) => (counts ? { at, ...counts } : []));
  const last = read.reduce((latest, { at }) => (at > latest ? at : latest), to);
  const calendar = new Calendar(from, last, MOST_DAYS);
  return {
    branches: history.branches,
    commits: read.length,
    unread: within.length - read.length,
    unit: calendar.unit,
    bars: calendar.bars,
    lines: calendar.sums(read.map(({ at, lines }) => [at, lines])),
    attributedLines: calendar.sums(read.map(({ at, attributedLines }) => [at, attributedLines])),
  };
}
