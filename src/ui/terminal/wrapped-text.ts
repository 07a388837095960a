import wrapAnsi from 'wrap-ansi';

/** A line of the text, and a row within it. It keeps its meaning when the width changes. */
export interface Place {
  line: number;
  row: number;
}

/** Beyond this a line is cut before it is wrapped, which would otherwise take seconds. */
const PIECE_LENGTH = 4000;

/** Wraps a line only when it comes into view, so that a session of any length opens at once. */
export class WrappedText {
  private readonly wrapped = new Map<number, string[]>();

  constructor(
    readonly lines: readonly string[],
    readonly width: number,
  ) {}

  rowsFrom({ line, row }: Place, height: number): { line: number; text: string }[] {
    const rows = [];
    for (let next = line; next < this.lines.length && rows.length < row + height; next++) {
      rows.push(...this.rowsOf(next).map((text) => ({ line: next, text })));
    }
    return rows.slice(row, row + height);
  }

  /** Never so far that a window of this height would have room to spare. */
  moved(from: Place, distance: number, height: number): Place {
    const last = this.stepped({ line: this.lines.length, row: 0 }, -height);
    if (distance === Infinity) return last;
    const place = distance === -Infinity ? { line: 0, row: 0 } : this.stepped(from, distance);
    const isBeyond = place.line > last.line || (place.line === last.line && place.row > last.row);
    return isBeyond ? last : place;
  }

  private stepped(from: Place, distance: number): Place {
    let { line } = from;
    let row = from.row + distance;
    while (row < 0 && line > 0) row += this.rowsOf(--line).length;
    while (line < this.lines.length && row >= this.rowsOf(line).length) {
      row -= this.rowsOf(line++).length;
    }
    return { line, row: Math.max(0, row) };
  }

  private rowsOf(line: number): string[] {
    const rows = this.wrapped.get(line) ?? this.wrap(this.lines[line] ?? '');
    this.wrapped.set(line, rows);
    return rows;
  }

  /** Every row keeps the line's indentation. */
  private wrap(line: string): string[] {
    const indent = ' '.repeat(Math.min(line.length - line.trimStart().length, this.width / 2));
    const pieces = line.slice(indent.length).match(new RegExp(`.{1,${PIECE_LENGTH}}`, 'gsu')) ?? [
      '',
    ];
    const options = { hard: true, trim: false };
    return pieces
      .flatMap((piece) => wrapAnsi(piece, this.width - indent.length, options).split('\n'))
      .map((row, position) => indent + (position > 0 ? row.trimStart() : row));
  }
}
