import assert from 'node:assert/strict';
import { usedStoreOf } from '../used-store.js';
import { fileNumbered } from '../generate/text.js';
import { raceSizes } from '../growth.js';
import { number } from '../report.js';

const [BUSIEST, ORDINARY] = [fileNumbered(0), fileNumbered(200)];

export default async function read(scratch, { sizes, rounds = 21 }) {
  await raceSizes('Reading the index', { scratch, sizes, rounds }, (size) => {
    const repo = usedStoreOf(scratch, size);
    const command = (name, ...args) => {
      const rows = repo.json(...args).length;
      const check = (stdout) => assert.ok(rows > 0 && stdout.split('\n').length > rows);
      const prepare = () => ({ repo, args: [scratch.program, ...args], check });
      return { name, note: `${number(rows)} rows`, prepare, maxRatio: 3, growth: 'flat' };
    };
    return [
      command('list --recent=20', 'list', '--recent=20'),
      command('query --file --recent=20, the busiest', 'query', '--file', BUSIEST, '--recent=20'),
      command('query --file --recent=20, ordinary', 'query', '--file', ORDINARY, '--recent=20'),
      command('query --file, ordinary', 'query', '--file', ORDINARY),
      command('query --file, the busiest', 'query', '--file', BUSIEST),
    ];
  });
}
