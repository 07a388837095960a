import { readSync } from 'node:fs';
import { hasCode } from '../base/errors.js';
import { CLIP_ABOVE_BYTES, JsonClipper } from '../base/json-clipper.js';
import { parseJson } from '../base/json.js';

export interface Payload {
  /** Undefined when it is too large to keep. */
  bytes: Buffer | undefined;
  value: unknown;
}

const STDIN = 0;
const READ_BYTES = 256 * 1024;
const SILENCE_LIMIT_MS = 2000;
const BYTE_ORDER_MARK = Buffer.from('\uFEFF');

/** Reads standard input without `process.stdin`, whose streams take longer to load than all else. */
export function readPayload(): Payload {
  const buffer = Buffer.allocUnsafe(READ_BYTES);
  const pieces: Buffer[] = [];
  let size = 0;
  let clipper: JsonClipper | undefined;

  for (let length = readSome(buffer); length > 0; length = readSome(buffer)) {
    pieces.push(Buffer.from(buffer.subarray(0, length)));
    size += length;
    if (size > CLIP_ABOVE_BYTES) {
      clipper ??= new JsonClipper();
      for (const piece of pieces.splice(0)) clipper.write(piece);
    } else if (
      buffer
        .toString('latin1', Math.max(0, length - 3), length)
        .trimEnd()
        .endsWith('}')
    ) {
      // A whole payload is enough. The sender may keep the pipe open.
      const payload = decode(Buffer.concat(pieces));
      if (payload.value !== undefined) return payload;
    }
  }
  return decode(clipper ? clipper.end() : Buffer.concat(pieces));
}

function decode(raw: Buffer | undefined): Payload {
  let bytes = raw;
  // Cursor on Windows sends two.
  while (bytes?.subarray(0, BYTE_ORDER_MARK.length).equals(BYTE_ORDER_MARK)) {
    bytes = bytes.subarray(BYTE_ORDER_MARK.length);
  }
  return { bytes, value: bytes && parseJson(bytes.toString()) };
}

/** Returns 0 at the end of input. */
function readSome(buffer: Buffer): number {
  const deadline = Date.now() + SILENCE_LIMIT_MS;
  while (Date.now() < deadline) {
    try {
      return readSync(STDIN, buffer);
    } catch (error) {
      if (hasCode(error, 'EOF')) return 0;
      if (!hasCode(error, 'EAGAIN')) throw error;
      // The pipe does not block, and is empty for now.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
  return 0;
}
