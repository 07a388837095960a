const EIGHTHS = ' ▏▎▍▌▋▊▉';
const LEVELS = '▁▂▃▄▅▆▇█';
const PIPE_WIDTH = 100;

/** The width that a report is laid out for. A pipe has none of its own. */
export function reportWidth(width: number): number {
  return Number.isFinite(width) ? width : PIPE_WIDTH;
}

/** At most `width` cells long. Anything above nothing shows. */
export function bar(value: number, largest: number, width: number): string {
  if (value <= 0 || largest <= 0) return '';
  const eighths = Math.max(1, Math.round((Math.min(value, largest) / largest) * width * 8));
  return '█'.repeat(eighths >> 3) + EIGHTHS.charAt(eighths % 8).trim();
}

/** A cell a value, or for several together where `width` has too few. Nothing is a dot. */
export function sparkline(values: readonly number[], width: number): string {
  const span = Math.ceil(values.length / Math.max(1, width));
  const cells: number[] = [];
  for (const [position, value] of values.entries()) {
    const cell = Math.floor(position / span);
    cells[cell] = (cells[cell] ?? 0) + value;
  }
  const largest = Math.max(...cells);
  return cells
    .map((cell) =>
      cell > 0 ? LEVELS.charAt(Math.ceil((cell / largest) * LEVELS.length) - 1) : '·',
    )
    .join('');
}

/** Pads on the left, so that numbers line up in a column. */
export function rightAligned(
  rows: readonly (readonly string[])[],
  ...columns: number[]
): string[][] {
  const widths = new Map(
    columns.map((at) => [at, Math.max(...rows.map((row) => row[at]?.length ?? 0))]),
  );
  return rows.map((row) => row.map((cell, at) => cell.padStart(widths.get(at) ?? 0)));
}
