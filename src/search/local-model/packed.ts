/** Vectors one after another, each as its scale and then a byte a dimension. */ import { dot } from './vectors.js';

const SCALE_BYTES = 4;
const LARGEST_BYTE = 127;

export function packedBytes(dimensions: number): number {
  return SCALE_BYTES + dimensions;
}

export function pack(vector: Float32Array): Buffer {
  let largest = 0;
  for (const value of vector) largest = Math.max(largest, Math.abs(value));
  const scale = largest / LARGEST_BYTE;
  const bytes = Buffer.alloc(packedBytes(vector.length));
  bytes.writeFloatLE(scale);
  for (let at = 0; at < vector.length; at++) {
    bytes[SCALE_BYTES + at] = Math.round((vector[at] ?? 0) / scale);
  }
  return bytes;
}

/** Each value times `scale` is about the original. */
export function unpack(bytes: Buffer) {
  const start = bytes.byteOffset + SCALE_BYTES;
  const values = new Int8Array(bytes.buffer, start, bytes.length - SCALE_BYTES);
  return { scale: bytes.readFloatLE(), values };
}

/** With each of the packed vectors. These are cosines where all have length 1. */
export function dotsWith(target: Float32Array, bytes: Buffer): number[] {
  const size = packedBytes(target.length);
  return Array.from({ length: bytes.length / size }, (_, row) => {
    const { scale, values } = unpack(bytes.subarray(row * size, (row + 1) * size));
    return scale * dot(target, values);
  });
}
