import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { afterAll } from 'vitest';
import { BackstoryError } from '../../src/base/errors.js';

/** How many times as many cases to try. `npm run fuzz` sets it. */
export const EFFORT = Number(process.env.BACKSTORY_FUZZ ?? 1);
export const SEED = Number(process.env.BACKSTORY_FUZZ_SEED ?? 1);

/** `holds(runs, ...arbitraries, check)`. A failure is shrunk, and printed with its seed. */
export function holds(runs, ...rest) {
  const check = rest.pop();
  const property = fc.asyncProperty(...rest, async (...values) => {
    // Vitest gives up on a worker that never answers.
    await setImmediate();
    await check(...values);
  });
  return fc.assert(property, { seed: SEED, numRuns: Math.ceil(runs * EFFORT) });
}

/** Undefined when it is refused with one of our own errors. Any other is thrown. */
export function unlessRefused(read) {
  try {
    return read();
  } catch (error) {
    if (error instanceof BackstoryError) return undefined;
    throw error;
  }
}

/** A folder for one test file. */
export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'backstory-')));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

const AWKWARD = [
  ...['\n', '\r\n', '\r', '\t', ' ', '\0', '\uFEFF', '\u00a0', '\u2028', '\u001b[31m', '\ud83d'],
  ...['"', "'", '\\', '%', '/', '..', '.', '*', '#', ':', '-', '[', '{', 'é', '語', '😀'],
  ...['__proto__', 'constructor', 'toString'],
];

/** Text made of a format's own words, awkward characters and noise. */
export function textOf(words = [], maxLength = 16) {
  const pieces = [fc.constantFrom(...AWKWARD), fc.string({ maxLength: 4 })];
  if (words.length > 0) pieces.push({ arbitrary: fc.constantFrom(...words), weight: 4 });
  return fc.array(fc.oneof(...pieces), { maxLength, size: 'max' }).map((all) => all.join(''));
}

/** The sample, with a few stretches replaced. */
export function damagedText(sample, words = []) {
  const cut = fc.tuple(fc.nat(sample.length), fc.nat(12), textOf(words, 2));
  const splice = (text, [at, length, put]) => text.slice(0, at) + put + text.slice(at + length);
  return fc.array(cut, { minLength: 1, maxLength: 3 }).map((cuts) => cuts.reduce(splice, sample));
}

const ODD_VALUES = [
  ...[undefined, null, true, '', 0, -1, 1.5, 1e21, 2 ** 53 - 1, [], {}, [null], [[]], [{}]],
  ...['__proto__', 'constructor', 'toString', { toString: 1 }, '../..', 'file://%', '9'.repeat(30)],
];

/** Changes to a JSON value, each `[path, new value]`. Texts are also damaged in place. */
export function changesTo(sample, words = []) {
  const change = fc.constantFrom(...placesIn(sample)).chain(([path, old]) => {
    const values = [fc.constantFrom(...ODD_VALUES), textOf(words, 4)];
    if (typeof old === 'string') values.push(damagedText(old, words));
    return fc.tuple(fc.constant(path), fc.oneof(...values));
  });
  return fc.array(change, { minLength: 1, maxLength: 12 });
}

export function changed(sample, changes) {
  const copy = structuredClone(sample);
  for (const [path, value] of changes) {
    const parent = path.slice(0, -1).reduce((inner, name) => inner?.[name], copy);
    if (parent && typeof parent === 'object') parent[path.at(-1)] = structuredClone(value);
  }
  return copy;
}

function placesIn(value, path = []) {
  if (value === null || typeof value !== 'object') return [];
  return Object.entries(value).flatMap(([name, inner]) => [
    [[...path, name], inner],
    ...placesIn(inner, [...path, name]),
  ]);
}
