/**
 * The notes' vectors, in a file of their own that only the prompt hook makes or reads: a header, the
 * signs of each, and then each in full. The signs alone tell which few are worth reading.
 */
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { unlessMissing, writeIfPossible } from '../../base/private-files.js';
import { dotsWith, pack, packedBytes } from '../../search/local-model/packed.js';
import { nearestBySigns, signsOf } from '../../search/local-model/signs.js';

export interface NoteVectors {
  path: string;
  /** Differs whenever the vectors would. */
  version: string;
  notes: number;
  vectorOf: (note: number) => Float32Array;
}

type ReadBytes = (start: number, length: number) => Buffer;

const COMPARED_IN_FULL = 40;

/** By note: for the nearest few, and for those that are `wanted` besides. */
export function cosinesWith(
  target: Float32Array,
  vectors: NoteVectors,
  wanted: Iterable<number>,
): Map<number, number> {
  const { path, version, notes } = vectors;
  const header = Buffer.from(`${version}\n`);
  const signs = signsOf(target);
  const rowsStart = header.length + notes * signs.byteLength;
  const rowBytes = packedBytes(target.length);
  const compare = (read: ReadBytes) => {
    const all = new Int32Array(read(header.length, rowsStart - header.length).buffer);
    const chosen = [...new Set([...nearestBySigns(signs, all, COMPARED_IN_FULL), ...wanted])];
    const rows = chosen.map((note) => read(rowsStart + note * rowBytes, rowBytes));
    const cosines = dotsWith(target, Buffer.concat(rows));
    return new Map(chosen.map((note, at) => [note, cosines[at] ?? 0]));
  };

  const file = unlessMissing(() => openSync(path, 'r'));
  if (file !== undefined) {
    const read = copying((bytes, start) => readSync(file, bytes, 0, bytes.length, start));
    try {
      const isWhole = fstatSync(file).size === rowsStart + notes * rowBytes;
      if (isWhole && header.equals(read(0, header.length))) return compare(read);
    } finally {
      closeSync(file);
    }
  }
  const made = Buffer.concat([header, ...contentOf(vectors)]);
  writeIfPossible(path, made);
  return compare(copying((bytes, start) => made.copy(bytes, 0, start)));
}

function contentOf({ notes, vectorOf }: NoteVectors): Buffer[] {
  const vectors = Array.from({ length: notes }, (_, note) => vectorOf(note));
  return [...vectors.map((vector) => Buffer.from(signsOf(vector).buffer)), ...vectors.map(pack)];
}

/** Into memory of its own, which can then be read as wider numbers. */
function copying(fill: (bytes: Buffer, start: number) => void): ReadBytes {
  return (start, length) => {
    const bytes = Buffer.alloc(length);
    fill(bytes, start);
    return bytes;
  };
}
