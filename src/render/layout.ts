import { stripVTControlCharacters } from 'node:util';
import { shorten } from '../base/text.js';

const GAP = '  ';
const LAST_COLUMN_AT_LEAST = 20;

export function indented(lines: readonly string[]): string[] {
  return lines.map((line) => (line === '' ? '' : `  ${line}`));
}

/** Aligns cells. The last column, which must be uncoloured if `width` is set, is cut to fit. */
export function columns(rows: readonly (readonly string[])[], width = Infinity): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.slice(0, -1).entries()) {
      widths[column] = Math.max(widths[column] ?? 0, visibleLength(cell));
    }
  }
  const used = widths.reduce((sum, each) => sum + each + GAP.length, 0);
  const room = Math.max(LAST_COLUMN_AT_LEAST, width - used);
  const fit = (cell: string, column: number) => {
    const columnWidth = widths[column];
    if (columnWidth === undefined) return shorten(cell, room);
    return cell + ' '.repeat(Math.max(0, columnWidth - visibleLength(cell)));
  };
  return rows.map((row) => row.map(fit).join(GAP).trimEnd());
}

function visibleLength(cell: string): number {
  return stripVTControlCharacters(cell).length;
}

/** A title and its lines, after a blank one. Nothing at all when there are no lines. */
export function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? ['', title, ...indented(lines)] : [];
}
