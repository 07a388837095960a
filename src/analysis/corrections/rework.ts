/** Whether a turn changes the very lines that the turn before it wrote, which needs no language. */
import { checksum } from '../../base/checksum.js';
import type { EventOf } from '../../events/schema.js';

/** Plain JSON, and bounded. */
export interface Rework {
  /** Checksums of the lines that the last turn added, and of those that this one has. */
  before: string[];
  now: string[];
}

const MOST_LINES = 400;
/** Shorter ones are brackets and keywords. */
const SHORTEST_LINE = 12;

export function nextTurn(rework: Rework | undefined): Rework {
  return { before: rework?.now ?? [], now: [] };
}

/** Notes the edit, and says whether it took out a line of the last turn's. */
export function reworks(rework: Rework, { path, patch = '' }: EventOf<'edit'>): boolean {
  const lines = patch.split('\n', MOST_LINES).filter((line) => line.trim().length > SHORTEST_LINE);
  const marked = (mark: string) =>
    lines
      .filter((line) => line.startsWith(mark))
      .map((line) => checksum(path + line.slice(1, 100).trim()));
  const added = marked('+');
  rework.now = [...rework.now, ...added].slice(-MOST_LINES);
  if (rework.before.length === 0) return false;
  return marked('-').some((line) => rework.before.includes(line) && !added.includes(line));
}
