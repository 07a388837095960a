import fc from 'fast-check';
import { expect, test } from 'vitest';
import { emptyLog, isRemoved, mergeLogs, reduce } from '../../src/store/memory/log.js';
import { withOperation, withRemoval } from '../../src/store/memory/log.js';
import { termsOf } from '../../src/base/terms.js';

test.each([
  ['parseHTTPHeader', 'parse_http_header'],
  ['Café naïve', 'cafe naive'],
  ['the migrations', 'migrating'],
  ['ＡＰＩ', 'api'],
])('"%s" and "%s" have the same terms', (a, b) => {
  expect(termsOf(a)).toEqual(termsOf(b));
});

test('text without spaces is matched by pairs of characters', () => {
  expect(termsOf('修复数据库bug')).toEqual(['修复', '复数', '数据', '据库', 'bug']);
});

test('merging logs is commutative, associative and idempotent', () => {
  const step = fc.record({
    text: fc.string(),
    by: fc.constantFrom('a', 'b'),
    sweeps: fc.boolean(),
  });
  const at = '2026-01-01T00:00:00.000Z';
  const logOf = (steps) =>
    steps.reduce(
      (log, { text, by, sweeps }) =>
        sweeps
          ? withRemoval(log, { reason: text, at, by })
          : withOperation(log, { at, by, action: 'edit', set: { text } }),
      emptyLog('L00000000'),
    );
  const log = fc.array(step, { maxLength: 4 }).map(logOf);
  const stateOf = (each) => [reduce(each), isRemoved(each), each.removal];
  const holds = fc.property(log, log, log, (a, b, c) => {
    expect(stateOf(mergeLogs(a, b))).toEqual(stateOf(mergeLogs(b, a)));
    expect(stateOf(mergeLogs(mergeLogs(a, b), c))).toEqual(stateOf(mergeLogs(a, mergeLogs(b, c))));
    expect(stateOf(mergeLogs(a, a))).toEqual(stateOf(a));
  });
  fc.assert(holds, { seed: 1 });
});
