import assert from 'node:assert/strict';
import { GeneratedSession } from '../generate/session.js';
import { importArgs } from '../fixtures.js';
import { median, runOnce } from '../measure.js';
import { megabytes, number, printTable, verdict } from '../report.js';
import { memberOf } from '../team.js';

const TIMED_AT_EACH_END = 15;

/** A clone after many small syncs, with no `git gc`. */
export default async function upkeep(scratch, { syncs }) {
  const seed = scratch.repo('seed');
  const remote = scratch.folder('upkeep.git');
  seed.git('init', '--quiet', '--bare', remote);
  seed.git('commit', '--quiet', '--allow-empty', '--message=Start');
  seed.git('push', '--quiet', remote, 'main');
  const repo = memberOf(scratch, remote, 'worn');
  repo.git('config', 'gc.auto', '0');

  const times = [];
  for (let count = 0; count < syncs; count++) {
    const session = new GeneratedSession(`upkeep ${count}`).turn({ calls: 3 });
    const folder = scratch.folder('small-sessions');
    session.appendTo(folder);
    repo.backstory(...importArgs(session.pathIn(folder)), '--json');
    const check = (stdout) => assert.deepEqual(JSON.parse(stdout).remotes[0].pushed, [session.id]);
    const [{ cpuMs }] = await runOnce([
      { prepare: () => ({ repo, args: [scratch.program, 'sync', '--json'], check }) },
    ]);
    times.push(cpuMs);
  }

  const [first, last] = [times.slice(0, TIMED_AT_EACH_END), times.slice(-TIMED_AT_EACH_END)].map(
    median,
  );
  const size = () => 1024 * parseInt(repo.run('du', ['-sk', '.git/objects']), 10);
  const subjects = repo.git('log', '--all', '--format=%s').split('\n');
  const before = size();
  repo.git('gc', '--quiet', '--prune=now');
  const after = size();
  printTable(`A clone after ${number(syncs)} small syncs`, [
    [
      'objects on disk',
      megabytes(before),
      verdict('within 3 times the packed size', before <= 3 * after),
    ],
    ['after git gc', megabytes(after)],
    ['CPU time of a sync, at first', `${first.toFixed(0)} ms`],
    ['at the end', `${last.toFixed(0)} ms`],
    ['the slowest', `${Math.max(...times).toFixed(0)} ms`],
    [
      'index commits in git log --all',
      String(subjects.filter((line) => line.startsWith('Index ')).length),
    ],
  ]);
}
