import { localDateOf } from '../cost/report.js';
import type { Bars } from './data.js';

export const DAY_MS = 24 * 60 * 60_000;
const MOST_BARS = 100;

export function dayAfter(day: string, offset: number): Date {
  const date = new Date(`${day}T12:00`);
  date.setDate(date.getDate() + offset);
  return date;
}

/** The bars of a chart, in local time. */
export class Calendar implements Bars {
  readonly unit: Bars['unit'];
  readonly bars: string[];

  constructor(from: Date, to: Date, mostDays = MOST_BARS) {
    const days = Math.ceil((to.getTime() - from.getTime()) / DAY_MS);
    if (days <= mostDays) this.unit = 'day';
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
