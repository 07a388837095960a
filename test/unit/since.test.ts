import { expect, test } from 'vitest';
import { parseSince } from '../../src/base/since.js';

const now = new Date(2026, 2, 31, 12);

test.each([
  ['7 days', new Date(now.getTime() - 7 * 86_400_000)],
  ['7d', new Date(now.getTime() - 7 * 86_400_000)],
  [' 2.Weeks.ago ', new Date(now.getTime() - 14 * 86_400_000)],
  ['an hour ago', new Date(2026, 2, 31, 11)],
  ['1 month', new Date(2026, 1, 28, 12)],
  ['last year', new Date(2025, 2, 31, 12)],
  ['yesterday', new Date(2026, 2, 30)],
  ['2026-01-05', new Date(2026, 0, 5)],
  ['2026/1/5', new Date(2026, 0, 5)],
  ['2026-02', new Date(2026, 1, 1)],
  ['25.01.2026', new Date(2026, 0, 25)],
  ['1/25/2026', new Date(2026, 0, 25)],
  ['Jan 5th, 2026', new Date(2026, 0, 5)],
  ['5 January 2026', new Date(2026, 0, 5)],
  ['2026-01-05T10:00:00+02:00', new Date('2026-01-05T08:00:00Z')],
])('%s', (text, date) => {
  expect(parseSince(text, now)).toEqual(date);
});

test.each(['', '7', '3m', 'soon', '2026-02-30', '03/04/2026'])('"%s" is refused', (text) => {
  expect(() => parseSince(text, now)).toThrow(/neither|either of two/);
});
