// Clones of a remote, and the work that they share.
import { GeneratedSession } from './generate/session.js';
import { importArgs } from './fixtures.js';

/** The median of real sessions' turns, and the mean of their calls. */
const TURNS = 5;
const CALLS = 12;

/** `file://` makes git use its protocol, where a path would make it link the objects. */
export function cloneOf(scratch, remote, name) {
  const repo = scratch.repo(name);
  repo.git('remote', 'add', 'origin', `file://${remote}`);
  repo.git('pull', '--quiet', 'origin', 'main');
  return repo;
}

/** A clone that has consented, has the push hook and is up to date. */
export function memberOf(scratch, remote, name) {
  const repo = cloneOf(scratch, remote, name);
  repo.backstory('share', 'origin', '--existing', '--yes');
  repo.backstory('sync');
  return repo;
}

/** Records a whole session that is not shared yet, and returns its id. */
export function recordSession(scratch, repo, seed) {
  const session = new GeneratedSession(`shared ${seed}`);
  for (let turn = 0; turn < TURNS; turn++) session.turn({ seed: turn, calls: CALLS });
  const folder = scratch.folder('new-sessions');
  session.appendTo(folder);
  repo.backstory(...importArgs(session.pathIn(folder)));
  return session.id;
}
