import assert from 'node:assert/strict';
import { remoteOf } from '../fixtures.js';
import { raceSizes } from '../growth.js';
import { FILES, openPullRequest } from '../pull-request.js';
import { kilobytes, number, printTable } from '../report.js';
import { cloneOf } from '../team.js';
import { trafficOf } from '../traffic.js';

const REVIEW = [
  'review',
  '--base=origin/main',
  '--head=origin/feature',
  '--fail-on=never',
  '--json',
];

export default async function review(scratch, { sizes, rounds = 9 }) {
  const fetched = [['sessions', 'data', 'lists of refs']];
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
      fetched.push([number(size), kilobytes(traffic.data), kilobytes(traffic.advertised)]);

      const prepare = () => ({ repo: ci, args: [scratch.program, ...REVIEW], check });
      return [{ name: 'review', prepare, maxRatio: 12, growth: 'flat' }];
    },
  );
  printTable('What a fresh checkout fetches to review', fetched);
}
