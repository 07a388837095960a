/** Codex compresses its older rollouts with Zstandard, which Node 20 cannot read. */
import { readSync } from 'node:fs';
import type * as Fzstd from 'fzstd';

const MAGIC = Buffer.from([0x28, 0xb5, 0x2f, 0xfd]);
/** Small, since a few bytes can stand for a block of 128 KiB. */
const READ_BYTES = 4096;

export function isCompressed(file: number): boolean {
  const opening = Buffer.alloc(MAGIC.length);
  readSync(file, opening, 0, opening.length, 0);
  return opening.equals(MAGIC);
}

/** What an open file holds, a block at a time. Throws where it is damaged or cut short. */
export function* decompressed(file: number): Generator<Buffer> {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Few commands need it, and they cannot wait.
  const { Decompress } = require('fzstd') as typeof Fzstd;
  const blocks: Buffer[] = [];
  const decoder = new Decompress((block) => blocks.push(Buffer.from(block)));
  let position = 0;
  let length: number;
  do {
    // The decoder keeps what it is given until a block is whole.
    const bytes = Buffer.alloc(READ_BYTES);
    length = readSync(file, bytes, 0, READ_BYTES, position);
    position += length;
    try {
      decoder.push(bytes.subarray(0, length), length === 0);
    } finally {
      yield* blocks.splice(0);
    }
  } while (length > 0);
}
