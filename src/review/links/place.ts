/** Finds where the lines of a patch stand in a file, whatever was done to it since. */
import type { KeyedText } from './keyed-text.js';
import type { PatchLine } from './writings.js';

/** Lines that follow each other both in the patch and in the file. */
export interface Stretch {
  lines: PatchLine[];
  /** Where they start and end in the file's text. */
  offset: number;
  end: number;
  /** How many of them are telling, context included. */
  weight: number;
}

export interface Placement {
  offset: number;
  stretch: Stretch;
}

/** A line was added once, so it has one place: where most of its surroundings agree. */
export function place(patch: readonly PatchLine[], file: KeyedText): Map<PatchLine, Placement> {
  const placements = new Map<PatchLine, Placement>();
  const taken = new Set<number>();
  const heaviestFirst = stretchesOf(patch, file).sort(
    (a, b) => b.weight - a.weight || b.lines.length - a.lines.length,
  );
  for (const stretch of heaviestFirst) {
    let { offset } = stretch;
    for (const line of stretch.lines) {
      if (line.isAdded && line.key !== '' && !placements.has(line) && !taken.has(offset)) {
        placements.set(line, { offset, stretch });
        taken.add(offset);
      }
      offset += line.key.length;
    }
  }
  return placements;
}

function stretchesOf(patch: readonly PatchLine[], file: KeyedText): Stretch[] {
  const stretches: Stretch[] = [];
  /** By how far the file is shifted against the patch: the line up to which that was followed. */
  const followed = new Map<number, number>();
  let patchOffset = 0;
  for (const [seed, { key, isTelling }] of patch.entries()) {
    for (const offset of isTelling ? file.offsetsOf(key) : []) {
      const shift = offset - patchOffset;
      if (seed < (followed.get(shift) ?? 0)) continue;
      const { nextLine, stretch } = grow(patch, seed, file.text, offset);
      followed.set(shift, nextLine);
      if (stretch.lines.some(({ isAdded }) => isAdded)) stretches.push(stretch);
    }
    patchOffset += key.length;
  }
  return stretches;
}

/** From one line that agrees, both ways for as long as the others do. */
function grow(patch: readonly PatchLine[], seed: number, text: string, seedOffset: number) {
  let [start, offset] = [seed, seedOffset];
  for (
    let line = patch[start - 1];
    line && text.endsWith(line.key, offset);
    line = patch[start - 1]
  ) {
    offset -= line.key.length;
    start--;
  }
  let [end, endOffset] = [seed, seedOffset];
  for (let line = patch[end]; line && text.startsWith(line.key, endOffset); line = patch[end]) {
    endOffset += line.key.length;
    end++;
  }
  const lines = patch.slice(start, end);
  const weight = lines.filter(({ isTelling }) => isTelling).length;
  return { stretch: { lines, offset, end: endOffset, weight }, nextLine: end };
}
