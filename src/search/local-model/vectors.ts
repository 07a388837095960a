/** Plain loops, since these run over millions of numbers in a process that has only just started. */

export type Vector = Float32Array | Int8Array;

export function dot(a: Vector, b: Vector): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] ?? 0) * (b[at] ?? 0);
  return sum;
}

export function addTo(sum: Float32Array, vector: Vector, factor = 1): void {
  for (let at = 0; at < sum.length; at++) sum[at] = (sum[at] ?? 0) + factor * (vector[at] ?? 0);
}

export function lengthOf(vector: Vector): number {
  return Math.sqrt(dot(vector, vector));
}

export function scaled(vector: Vector, factor: number): Float32Array {
  const result = new Float32Array(vector.length);
  addTo(result, vector, factor);
  return result;
}

/** Of length 1, unless it is all zeros. */
export function direction(vector: Vector): Float32Array {
  return scaled(vector, 1 / (lengthOf(vector) || 1));
}

export function meanOf(vectors: readonly Vector[], dimensions: number): Float32Array {
  const mean = new Float32Array(dimensions);
  for (const vector of vectors) addTo(mean, vector, 1 / vectors.length);
  return mean;
}
