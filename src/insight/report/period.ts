import { localDateOf, type Cost } from '../cost/report.js';
import { groupedBy, rounded, type Entry } from '../counting.js';
import { totalsOf, typeOf } from '../digest.js';
import { groupedByFile, hotFilesOf } from '../graph.js';
import type { Period } from './data.js';
import { commonFailures, type FailedRun } from './failures.js';

export interface PeriodSources {
  label: string;
  from: Date;
  to: Date;
  compares: boolean;
  /** Those before `from` too, for the comparison. */
  entries: readonly Entry[];
  /** Whether its words and paths may be shown. */
  isShown: (entry: Entry) => boolean;
  cost: Cost;
  failedRuns: readonly FailedRun[];
}

const DAY_MS = 24 * 60 * 60_000;
const MOST_BARS = 100;
const HOT_FILES = 40;
const FAILURES = 12;
const SESSIONS_PER_FAILURE = 50;
const TYPES_APART = 5;

export function periodOf(sources: PeriodSources): Period {
  const { label, from, to, cost } = sources;
  const startedSince = (time: number) => (entry: Entry) => Date.parse(entry.date) >= time;
  const isWithin = startedSince(from.getTime());
  const entries = sources.entries.filter(isWithin);
  const earlier = sources.entries
    .filter(startedSince(2 * from.getTime() - to.getTime()))
    .filter((entry) => !isWithin(entry));
  const calendar = new Calendar(from, to);
  const inBars = (daily: readonly number[]) =>
    calendar
      .sums(daily.map((usd, offset) => [dayAfter(cost.from ?? '', offset), usd]))
      .map((usd) => rounded(usd, 4));
  const failures = commonFailures(sources.failedRuns.filter(({ at }) => at >= from.toISOString()));

  return {
    label,
    from: from.toISOString(),
    to: to.toISOString(),
    totals: totalsOf(entries),
    previous: sources.compares ? totalsOf(earlier) : undefined,
    usd: cost.totalUsd,
    unpriced: cost.unpriced,
    estimatedUsd: cost.estimatedUsd,
    estimated: cost.estimated,
    models: cost.groups.map(({ name, usd, estimatedUsd }) => ({ name, usd, estimatedUsd })),
    unit: calendar.unit,
    bars: calendar.bars,
    activity: byMainType(entries).map(([name, members]) => ({
      name,
      values: calendar.sums(members.map(({ date }) => [new Date(date), 1])),
    })),
    cost: inBars(cost.daily),
    estimatedCost: inBars(cost.dailyEstimated),
    hotFiles: hotFilesOf(groupedByFile(entries.filter(sources.isShown)), HOT_FILES),
    failures: failures
      .slice(0, FAILURES)
      .map((each) => ({ ...each, sessions: each.sessions.slice(0, SESSIONS_PER_FAILURE) })),
  };
}

/** More colours than a few cannot be told apart. */
function byMainType(entries: readonly Entry[]): [string, Entry[]][] {
  const named = groupedBy(entries, typeOf).filter(([type]) => type !== 'other');
  const main = named.slice(0, TYPES_APART);
  const rest = entries.filter((entry) => !main.some(([type]) => type === typeOf(entry)));
  return rest.length > 0 ? [...main, ['other', rest]] : main;
}

function dayAfter(day: string, offset: number): Date {
  const date = new Date(`${day}T12:00`);
  date.setDate(date.getDate() + offset);
  return date;
}

/** The bars of a chart, in local time. */
class Calendar {
  readonly unit: Period['unit'];
  readonly bars: string[];

  constructor(from: Date, to: Date) {
    const days = Math.ceil((to.getTime() - from.getTime()) / DAY_MS);
    if (days <= MOST_BARS) this.unit = 'day';
    else this.unit = days <= 7 * MOST_BARS ? 'week' : 'month';
    const everyDay = Array.from({ length: days + 1 }, (_, offset) =>
      dayAfter(localDateOf(from), offset),
    );
    const bars = new Set(everyDay.map((day) => this.barOf(day)));
    this.bars = [...bars].filter((bar) => bar <= this.barOf(to));
  }

  sums(amounts: readonly [Date, number][]): number[] {
    const sums = new Map<string, number>();
    for (const [time, amount] of amounts) {
      const bar = this.barOf(time);
      sums.set(bar, (sums.get(bar) ?? 0) + amount);
    }
    return this.bars.map((bar) => sums.get(bar) ?? 0);
  }

  private barOf(time: Date): string {
    const daysSinceMonday = (time.getDay() + 6) % 7;
    const back = { day: 0, week: daysSinceMonday, month: time.getDate() - 1 }[this.unit];
    return localDateOf(dayAfter(localDateOf(time), -back));
  }
}
