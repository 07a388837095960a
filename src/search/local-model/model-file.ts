/**
 * A model as one file that a hook can use at once: the length of a JSON header, the header, the
 * tables of pieces, and then each piece's packed vector.
 */
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { pack, packedBytes, unpack } from './packed.js';
import type { PieceTable } from './pieces.js';

/** Goes up when the layout, or the meaning of a row, changes. */
const FORMAT = 1;
const LENGTH_BYTES = 4;
const LONGEST_HEADER = 2 ** 16;

export interface ModelHeader {
  name: string;
  dimensions: number;
  rows: number;
  isUnaccented: boolean;
}

/** Most prompts need only the pieces in ASCII, which are much quicker to read than all. */
export type Alphabet = 'ascii' | 'all';

type StoredHeader = ModelHeader & { format: number; tableBytes: Record<Alphabet, number> };

export function modelBytes(
  header: ModelHeader,
  { ascii, all }: Record<Alphabet, PieceTable>,
  vectorOf: (row: number) => Float32Array,
): Buffer {
  const tableBytes = { ascii: ascii.byteLength, all: all.byteLength };
  const stored: StoredHeader = { format: FORMAT, ...header, tableBytes };
  const json = Buffer.from(JSON.stringify(stored));
  const { tableStarts, rowsStart, rowBytes, size } = layoutOf(stored, json.length);
  const bytes = Buffer.alloc(size);
  json.copy(bytes, bytes.writeUInt32LE(json.length));
  bytes.set(new Uint8Array(ascii.buffer), tableStarts.ascii);
  bytes.set(new Uint8Array(all.buffer), tableStarts.all);
  for (let row = 0; row < header.rows; row++) {
    bytes.set(pack(vectorOf(row)), rowsStart + row * rowBytes);
  }
  return bytes;
}

export class ModelFile {
  readonly header: StoredHeader;
  private readonly file: number;
  private readonly layout: ReturnType<typeof layoutOf>;
  private readonly tables: Partial<Record<Alphabet, PieceTable>> = {};

  /** Throws for a file that was cut short or has another format. */
  constructor(path: string) {
    this.file = openSync(path, 'r');
    try {
      const length = Math.min(this.read(0, LENGTH_BYTES).readUInt32LE(), LONGEST_HEADER);
      this.header = JSON.parse(this.read(LENGTH_BYTES, length).toString()) as StoredHeader;
      this.layout = layoutOf(this.header, length);
      const isWhole = fstatSync(this.file).size === this.layout.size;
      if (this.header.format !== FORMAT || !isWhole) throw new Error('the model is unusable');
    } catch (error) {
      this.close();
      throw error;
    }
  }

  pieces(alphabet: Alphabet): PieceTable {
    const [start, length] = [this.layout.tableStarts[alphabet], this.header.tableBytes[alphabet]];
    return (this.tables[alphabet] ??= new Int32Array(this.read(start, length).buffer));
  }

  row(row: number) {
    const { rowsStart, rowBytes } = this.layout;
    return unpack(this.read(rowsStart + row * rowBytes, rowBytes));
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

function layoutOf({ tableBytes, rows, dimensions }: StoredHeader, headerBytes: number) {
  const ascii = LENGTH_BYTES + headerBytes;
  const all = ascii + tableBytes.ascii;
  const rowsStart = all + tableBytes.all;
  const rowBytes = packedBytes(dimensions);
  return { tableStarts: { ascii, all }, rowsStart, rowBytes, size: rowsStart + rows * rowBytes };
}
