/** Vectors one after another, each as its scale and then a byte a dimension. */
import { dot, type Vector } from './vectors.js';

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
export function unpack(bytes: Buffer, dimensions: number, position = 0) {
  const start = position * packedBytes(dimensions);
  const values = new Int8Array(bytes.buffer, bytes.byteOffset + start + SCALE_BYTES, dimensions);
  return { scale: bytes.readFloatLE(start), values };
}

/** With each of the packed vectors. These are cosines where all have length 1. */
export function dotsWith(target: Vector, bytes: Buffer): number[] {
  const length = bytes.length / packedBytes(target.length);
  return Array.from({ length }, (_, position) => {
    const { scale, values } = unpack(bytes, target.length, position);
    return scale * dot(target, values);
  });
}
