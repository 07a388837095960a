import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dotsWith, pack } from '../../src/search/local-model/packed.js';
import { pieceTableOf, rowsOf } from '../../src/search/local-model/pieces.js';
import { readTokenTable } from '../../src/search/local-model/safetensors.js';
import { nearestBySigns, signsOf } from '../../src/search/local-model/signs.js';
import { vocabularyOf } from '../../src/search/local-model/tokenizer-file.js';
import { direction, dot } from '../../src/search/local-model/vectors.js';
import { safetensors } from '../support/models.js';

function cutter(model) {
  const { pieces } = vocabularyOf({ model });
  const table = pieceTableOf(pieces);
  return (word) => rowsOf(table, word).map((row) => pieces[row].text);
}

test('a Unigram vocabulary cuts where the scores add up to most, past unknown characters', () => {
  const scores = { '▁': -2, '▁in': -3, '▁index': -9, dex: -7, es: -3, 予約: -8, 予: -6, 約: -6 };
  const cut = cutter({ vocab: Object.entries(scores) });
  expect(cut('indexes')).toEqual(['▁index', 'es']);
  expect(cut('予約枠予')).toEqual(['▁', '予約', '予']);
});

test('a WordPiece vocabulary takes the longest start', () => {
  const vocab = { re: 0, ret: 1, '##try': 2, '##ry': 3 };
  expect(cutter({ vocab, continuing_subword_prefix: '##' })('retry')).toEqual(['▁ret', 'ry']);
});

test.each([
  ['F32', Float32Array.of(1, -2, 0.5, 0), [1, -2, 0.5, 0]],
  ['F16', Uint16Array.of(0x3c00, 0xc000, 0x3800, 0x0001), [1, -2, 0.5, 2 ** -24]],
  ['I8', Int8Array.of(1, -2, 127, 0), [1, -2, 127, 0]],
])('a table of %s is read between other tensors, byte by byte', async (dtype, values, expected) => {
  const other = { dtype: 'F32', shape: [3], values: Float32Array.of(7, 7, 7) };
  const file = safetensors({
    before: other,
    'embeddings.word_embeddings.weight': { dtype, shape: [2, 2], values },
    after: other,
  });
  const table = await readTokenTable(Readable.from([...file].map((byte) => Buffer.of(byte))));
  expect({ ...table, values: [...table.values] }).toEqual({
    values: expected,
    rows: 2,
    dimensions: 2,
    isStatic: false,
  });
});

test('vectors are ordered by how many of their signs differ', () => {
  const vector = fc.array(fc.constantFrom(-1, 1), { minLength: 70, maxLength: 70 });
  const property = fc.property(vector, fc.array(vector), (target, others) => {
    const all = Int32Array.from(others.flatMap((each) => [...signsOf(each)]));
    const nearest = [...others.keys()].sort(
      (a, b) => dot(target, others[b]) - dot(target, others[a]),
    );
    expect(nearestBySigns(signsOf(target), all, 3)).toEqual(nearest.slice(0, 3));
  });
  fc.assert(property, { seed: 1 });
});

test('packing keeps a cosine to within 0.02, and zeros as zeros', () => {
  const vector = fc
    .array(fc.integer({ min: -1000, max: 1000 }), { minLength: 16, maxLength: 16 })
    .map((values) => direction(Float32Array.from(values)));
  const property = fc.property(vector, vector, (a, b) => {
    const [zero, cosine] = dotsWith(a, Buffer.concat([pack(new Float32Array(16)), pack(b)]));
    expect(zero).toBeCloseTo(0, 10);
    expect(Math.abs(cosine - dot(a, b))).toBeLessThan(0.02);
  });
  fc.assert(property, { seed: 1 });
});
