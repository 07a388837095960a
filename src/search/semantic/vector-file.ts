/** Embeddings by the hash of their text: a line that names their shape, then rows of one size. */
import { readFileSync } from 'node:fs';
import { writePrivateFile } from '../../base/private-files.js';

export const KEY_LENGTH = 16;

export interface VectorFile {
  path: string;
  model: string;
  dimensions: number;
}

/** Empty when the file is missing, cut short or from another model. */
export function readVectors(file: VectorFile): Map<string, Int8Array> {
  const vectors = new Map<string, Int8Array>();
  const header = headerOf(file);
  const rowSize = KEY_LENGTH + file.dimensions;
  try {
    const bytes = readFileSync(file.path);
    const isWhole = (bytes.length - header.length) % rowSize === 0;
    if (!isWhole || !header.equals(bytes.subarray(0, header.length))) return vectors;
    for (let row = header.length; row < bytes.length; row += rowSize) {
      const start = row + KEY_LENGTH;
      const vector = new Int8Array(bytes.buffer, bytes.byteOffset + start, file.dimensions);
      vectors.set(bytes.toString('latin1', row, start), vector);
    }
  } catch {
    // They are embedded again.
  }
  return vectors;
}

export function writeVectors(file: VectorFile, vectors: ReadonlyMap<string, Int8Array>): void {
  const rows = [...vectors].flatMap(([key, vector]) => [Buffer.from(key), Buffer.from(vector)]);
  try {
    writePrivateFile(file.path, Buffer.concat([headerOf(file), ...rows]));
  } catch {
    // A read-only or full disk only makes the next run slower.
  }
}

function headerOf({ model, dimensions }: VectorFile): Buffer {
  return Buffer.from(`${JSON.stringify([model, dimensions])}\n`);
}
