import { bucketOf } from './bucket.js';

/**
 * A map of short texts that survives JSON, for tens of thousands of entries of which a run needs a
 * few. They lie in a fixed number of strings, so loading and saving it builds nothing for each.
 */
export type PackedTable = Record<number, string>;

const BUCKETS = 1024;
const SEPARATORS = /[;=%]/g;

export function lookUpPacked(table: PackedTable, name: string): string | undefined {
  const bucket = table[bucketOf(name, BUCKETS)];
  if (bucket === undefined) return undefined;
  const label = labelOf(name);
  const found = bucket.lastIndexOf(label);
  if (found < 0) return undefined;
  const end = bucket.indexOf(';', found + label.length);
  return bucket.slice(found + label.length, end < 0 ? undefined : end);
}

/** `value` holds no semicolon. It hides any earlier one of that name. */
export function putPacked(table: PackedTable, name: string, value = ''): void {
  const bucket = bucketOf(name, BUCKETS);
  table[bucket] = (table[bucket] ?? '') + labelOf(name) + value;
}

function labelOf(name: string): string {
  return `;${name.replace(SEPARATORS, encodeURIComponent)}=`;
}
