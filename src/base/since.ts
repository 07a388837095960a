import { UsageError } from './errors.js';

const SPAN = /^(?:last |past |in |next )?(\d+|an? )?[ .]*([a-z]+?)s?(?:[ .]ago)?$/;
const YEAR_FIRST = /^(\d{4})[-/.](\d{1,2})(?:[-/.](\d{1,2}))?$/;
const YEAR_LAST = /^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})$/;
const WITH_TIME = /^\d{4}-\d\d-\d\d[t ]\d\d:\d\d/;
const WITH_MONTH_NAME = /^(?=.*\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))(?=.*\b\d{4}\b)/;

const HOUR = 3_600_000;
const FIXED_UNITS: [RegExp, number][] = [
  [/^min(ute)?$/, HOUR / 60],
  [/^h(ou)?r?$/, HOUR],
  [/^d(ay)?$/, 24 * HOUR],
  [/^w(ee)?k?$/, 7 * 24 * HOUR],
];
const MONTHS_IN: [RegExp, number][] = [
  [/^mo(nth)?$/, 1],
  [/^y(ea)?r?$/, 12],
];

/** Reads "7 days", "1 month" or a date. A date with no zone is in this machine's. */
export function parseSince(text: string, now = new Date()): Date {
  return parseTime(text, now, -1);
}

/** As `parseSince`, with a span that lies ahead. */
export function parseUntil(text: string, now = new Date()): Date {
  return parseTime(text, now, 1);
}

function parseTime(text: string, now: Date, direction: 1 | -1): Date {
  const words = text.trim().toLowerCase().replace(/\s+/g, ' ');
  const date = namedDay(words, now) ?? spanFrom(words, now, direction) ?? calendarDate(words);
  if (date && date.getFullYear() >= 0 && date.getFullYear() <= 9999) return date;
  throw new UsageError(
    `"${text}" is neither a date nor a span of time.`,
    'Write it like 2026-03-31, "7 days" or "1 month".',
  );
}

function namedDay(words: string, now: Date): Date | undefined {
  const daysBack = ['tomorrow', 'today', 'yesterday'].indexOf(words) - 1;
  if (daysBack < -1) return undefined;
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysBack);
}

function spanFrom(words: string, now: Date, direction: 1 | -1): Date | undefined {
  const [, amount = '', unit = ''] = SPAN.exec(words) ?? [];
  const count = direction * (/\d/.test(amount) ? Number(amount) : 1);
  const length = FIXED_UNITS.find(([name]) => name.test(unit))?.[1];
  if (length) return new Date(now.getTime() + count * length);

  const months = MONTHS_IN.find(([name]) => name.test(unit))?.[1];
  if (!months) return undefined;
  const date = new Date(now);
  date.setMonth(now.getMonth() + count * months);
  // A month before 31 March is the end of February.
  if (date.getDate() !== now.getDate()) date.setDate(0);
  return date;
}

function calendarDate(words: string): Date | undefined {
  const [, year, month, day = '1'] = YEAR_FIRST.exec(words) ?? [];
  if (year) return existingDay(Number(year), Number(month), Number(day));

  const [first, second, lastYear] = YEAR_LAST.exec(words)?.slice(1).map(Number) ?? [];
  if (first && second && lastYear) {
    const dayFirst = existingDay(lastYear, second, first);
    const monthFirst = existingDay(lastYear, first, second);
    if (!dayFirst || !monthFirst || first === second) return dayFirst ?? monthFirst;
    throw new UsageError(`"${words}" could be either of two dates.`, 'Write it like 2026-03-31.');
  }
  const isClear = WITH_TIME.test(words) || WITH_MONTH_NAME.test(words);
  return isClear ? new Date(words.replace(/(?<=\d)(st|nd|rd|th)\b/, '').toUpperCase()) : undefined;
}

function existingDay(year: number, month: number, day: number): Date | undefined {
  const date = new Date(year, month - 1, day);
  return date.getMonth() === month - 1 && date.getDate() === day ? date : undefined;
}

/** A time in the future was written by a wrong clock, and must not hold work up for good. */
export function isRecent(time: number | undefined, spanMs: number): boolean {
  return time !== undefined && Math.abs(Date.now() - time) < spanMs;
}
