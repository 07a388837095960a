import { parsePatch, structuredPatch } from 'diff';
import type { Change, Hunk } from './observation.js';

export interface Patch {
  text: string;
  added: number;
  removed: number;
}

/** The header of a hunk whose place in the file is not known. */
const UNPLACED = '@@ @@';

/** Past this many differing lines a diff is slow, and no more readable than both texts whole. */
const MAX_EDIT_LENGTH = 400;

export function patchOf(change: Change): Patch {
  const hunks = hunksOf(change);
  const patch = { text: '', added: 0, removed: 0 };
  for (const { lines } of hunks) {
    for (const line of lines) {
      if (line.startsWith('+')) patch.added++;
      else if (line.startsWith('-')) patch.removed++;
    }
  }
  patch.text = hunks.map(({ header, lines }) => `${header}\n${lines.join('\n')}`).join('\n');
  return patch;
}

/** The hunks of one file's unified diff, and none when it is malformed. */
export function hunksOfDiff(diff: string): Hunk[] {
  try {
    const hunks = parsePatch(diff).flatMap((file) => file.hunks);
    const isPlaced = ({ oldStart, newStart }: Hunk) => Number.isSafeInteger(oldStart + newStart);
    return hunks.every(isPlaced) ? hunks : [];
  } catch {
    return [];
  }
}

function hunksOf(change: Change): { header: string; lines: readonly string[] }[] {
  if ('hunks' in change) {
    return change.hunks.map((hunk) => ({ header: headerOf(hunk), lines: hunk.lines }));
  }
  if ('created' in change) {
    const lines = marked('+', change.created);
    return lines.length > 0 ? [{ header: `@@ -0,0 +1,${lines.length} @@`, lines }] : [];
  }
  return change.replacements
    .flatMap(({ before, after }) => differences(before, after))
    .map((lines) => ({ header: UNPLACED, lines }));
}

function headerOf({ oldStart, oldLines, newStart, newLines }: Hunk): string {
  return `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`;
}

function differences(before: string, after: string): string[][] {
  const options = { context: 3, maxEditLength: MAX_EDIT_LENGTH };
  const patch =
    before === '' || after === ''
      ? undefined
      : structuredPatch('', '', terminated(before), terminated(after), '', '', options);
  return patch?.hunks.map(({ lines }) => lines) ?? [marked('-', before).concat(marked('+', after))];
}

function marked(sign: string, text: string): string[] {
  if (text === '') return [];
  const lines = terminated(text).split('\n').slice(0, -1);
  return lines.map((line) => sign + line);
}

function terminated(text: string): string {
  return text.endsWith('\n') ? text : `${text}\n`;
}
