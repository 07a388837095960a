/** The lines of a file as an editor shows them, however it is stored. */
import { isUtf8 } from 'node:buffer';

const BYTES_SAMPLED = 512;
/** Without a byte order mark, UTF-16 shows in the zero half of most characters. */
const SHARE_OF_ZEROS = 0.6;

/** Undefined for a binary file. */
export function linesOfBytes(bytes: Buffer): string[] | undefined {
  const text = decoded(bytes);
  if (text.includes('\0')) return undefined;
  const lines = text.split(text.includes('\n') ? /\r?\n/ : '\r');
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

export function isUtf16(bytes: Buffer): boolean {
  return byteOrderOf(bytes) !== undefined;
}

/** Nothing names a one-byte encoding, so it is taken for the commonest. */
function decoded(bytes: Buffer): string {
  const encoding = byteOrderOf(bytes) ?? (isUtf8(bytes) ? 'utf-8' : 'windows-1252');
  return new TextDecoder(encoding).decode(bytes);
}

function byteOrderOf(bytes: Buffer): 'utf-16le' | 'utf-16be' | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  const sample = bytes.subarray(0, BYTES_SAMPLED);
  const hasZerosAt = (parity: number) =>
    sample.filter((byte, at) => byte === 0 && at % 2 === parity).length >
    (SHARE_OF_ZEROS * sample.length) / 2;
  if (hasZerosAt(1)) return 'utf-16le';
  return hasZerosAt(0) ? 'utf-16be' : undefined;
}
