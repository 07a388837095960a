/** What a session's record lacks, because its transcript could not be made sense of. */
import * as z from 'zod/mini';
import { counted, listed } from '../base/text.js';
import type { EventOf } from './schema.js';

export type Gap = NonNullable<EventOf<'head'>['gap']>;

const NAMES_KEPT = 5;
const FIELDS = {
  record: 'unknownRecords',
  line: 'damagedLines',
  call: 'callsWithoutResult',
} as const;

export const gapCountsSchema = z.object({
  unknownRecords: z.int(),
  damagedLines: z.int(),
  callsWithoutResult: z.int(),
  /** The alphabetically first few types of those records, and tools of those calls. */
  names: z.array(z.string()),
});

export type GapCounts = z.infer<typeof gapCountsSchema>;

export function gapIn(event: { kind: string; gap?: Gap }): Gap | undefined {
  return event.gap;
}

export function countOf({ what, name }: Gap): GapCounts {
  return { ...sumOfGaps([]), [FIELDS[what]]: 1, names: name === undefined ? [] : [name] };
}

export function sumOfGaps(all: readonly (GapCounts | undefined)[]): GapCounts {
  const sum = (field: (typeof FIELDS)[Gap['what']]) =>
    all.reduce((total, counts) => total + (counts?.[field] ?? 0), 0);
  const names = new Set(all.flatMap((counts) => counts?.names ?? []));
  return {
    unknownRecords: sum('unknownRecords'),
    damagedLines: sum('damagedLines'),
    callsWithoutResult: sum('callsWithoutResult'),
    names: [...names].sort().slice(0, NAMES_KEPT),
  };
}

/** As in "2 records that were not understood and 1 tool call with no result (Bash, hologram)". */
export function describeGaps(counts: GapCounts): string {
  const { unknownRecords: records, damagedLines: lines, callsWithoutResult: calls, names } = counts;
  const parts = [
    records > 0 && `${counted(records, 'record that was', 'records that were')} not understood`,
    lines > 0 && counted(lines, 'unreadable line'),
    calls > 0 && `${counted(calls, 'tool call')} with no result`,
  ].filter((part) => part !== false);
  return listed(parts, parts.length) + (names.length > 0 ? ` (${names.join(', ')})` : '');
}
