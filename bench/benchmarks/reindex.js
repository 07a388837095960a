import assert from 'node:assert/strict';
import { storeOf } from '../fixtures.js';
import { raceSizes } from '../growth.js';

export default async function reindex(scratch, { sizes }) {
  await raceSizes('Deriving a lost index', { scratch, sizes }, (size) => {
    const check = (stdout) => assert.equal(JSON.parse(stdout).sessions, size);
    const prepare = () => {
      const repo = storeOf(scratch, size);
      repo.git('update-ref', '-d', 'refs/backstory/meta/index');
      return { repo, args: [scratch.program, 'reindex', '--json'], check };
    };
    return [{ name: 'reindex', prepare, growth: 'linear' }];
  });
}
