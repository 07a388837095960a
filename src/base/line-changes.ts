import { diffArrays } from 'diff';

/** Positions from 0, in the old lines and in the new. */
export interface LineChange {
  removed: number[];
  added: number[];
}

/** Past this many differing lines a diff is slow. */
const MAX_EDIT_LENGTH = 2000;

/** Each run of lines that differ. Where too many do, one change holds those that the other side lacks. */
export function lineChanges(before: string[], after: string[]): LineChange[] {
  const isOneSided = before.length === 0 || after.length === 0;
  const parts = isOneSided
    ? undefined
    : diffArrays(before, after, { maxEditLength: MAX_EDIT_LENGTH });
  if (!parts) return [{ removed: lacking(before, after), added: lacking(after, before) }];

  const changes: LineChange[] = [];
  let change: LineChange | undefined;
  let [old, now] = [0, 0];
  for (const { added, removed, value } of parts) {
    if (added || removed) {
      if (!change) changes.push((change = { removed: [], added: [] }));
      change[added ? 'added' : 'removed'].push(...value.map((_, at) => at + (added ? now : old)));
    } else change = undefined;
    if (!added) old += value.length;
    if (!removed) now += value.length;
  }
  return changes;
}

function lacking(lines: readonly string[], others: readonly string[]): number[] {
  const known = new Set(others);
  return lines.flatMap((line, position) => (known.has(line) ? [] : position));
}
