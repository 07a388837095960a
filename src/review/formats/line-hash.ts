const WINDOW = 100;
const BASE = 37n;
const END_OF_FILE = '\uffff';

/**
 * The fingerprint by which GitHub's code scanning follows a line, counted from 1, as a file changes.
 * Its upload action warns of any other value. It is a polynomial hash of the 100 characters from the
 * line's start, without blanks, and then which of the lines that start alike this is.
 */
export function lineHash(text: string, line: number): string {
  const dense = text.replace(/\r\n?/g, '\n').replace(/[ \t]/g, '') + END_OF_FILE;
  const starts = [0, ...Array.from(dense.matchAll(/\n/g), ({ index }) => index + 1)];
  const windows = starts.slice(0, line).map((start) => dense.slice(start, start + WINDOW));
  const own = windows.at(-1) ?? '';

  const padded = own.padEnd(WINDOW, '\0');
  let hash = 0n;
  for (let position = 0; position < WINDOW; position++) {
    hash = BigInt.asUintN(64, hash * BASE + BigInt(padded.charCodeAt(position)));
  }
  return `${hash.toString(16)}:${windows.filter((window) => window === own).length}`;
}
