import { compareText } from '../base/text.js';
import type { SessionRecord } from '../store/index/record.js';

/** A session's index record, and the repository that it belongs to. */
export interface Entry extends SessionRecord {
  project: string;
}

/** Largest first, and then by name. An item may be in several groups. */
export function groupedBy<Item>(
  items: readonly Item[],
  namesOf: (item: Item) => string | readonly string[],
): [string, Item[]][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    for (const name of new Set([namesOf(item)].flat())) {
      const group = groups.get(name) ?? [];
      group.push(item);
      groups.set(name, group);
    }
  }
  return [...groups].sort(
    ([a, first], [b, second]) => second.length - first.length || compareText(a, b),
  );
}

export function sumOf<Item>(
  items: readonly Item[],
  amountOf: (item: Item) => number | undefined,
): number {
  return items.reduce((sum, item) => sum + (amountOf(item) ?? 0), 0);
}

/** Without pauses. */
export function minutesOf(records: readonly SessionRecord[]): number {
  return Math.round(sumOf(records, ({ active, duration }) => active ?? duration));
}

export function rounded(value: number, digits = 1): number {
  return Number(value.toFixed(digits));
}

export const PRIVATE_INTENT = 'A private session';
