import assert from 'node:assert/strict';
import { remoteOf } from '../fixtures.js';
import { fileNumbered } from '../generate/text.js';
import { raceSizes } from '../growth.js';
import { commit, openPullRequest, START } from '../pull-request.js';
import { cloneOf } from '../team.js';

const BUSIEST = fileNumbered(0);
const DAY = 24 * 3600_000;

export default async function why(scratch, { sizes, rounds = 9 }) {
  await raceSizes('Asking why, once fetched', { scratch, sizes, rounds }, (size) => {
    const remote = remoteOf(scratch, size);
    const ids = openPullRequest(scratch, remote);
    const repo = cloneOf(scratch, remote, `asker-${size}`);
    repo.git('pull', '--quiet', 'origin', 'feature');
    repo.backstory('sync');
    // A line that no session wrote makes `why` look for as long as it ever does.
    commit(repo, START + 2 * DAY, {
      [BUSIEST]: `${repo.read(BUSIEST)}const typedByHand = true;\n`,
    });

    const check = (stdout) => {
      const { sessions, problems } = JSON.parse(stdout);
      assert.deepEqual(problems, []);
      assert.ok(ids.includes(sessions[0].id));
    };
    const asking = (name, target) => {
      const prepare = () => ({ repo, args: [scratch.program, 'why', target, '--json'], check });
      repo.backstory('why', target);
      return { name, prepare, growth: 'flat' };
    };
    return [asking('why, a commit', 'HEAD~1'), asking('why, the busiest file', BUSIEST)];
  });
}
