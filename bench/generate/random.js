import { createHash } from 'node:crypto';

const ALPHABET = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';

/** The same seed gives the same values on every machine. */
export class Random {
  constructor(seed) {
    this.block = createHash('sha512').update(String(seed)).digest();
    this.offset = 0;
  }

  /** From 0 up to, but not including, 1. */
  fraction() {
    if (this.offset === this.block.length) {
      this.block = createHash('sha512').update(this.block).digest();
      this.offset = 0;
    }
    this.offset += 4;
    return this.block.readUInt32LE(this.offset - 4) / 2 ** 32;
  }

  below(limit) {
    return Math.floor(this.fraction() * limit);
  }

  chance(probability) {
    return this.fraction() < probability;
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  /** A key of `weights`, as often as its share of them. */
  weighted(weights) {
    let rest = this.fraction() * Object.values(weights).reduce((sum, weight) => sum + weight);
    return Object.keys(weights).find((key) => (rest -= weights[key]) < 0);
  }

  /** A whole number, from a distribution's 10th, 50th, 90th and 99th percentiles. */
  size([p10, p50, p90, p99]) {
    const shares = [0, 0.1, 0.5, 0.9, 0.99, 1];
    const values = [p10 / 2, p10, p50, p90, p99, p99 * 1.5];
    const share = this.fraction();
    const next = shares.findIndex((each) => each > share);
    const along = (share - shares[next - 1]) / (shares[next] - shares[next - 1]);
    const [low, high] = [values[next - 1] + 1, values[next] + 1];
    return Math.round(low * (high / low) ** along - 1);
  }

  letters(length, alphabet = ALPHABET) {
    return Array.from({ length }, () => this.pick(alphabet)).join('');
  }

  hex(length) {
    return this.letters(length, '0123456789abcdef');
  }

  uuid() {
    return [8, 4, 4, 4, 12].map((length) => this.hex(length)).join('-');
  }
}
