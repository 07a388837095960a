import assert from 'node:assert/strict';
import { GeneratedSession } from '../generate/session.js';
import { race } from '../measure.js';
import { printRace } from '../report.js';

/** The mean of real turns. */
const CALLS = 12;

/** A session of `earlierTurns`, which gains one more in each round. */
function growingSession(scratch, earlierTurns) {
  const repo = scratch.repo(`flush-${earlierTurns}`);
  const folder = scratch.folder(`flush-${earlierTurns}-transcript`);
  const session = new GeneratedSession('flush', { root: repo.path });
  // The hook of a turn's end is left out, since it would start the flush by itself.
  const spoolTurn = (options) => {
    const [prompt, ...calls] = session.turn(options).payloads;
    const transcript_path = session.pathIn(folder);
    repo.hook({ ...prompt, transcript_path });
    session.appendTo(folder);
    for (const call of calls) repo.hook({ ...call, transcript_path });
  };

  for (let turn = 1; turn < earlierTurns; turn++) session.turn().appendTo(folder);
  spoolTurn({ calls: 1 });
  repo.backstory('flush');

  const check = (stdout) => assert.deepEqual(JSON.parse(stdout).recorded, [session.id]);
  const prepare = (round) => {
    spoolTurn({ seed: round, calls: CALLS });
    return { repo, args: [scratch.program, 'flush', '--json'], check };
  };
  return { name: `from turn ${earlierTurns + 1}`, prepare };
}

export default async function flush(scratch, { rounds = 7 }) {
  const sessions = [1, 100, 1000].map((turns) => growingSession(scratch, turns));
  printRace(`The flush of a turn with ${CALLS} tool calls`, await race(sessions, rounds));
}
