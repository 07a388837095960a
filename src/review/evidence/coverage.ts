/** How much of a diff the sessions explain, of what someone had to write. */
import { keyOf } from '../../events/line-key.js';
import type { Evidence, ReviewedFile } from './evidence.js';

export interface Coverage {
  lines: number;
  explained: number;
  /** Most lines first. Positions count from 0. */
  unexplained: { file: ReviewedFile; positions: number[] }[];
}

/** Leaves out generated files, blank lines, and lines that were only moved or reformatted. */
export function coverageOf({ files, timeline }: Pick<Evidence, 'files' | 'timeline'>): Coverage {
  const removed = new Set(
    files.flatMap((file) => file.removed.map((at) => keyOf(file.before[at] ?? ''))),
  );
  // With `capture: summary` there is no patch to compare, and the edit is all that can be known.
  const uncomparable = new Set(
    timeline.flatMap((event) =>
      event.kind === 'edit' && event.withheld === 'config' ? event.path : [],
    ),
  );
  const coverage: Coverage = { lines: 0, explained: 0, unexplained: [] };
  for (const file of files.filter(({ isGenerated }) => !isGenerated)) {
    const open = file.added.filter((position) => {
      const key = keyOf(file.after[position] ?? '');
      return key !== '' && !file.links.has(position) && !removed.has(key);
    });
    const positions = uncomparable.has(file.path) ? [] : open;
    coverage.lines += file.links.size + open.length;
    coverage.explained += file.links.size + open.length - positions.length;
    if (positions.length > 0) coverage.unexplained.push({ file, positions });
  }
  coverage.unexplained.sort((a, b) => b.positions.length - a.positions.length);
  return coverage;
}
