import assert from 'node:assert/strict';
import { storeOf } from '../fixtures.js';
import { emptyNode, race } from '../measure.js';
import { number, printRace } from '../report.js';

export default async function share(scratch, { sessions, rounds = 3 }) {
  const pushesAll = (stdout) => assert.equal(JSON.parse(stdout).remotes[0].pushed.length, sessions);
  const prepare = (round) => {
    const repo = storeOf(scratch, sessions);
    const remote = scratch.folder(`empty-${round}.git`);
    repo.git('init', '--quiet', '--bare', remote);
    repo.git('-C', remote, 'config', 'receive.autoGc', 'false');
    repo.git('remote', 'add', 'origin', `file://${remote}`);
    // Only one's own sessions are shared, and these are by the generator's author.
    repo.git('config', 'user.name', 'Colleague');
    repo.git('config', 'user.email', 'colleague@example.com');
    repo.backstory('share', 'origin', '--existing', '--yes');
    return { repo, args: [scratch.program, 'sync', '--json'], check: pushesAll };
  };
  const results = await race([emptyNode(scratch.repo('idle')), { name: 'sync', prepare }], rounds);
  printRace(`The first sync after sharing ${number(sessions)} existing sessions`, results);
}
