import { readSync } from 'node:fs';
import { CLIP_ABOVE_BYTES, JsonClipper } from '../../base/json-clipper.js';
import { CUT_MARK } from '../../base/text.js';
import { decompressed } from './compressed.js';

export interface Line {
  /** Undefined for a line that is too large to read. */
  text: string | undefined;
  offset: number;
}

const NEWLINE = 0x0a;
const BYTE_ORDER_MARK = /^\uFEFF/;

/** A line that spans several reads, held in bounded memory however long it grows. */
class LongLine {
  private pieces: Buffer[] = [];
  private size = 0;
  private clipper: JsonClipper | undefined;

  constructor(readonly offset: number) {}

  add(piece: Buffer): void {
    this.size += piece.length;
    this.pieces.push(this.clipper ? piece : Buffer.from(piece));
    if (this.size <= CLIP_ABOVE_BYTES) return;
    this.clipper ??= new JsonClipper();
    for (const pending of this.pieces.splice(0)) this.clipper.write(pending);
  }

  finish(): Line {
    const bytes = this.clipper ? this.clipper.end() : Buffer.concat(this.pieces);
    return lineAt(this.offset, bytes?.toString());
  }
}

function lineAt(offset: number, text: string | undefined): Line {
  return { offset, text: offset === 0 ? text?.replace(BYTE_ORDER_MARK, '') : text };
}

/** The lines between two offsets of an open file, as many at a time as one read brings. */
export function readLines(
  file: number,
  range: { start: number; end: number },
  readBytes = 1024 * 1024,
): Generator<Line[]> {
  return linesOf(chunksOf(file, range, readBytes), range.start);
}

/** With the offsets that they had before. What cannot be decompressed is one damaged line. */
export function* readCompressedLines(file: number): Generator<Line[]> {
  let offset = 0;
  try {
    for (const lines of linesOf(decompressed(file), 0)) {
      offset = lines.at(-1)?.offset ?? offset;
      yield lines;
    }
  } catch (error) {
    // The decoder numbers its errors, while those of Node have names.
    if (typeof (error as { code?: unknown }).code === 'string') throw error;
    yield [{ offset: offset + 1, text: CUT_MARK }];
  }
}

function* chunksOf(file: number, range: { start: number; end: number }, readBytes: number) {
  const buffer = Buffer.allocUnsafe(Math.min(readBytes, Math.max(0, range.end - range.start)));
  for (let position = range.start; position < range.end;) {
    const wanted = Math.min(buffer.length, range.end - position);
    const length = readSync(file, buffer, 0, wanted, position);
    if (length === 0) return;
    yield buffer.subarray(0, length);
    position += length;
  }
}

function* linesOf(chunks: Iterable<Buffer>, firstOffset: number): Generator<Line[]> {
  let position = firstOffset;
  let unfinished: LongLine | undefined;
  for (const chunk of chunks) {
    const { length } = chunk;
    const lines: Line[] = [];
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      unfinished?.add(chunk.subarray(start, end));
      lines.push(
        unfinished?.finish() ?? lineAt(position + start, chunk.toString('utf8', start, end)),
      );
      unfinished = undefined;
      start = end + 1;
    }
    if (start < length) {
      unfinished ??= new LongLine(position + start);
      unfinished.add(chunk.subarray(start));
    }
    position += length;
    if (lines.length > 0) yield lines;
  }
  if (unfinished) yield [unfinished.finish()];
}
