import assert from 'node:assert/strict';
import { usedStoreOf } from '../used-store.js';
import { raceSizes } from '../growth.js';
import { withModel } from '../with-model.js';

const QUERIES = ['file', 'stream buffer error', 'why does the callback return an empty string'];

export default async function search(scratch, { sizes, rounds = 21 }) {
  const repos = new Map(sizes.map((size) => [size, usedStoreOf(scratch, size)]));
  const check = (stdout) => assert.equal(JSON.parse(stdout).length, 10);
  const searching = (size, words) => () => ({
    repo: repos.get(size),
    args: [scratch.program, 'search', words, '--json'],
    check,
  });
  const race = async (manner) => {
    await raceSizes(
      `The first search${manner}, which builds the cache`,
      { scratch, sizes },
      (size) => [{ name: `the first search${manner}`, prepare: searching(size, QUERIES[0]) }],
    );
    await raceSizes(`Searching${manner}`, { scratch, sizes, rounds }, (size) =>
      QUERIES.map((words) => ({
        name: `search ${words}${manner}`,
        prepare: searching(size, words),
        growth: 'flat',
      })),
    );
  };
  await race('');
  await withModel(scratch, () => race(' by meaning'));
}
