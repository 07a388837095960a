import { isInTime } from './claim.js';
import { isTelling } from './line-key.js';
import type { Subject } from './subject.js';
import { linesOf, type Patch, type Writing } from './writings.js';

/** The line before, the one after, and one beyond a line that someone else changed. */
const NEIGHBOURS = [-1, 1, -2];

/** Gives each blank, brace or other short line that is left to a neighbour that wrote such a line. */
export function followNeighbours({ arrivals, content }: Subject, links: Map<number, Writing>) {
  const keysByWriting = new Map<Writing, Set<string>>();
  const wrote = (writing: Writing, key: string) => {
    if (writing.kind !== 'patch') return false;
    const keys = keysByWriting.get(writing) ?? addedKeys(writing);
    keysByWriting.set(writing, keys);
    return keys.has(key);
  };
  const follow = (position: number) => {
    const key = content.keys[position] ?? '';
    if (links.has(position) || isTelling(key)) return;
    for (const step of NEIGHBOURS) {
      const writing = links.get(position + step);
      const arrival = arrivals.get(position);
      if (!writing || !isInTime(writing, arrival)) continue;
      if (arrival?.by !== arrivals.get(position + step)?.by) continue;
      if (key === '' ? Math.abs(step) > 1 : !wrote(writing, key)) continue;
      links.set(position, writing);
      return;
    }
  };
  const positions = [...arrivals.keys()];
  positions.forEach(follow);
  positions.reverse().forEach(follow);
}

function addedKeys(patch: Patch): Set<string> {
  return new Set(linesOf(patch).flatMap(({ key, isAdded }) => (isAdded ? key : [])));
}
