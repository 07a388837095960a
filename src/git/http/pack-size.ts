import { constants, inflateSync } from 'node:zlib';
import { MAX_OBJECT_BYTES } from '../object-reader.js';

const PACK_HEADER_BYTES = 12;
const OBJECT_COUNT_AT = 8;
const OFFSET_DELTA = 6;
const REF_DELTA = 7;
const ID_BYTES = 20;
const CONTINUES = 0x80;
/** Each instruction of a delta costs far more memory than its bytes. Our blobs are half this. */
const MAX_DELTA_BYTES = 2 * 1024 * 1024;
/** What keeping track of an object takes, however small it is. */
const OVERHEAD_BYTES = 200;

/**
 * How many bytes a pack's objects take once inflated, counted no further than past `limit`.
 * isomorphic-git would inflate any amount. Throws if the pack is damaged or an object is too large.
 */
export function inflatedSize(pack: Buffer, limit: number): number {
  const cursor = new Cursor(pack, PACK_HEADER_BYTES);
  let total = 0;
  for (let left = pack.readUInt32BE(OBJECT_COUNT_AT); left > 0 && total <= limit; left--) {
    total += OVERHEAD_BYTES + sizeOfNextObject(cursor);
  }
  return total;
}

function sizeOfNextObject(cursor: Cursor): number {
  const first = cursor.byte();
  const type = (first >> 4) & 0b111;
  const stored = (first & 0b1111) + (first & CONTINUES ? 16 * cursor.number() : 0);
  if (type !== OFFSET_DELTA && type !== REF_DELTA) {
    return cursor.inflate(atMost(MAX_OBJECT_BYTES, stored)).length;
  }

  if (type === OFFSET_DELTA) cursor.number();
  else cursor.position += ID_BYTES;
  // A delta starts with the size of its base, and then that of its result.
  const delta = new Cursor(cursor.inflate(atMost(MAX_DELTA_BYTES, stored)), 0);
  delta.number();
  return Math.max(stored, atMost(MAX_OBJECT_BYTES, delta.number()));
}

function atMost(limit: number, size: number): number {
  if (size <= limit) return size;
  throw new RangeError('an object is too large');
}

class Cursor {
  constructor(
    private readonly bytes: Buffer,
    public position: number,
  ) {}

  byte(): number {
    return this.bytes.readUInt8(this.position++);
  }

  /** Seven bits a byte, the lowest first. */
  number(): number {
    let value = 0;
    for (let weight = 1; ; weight *= CONTINUES) {
      const byte = this.byte();
      value += (byte % CONTINUES) * weight;
      if (byte < CONTINUES) return value;
    }
  }

  inflate(size: number): Buffer {
    // With `info`, it also tells how much input it took. Node's types leave that out.
    const { buffer, engine } = inflateSync(this.bytes.subarray(this.position), {
      info: true,
      maxOutputLength: size + 1,
      chunkSize: Math.max(size + 1, constants.Z_MIN_CHUNK),
    }) as unknown as { buffer: Buffer; engine: { bytesWritten: number } };
    this.position += engine.bytesWritten;
    return buffer;
  }
}
