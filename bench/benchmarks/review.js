import assert from 'node:assert/strict';
import { remoteOf } from '../fixtures.js';
import { raceSizes } from '../growth.js';
import { FILES, openPullRequest } from '../pull-request.js';
import { megabytes, number, printTable, verdict } from '../report.js';
import { cloneOf } from '../team.js';
import { trafficOf } from '../traffic.js';

const REVIEW = [
  'review',
  '--base=origin/main',
  '--head=origin/feature',
  '--fail-on=never',
  '--json',
];

function packedBytes(repo, remote, refs) {
  const input = Buffer.from(repo.git('-C', remote, 'rev-parse', refs));
  const args = ['-C', remote, 'pack-objects', '--revs', '--delta-base-offset', '--stdout', '-q'];
  return repo.run('git', args, { input, encoding: 'buffer' }).length;
}

function printFetched(sessions, { ci, remote, data, advertised }) {
  const store = packedBytes(ci, remote, '--glob=refs/backstory');
  const index = packedBytes(ci, remote, 'refs/backstory/meta/index');
  const share = (bytes) => `${((100 * bytes) / store).toFixed(1)}%`;
  printTable(`What a fresh checkout fetches to review among ${number(sessions)} sessions`, [
    ['the store, packed', megabytes(store)],
    ['fetched', megabytes(data), share(data), verdict('under 5%', data < store * 0.05)],
    ['  the index, packed', megabytes(index), share(index)],
    ['  the rest', megabytes(data - index), share(data - index)],
    ['lists of refs', megabytes(advertised), share(advertised)],
  ]);
}

export default async function review(scratch, { sizes, rounds = 9 }) {
  await raceSizes(
    `A review of ${FILES} files, once fetched`,
    { scratch, sizes, rounds },
    (size) => {
      const remote = remoteOf(scratch, size);
      const ids = openPullRequest(scratch, remote);
      const check = (stdout) => {
        const report = JSON.parse(stdout);
        assert.deepEqual(report.problems, []);
        assert.deepEqual(report.sessions.map(({ id }) => id).sort(), ids.toSorted());
        assert.ok(report.attributedLines > report.addedLines * 0.8);
      };

      const ci = cloneOf(scratch, remote, `ci-${size}`);
      ci.git('fetch', '--quiet', 'origin');
      const traffic = trafficOf(scratch, ci, () => check(ci.backstory(...REVIEW)));
      printFetched(size, { ci, remote, ...traffic });

      const prepare = () => ({ repo: ci, args: [scratch.program, ...REVIEW], check });
      return [{ name: 'review', prepare, maxRatio: 15, growth: 'flat' }];
    },
  );
}
