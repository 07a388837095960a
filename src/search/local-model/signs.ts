/** A bit a dimension. The nearer two vectors are, the fewer of their signs differ. */

const WORD_BITS = 32;

export function signsOf(vector: Float32Array): Int32Array {
  const signs = new Int32Array(Math.ceil(vector.length / WORD_BITS));
  for (let at = 0; at < vector.length; at++) {
    const word = Math.floor(at / WORD_BITS);
    if ((vector[at] ?? 0) > 0) signs[word] = (signs[word] ?? 0) | (1 << (at % WORD_BITS));
  }
  return signs;
}

/** The positions of the nearest of `all`, which holds the signs of one vector after another. */
export function nearestBySigns(target: Int32Array, all: Int32Array, count: number): number[] {
  const width = target.length;
  const byDistance = Array.from({ length: width * WORD_BITS + 1 }, (): number[] => []);
  for (let start = 0; start < all.length; start += width) {
    let distance = 0;
    for (let at = 0; at < width; at++) {
      // Counts the bits that differ: in pairs, in fours, and then in bytes.
      let bits = (target[at] ?? 0) ^ (all[start + at] ?? 0);
      bits -= (bits >>> 1) & 0x55555555;
      bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
      distance += Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
    }
    byDistance[distance]?.push(start / width);
  }
  const nearest: number[] = [];
  for (const equals of byDistance) nearest.push(...equals.slice(0, count - nearest.length));
  return nearest;
}
