import { expect, test } from 'vitest';
import { lineHash } from '../../src/review/formats/line-hash.js';

const REPEATED = 'Lorem ipsum dolor sit amet.\n'.repeat(10);

// The values are those that github/codeql-action expects of itself.
test.each([
  ['', 1, 'c129715d7a2bc9a3:1'],
  [' a\nb\n  \t\tc\n d', 1, '271789c17abda88f:1'],
  [' a\nb\n  \t\tc\n d', 2, '54703d4cd895b18:1'],
  [' a\r\nb\r  \t\tc\r\n d', 4, 'a23a3dc5e078b07b:1'],
  [REPEATED, 6, 'a7f2ff13bc495cf2:6'],
  [REPEATED, 7, 'a7f2ff1481e87703:1'],
])('%j has at line %i the hash %s', (text, line, hash) => {
  expect(lineHash(text, line)).toBe(hash);
});
