import { costOf, type SessionReplies } from '../cost/report.js';
import { groupedBy, rounded, type Entry } from '../counting.js';
import { totalsOf, typeOf } from '../digest.js';
import { groupedByFile, hotFilesOf } from '../graph.js';
import { Calendar, dayAfter } from './calendar.js';
import type { Period } from './data.js';
import { commonFailures, type KnownMistake } from './failures.js';
import { mergedCodeIn, type MergedHistory } from './merged-code.js';
import { spendTables } from './spend-tables.js';

export interface Span {
  label: string;
  from: Date;
  to: Date;
  compares: boolean;
}

export interface PeriodSources {
  /** Those before the span too, for the comparison. */
  entries: readonly Entry[];
  /** Those whose words and paths may be shown, each with all the files that it changed. */
  shown: readonly Entry[];
  replies: readonly SessionReplies[];
  mistakes: readonly KnownMistake[];
  merged: MergedHistory;
}

const HOT_FILES = 40;
const FAILURES = 50;
const TYPES_APART = 5;

export function periodOf({ label, from, to, compares }: Span, sources: PeriodSources): Period {
  const startedSince = (time: number) => (entry: Entry) => Date.parse(entry.date) >= time;
  const isWithin = startedSince(from.getTime());
  const entries = sources.entries.filter(isWithin);
  const active = sources.entries.filter(({ end }) => Date.parse(end) >= from.getTime());
  const earlier = sources.entries
    .filter(startedSince(2 * from.getTime() - to.getTime()))
    .filter((entry) => !isWithin(entry));
  const cost = costOf(sources.replies, { by: 'model', since: from });
  const bySession = costOf(sources.replies, { by: 'session', since: from });
  const calendar = new Calendar(from, to);
  const inBars = (daily: readonly number[]) =>
    calendar
      .sums(daily.map((usd, offset) => [dayAfter(cost.from ?? '', offset), usd]))
      .map((usd) => rounded(usd, 4));
  const failures = commonFailures(sources.mistakes, sources.shown, from);

  return {
    label,
    from: from.toISOString(),
    to: to.toISOString(),
    totals: totalsOf(entries),
    previous: compares ? totalsOf(earlier) : undefined,
    carriedOn: active.length - entries.length,
    usd: cost.totalUsd,
    unpriced: cost.unpriced,
    estimatedUsd: cost.estimatedUsd,
    estimated: cost.estimated,
    ...spendTables(active, bySession.groups, cost.groups),
    unit: calendar.unit,
    bars: calendar.bars,
    activity: byMainType(entries).map(([name, members]) => ({
      name,
      values: calendar.sums(members.map(({ date }) => [new Date(date), 1])),
    })),
    cost: inBars(cost.daily),
    estimatedCost: inBars(cost.dailyEstimated),
    hotFiles: hotFilesOf(groupedByFile(sources.shown.filter(isWithin)), HOT_FILES),
    failures: failures.slice(0, FAILURES),
    failureCount: failures.length,
    merged: mergedCodeIn(sources.merged, from, to),
  };
}

/** More colours than a few cannot be told apart. */
function byMainType(entries: readonly Entry[]): [string, Entry[]][] {
  const named = groupedBy(entries, typeOf).filter(([type]) => type !== 'other');
  const main = named.slice(0, TYPES_APART);
  const rest = entries.filter((entry) => !main.some(([type]) => type === typeOf(entry)));
  return rest.length > 0 ? [...main, ['other', rest]] : main;
}
