import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lookUpPacked, putPacked } from '../../src/base/packed-table.js';

test('a packed table answers as a map does, also after JSON and for names with its separators', () => {
  // So few characters make many names share a bucket, and begin or end as another does.
  const name = fc.string({ unit: fc.constantFrom(...'a;=%3BD\u0400\ud800'), maxLength: 5 });
  const entries = fc.array(fc.tuple(name, fc.constantFrom('', '1,2', 'a=b')), { size: 'large' });
  const agrees = fc.property(entries, fc.array(name), (stored, others) => {
    const table = {};
    for (const [key, value] of stored) putPacked(table, key, value);
    const [loaded, map] = [JSON.parse(JSON.stringify(table)), new Map(stored)];
    const asked = [...map.keys(), ...others];
    expect(asked.map((key) => lookUpPacked(loaded, key))).toEqual(asked.map((key) => map.get(key)));
  });
  fc.assert(agrees, { seed: 1, numRuns: 50 });
});

test('a name cannot pass for another entry of its bucket', () => {
  const table = {};
  for (let code = 0; code < 1024; code++) putPacked(table, `${String.fromCharCode(code)};a=`, 'x');
  expect(lookUpPacked(table, 'a')).toBeUndefined();
});
