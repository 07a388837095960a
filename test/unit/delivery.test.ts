import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Delivery, HostLimits } from '../../src/sync/delivery.js';
import { wayOut } from '../../src/sync/way-out.js';

const updatesOf = (count) =>
  Array.from({ length: count }, (_, number) => ({
    ref: `refs/backstory/sessions/claude-code/${String(number).padStart(36, '0')}`,
    from: 'a'.repeat(40),
    to: 'b'.repeat(40),
  }));

/** `refusal` gets the numbers of a push's refs, and gives the words with which all are refused. */
async function deliver(count, refusal, scope = 'push') {
  const updates = updatesOf(count);
  const [pushes, taken] = [[], []];
  const push = async (batch) => {
    const numbers = batch.map((update) => updates.indexOf(update));
    pushes.push(batch);
    const reason = refusal(numbers);
    if (!reason) taken.push(...numbers);
    return new Map(reason ? batch.map(({ ref }) => [ref, { isRace: false, scope, reason }]) : []);
  };
  const rejections = await new Delivery(updates, push, new HostLimits()).run();
  const refused = updates.flatMap(({ ref }, number) => (rejections.has(ref) ? number : []));
  return { pushes, taken, refused };
}

test.each([
  ['push', 4],
  ['ref', 3],
  ['user', 1],
])('a host that refuses every %s is asked %i times about 200 sessions', async (scope, times) => {
  const { pushes, refused } = await deliver(200, () => 'no', scope);
  expect([pushes.length, refused.length]).toEqual([times, 200]);
});

test.each([
  ['Pushes can not update more than 5 branches or tags.', 41],
  ['declined', 73],
])('five refs a push, said as "%s", take %i pushes for 200', async (words, times) => {
  const { pushes, taken } = await deliver(200, ({ length }) => length > 5 && words);
  expect([taken.length, pushes.length]).toEqual([200, times]);
});

test('whatever the limit, all but the refs at fault arrive, and each once', async () => {
  const culprits = fc.uniqueArray(fc.nat(299), { maxLength: 2 });
  const limits = fc.integer({ min: 1, max: 150 });
  const property = fc.asyncProperty(fc.nat(300), limits, culprits, async (count, limit, faulty) => {
    const isRefused = (numbers) =>
      numbers.length > limit || faulty.some((n) => numbers.includes(n));
    const { taken, refused } = await deliver(count, (numbers) => isRefused(numbers) && 'no');
    expect(new Set(refused)).toEqual(new Set(faulty.filter((number) => number < count)));
    expect(taken.length + refused.length).toBe(count);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test('the search for many culprits ends, and what it did not get to counts as refused', async () => {
  const { pushes, taken, refused } = await deliver(1000, (all) => all.some((n) => n % 2) && 'no');
  expect(pushes.length).toBeLessThan(100);
  expect(taken.length).toBeGreaterThan(0);
  expect(new Set([...taken, ...refused]).size).toBe(1000);
});

test.each([
  ['branches only', {}, true, 'run: backstory share origin --as-branches'],
  ['branches only', { asBranches: true }, true, 'Have backstory/** allowed there'],
  ['Permission to shop/shop.git denied to cat.', {}, true, 'share with your fork'],
  ['protected branch hook declined', {}, false, 'Have backstory/** left out of it'],
])('the way out of "%s" with %o', (reason, consent, isUnused, advice) => {
  const state = { refusals: [{ reason }], isUnused };
  expect(wayOut({ name: 'origin', consent }, state)).toContain(advice);
});

test('branches are no way out where the host has taken our refs before', () => {
  const state = { refusals: [{ reason: 'Push protection found a key' }], isUnused: false };
  expect(wayOut({ name: 'origin', consent: {} }, state)).toBeUndefined();
});
