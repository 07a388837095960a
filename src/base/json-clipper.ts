const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const SPACE = 0x20;

/** Far more than is stored of any string, so the cut is out of sight of what is kept. */
const HEAD_BYTES = 768 * 1024;
const TAIL_BYTES = 128 * 1024;
const CUT_MARK = Buffer.from('\\n[cut]\\n');

/** JSON up to this size is parsed as it is. */
export const CLIP_ABOVE_BYTES = 4 * 1024 * 1024;
/** JSON that is still larger after clipping is refused. */
export const MAX_CLIPPED_BYTES = 32 * 1024 * 1024;

/**
 * Takes JSON of any size piece by piece and keeps only the two ends of each huge string, so that
 * a tool call with 200 MB of output is read in bounded memory.
 */
export class JsonClipper {
  private kept: Buffer[] = [];
  private keptBytes = 0;
  private inString = false;
  private escaped = false;
  private stringBytes = 0;
  /** The start and the end of the string being read. */
  private head: Buffer[] = [];
  private tail = Buffer.alloc(0);

  write(bytes: Buffer): void {
    let start = 0;
    while (start < bytes.length) {
      const quote = this.inString ? this.closingQuote(bytes, start) : bytes.indexOf(QUOTE, start);
      const piece = bytes.subarray(start, quote < 0 ? bytes.length : quote);
      if (this.inString) this.addToString(piece);
      else this.keep(Buffer.from(piece));
      if (quote < 0) return;
      if (this.inString) this.endString();
      this.inString = !this.inString;
      this.keep(Buffer.of(QUOTE));
      start = quote + 1;
    }
  }

  /** The clipped JSON, or undefined when it is too large even so. */
  end(): Buffer | undefined {
    return this.keptBytes > MAX_CLIPPED_BYTES ? undefined : Buffer.concat(this.kept);
  }

  private closingQuote(bytes: Buffer, start: number): number {
    for (let position = start; position < bytes.length; position++) {
      const byte = bytes[position];
      if (this.escaped) this.escaped = false;
      else if (byte === BACKSLASH) this.escaped = true;
      else if (byte === QUOTE) return position;
    }
    return -1;
  }

  private addToString(piece: Buffer): void {
    const room = Math.max(0, HEAD_BYTES - this.stringBytes);
    this.stringBytes += piece.length;
    if (room > 0) this.head.push(Buffer.from(piece.subarray(0, room)));
    if (piece.length <= room) return;
    const latest = piece.subarray(Math.max(room, piece.length - TAIL_BYTES));
    this.tail = Buffer.concat([this.tail, latest]).subarray(-TAIL_BYTES);
  }

  private endString(): void {
    const head = Buffer.concat(this.head);
    const { tail } = this;
    if (this.stringBytes === head.length + tail.length) {
      this.keep(Buffer.concat([head, tail]));
    } else {
      // After a space or line break, a cut splits no escape, no character and no secret.
      const headEnd = Math.max(head.lastIndexOf(SPACE) + 1, after(head.lastIndexOf('\\n')));
      const tailStart = after(tail.indexOf('\\n')) || tail.indexOf(SPACE) + 1 || tail.length;
      this.keep(Buffer.concat([head.subarray(0, headEnd), CUT_MARK, tail.subarray(tailStart)]));
    }
    this.head = [];
    this.tail = Buffer.alloc(0);
    this.stringBytes = 0;
  }

  private keep(bytes: Buffer): void {
    this.keptBytes += bytes.length;
    if (this.keptBytes > MAX_CLIPPED_BYTES) this.kept = [];
    else this.kept.push(bytes);
    // Many tiny buffers cost far more memory than the bytes in them.
    if (this.kept.length % 4096 === 4095) this.kept.push(Buffer.concat(this.kept.splice(-4000)));
  }
}

function after(lineBreak: number): number {
  return lineBreak < 0 ? 0 : lineBreak + 2;
}
