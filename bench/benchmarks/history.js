import assert from 'node:assert/strict';
import { remoteOf } from '../fixtures.js';
import { raceSizes } from '../growth.js';
import { memberOf, recordSession } from '../team.js';

/** What it costs to ask for older sessions, and to sync in a clone that has. */
export default async function history(scratch, { sizes, rounds = 5 }) {
  const members = new Map(
    sizes.map((size) => [size, memberOf(scratch, remoteOf(scratch, size), `member-${size}`)]),
  );
  await raceSizes('The first question about older sessions', { scratch, sizes }, (size) => {
    const args = [scratch.program, 'query', '--file', 'no-such-file', '--json'];
    return [
      {
        name: 'fetching the whole index',
        prepare: () => ({ repo: members.get(size), args }),
        growth: 'linear',
      },
    ];
  });
  await raceSizes(
    'A sync in a clone that has the whole index',
    { scratch, sizes, rounds },
    (size) => {
      const repo = members.get(size);
      const prepare = (round) => {
        const id = recordSession(scratch, repo, `with history ${round}`);
        const check = (stdout) => assert.deepEqual(JSON.parse(stdout).remotes[0].pushed, [id]);
        return { repo, args: [scratch.program, 'sync', '--json'], check };
      };
      return [
        { name: 'sync with the index, one session pushed', prepare, maxRatio: 15, growth: 'flat' },
      ];
    },
  );
}
