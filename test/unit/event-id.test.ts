import { expect, test } from 'vitest';
import { shortId } from '../../src/events/event-id.js';

test('a short id is the start of the SHA-256 in base64url, as stored sessions rely on', () => {
  expect(shortId('The quick brown fox jumps over the lazy dog')).toBe('16j7swfXg');
  expect(shortId('call7')).toBe('call7');
});

test('record ids that differ in one place have different short ids', () => {
  const ids = Array.from({ length: 20_000 }, (_, n) => shortId(`toolu_${n}_${'0'.repeat(20)}`));
  expect(new Set(ids).size).toBe(ids.length);
});
