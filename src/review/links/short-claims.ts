/** Which lines a patch accounts for when it adds only short ones, such as `.tmp` or `port: 80`. */
import { committedNext, type Claim } from './claim.js';
import type { Subject } from './subject.js';
import { hunksOf, type Patch, type PatchLine } from './writings.js';

/** Such a line says so little that its commit must follow soon. */
const COMMITTED_WITHIN_MS = 24 * 60 * 60_000;

export function shortClaims(subject: Subject, patch: Patch): Claim[] {
  if (!subject.names.includes(patch.path) || patch.overwrites) return [];
  const hunks = hunksOf(patch);
  if (hunks.flat().some(({ isAdded, isTelling }) => isAdded && isTelling)) return [];
  const isSoon = (position: number) => {
    const { by = 0, firstBy = by } = subject.arrivals.get(position) ?? {};
    return Math.min(firstBy, Date.now()) - patch.time < COMMITTED_WITHIN_MS;
  };
  const positions = hunks.flatMap((hunk) => positionsOf(subject, hunk)).filter(isSoon);
  const next = committedNext(subject, patch, positions);
  return next.map((position) => ({ position, writing: patch, grounds: 'short-lines' }));
}

/** The whole hunk must stand in one place, where it did not before. */
function positionsOf({ content, base }: Subject, hunk: readonly PatchLine[]): number[] {
  if (!hunk.some(({ isAdded, key }) => isAdded && /[\p{L}\p{N}]/u.test(key))) return [];
  const placesIn = (keys: readonly string[]) =>
    [...keys.keys()].filter((start) => hunk.every(({ key }, at) => keys[start + at] === key));
  const [start, another] = placesIn(content.keys);
  if (start === undefined || another !== undefined) return [];
  if (base && placesIn(base.content.keys).length > 0) return [];
  return hunk.flatMap(({ isAdded }, at) => (isAdded ? start + at : []));
}
