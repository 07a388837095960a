/**
 * A model as one file that a hook can use at once: the length of a JSON header, the header, the
 * table of pieces, and then each piece's packed vector.
 */
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { pack, packedBytes, unpack } from './packed.js';
import type { PieceTable } from './pieces.js';

/** Goes up when the layout, or the meaning of a row, changes. */
const FORMAT = 1;
const NUMBER_BYTES = 4;
const LONGEST_HEADER = 2 ** 16;

export interface ModelHeader {
  name: string;
  dimensions: number;
  rows: number;
  isUnaccented: boolean;
}

type StoredHeader = ModelHeader & { format: number; slots: number };

export function modelBytes(
  header: ModelHeader,
  { slots, scores }: PieceTable,
  vectorOf: (row: number) => Float32Array,
): Buffer {
  const stored: StoredHeader = { format: FORMAT, ...header, slots: slots.length };
  const json = Buffer.from(JSON.stringify(stored));
  const { tableStart, rowsStart, rowBytes, size } = layoutOf(stored, json.length);
  const bytes = Buffer.alloc(size);
  json.copy(bytes, bytes.writeUInt32LE(json.length));
  bytes.set(new Uint8Array(slots.buffer), tableStart);
  bytes.set(new Uint8Array(scores.buffer), tableStart + slots.byteLength);
  for (let row = 0; row < header.rows; row++) {
    bytes.set(pack(vectorOf(row)), rowsStart + row * rowBytes);
  }
  return bytes;
}

export class ModelFile {
  readonly header: StoredHeader;
  readonly pieces: PieceTable;
  private readonly file: number;
  private readonly layout: ReturnType<typeof layoutOf>;

  /** Throws for a file that was cut short or has another format. */
  constructor(path: string) {
    this.file = openSync(path, 'r');
    try {
      const length = Math.min(this.read(0, NUMBER_BYTES).readUInt32LE(), LONGEST_HEADER);
      this.header = JSON.parse(this.read(NUMBER_BYTES, length).toString()) as StoredHeader;
      this.layout = layoutOf(this.header, length);
      const { format, slots, rows } = this.header;
      const { tableStart, rowsStart, size } = this.layout;
      if (format !== FORMAT || fstatSync(this.file).size !== size) throw new Error('unusable');
      const { buffer } = this.read(tableStart, rowsStart - tableStart);
      this.pieces = {
        slots: new Int32Array(buffer, 0, slots),
        scores: new Float32Array(buffer, slots * NUMBER_BYTES, rows),
      };
    } catch (error) {
      this.close();
      throw error;
    }
  }

  row(row: number) {
    const { rowsStart, rowBytes } = this.layout;
    return unpack(this.read(rowsStart + row * rowBytes, rowBytes), this.header.dimensions);
  }

  close(): void {
    closeSync(this.file);
  }

  private read(start: number, length: number): Buffer {
    const bytes = Buffer.alloc(length);
    readSync(this.file, bytes, 0, length, start);
    return bytes;
  }
}

function layoutOf({ slots, rows, dimensions }: StoredHeader, headerBytes: number) {
  const tableStart = NUMBER_BYTES + headerBytes;
  const rowsStart = tableStart + (slots + rows) * NUMBER_BYTES;
  const rowBytes = packedBytes(dimensions);
  return { tableStart, rowsStart, rowBytes, size: rowsStart + rows * rowBytes };
}
