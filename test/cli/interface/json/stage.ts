import { withOnly } from '../../../support/bare-path.js';
import { daysLater } from '../../../support/days-later.js';
import { writeScript } from '../../../support/team.js';

const DAY = 86_400_000;
/** The sessions of `Clock` and of `imported` are from the day before. */
const TODAY = '2026-01-06T12:00Z';

/** The repository, for programs whose clock starts at this time. */
export const startingAt = (repo, time) => daysLater(repo, (Date.parse(time) - Date.now()) / DAY);

/** The repository on a fixed day, and with none of this machine's agents on the PATH. */
export const staged = (repo) => startingAt(withOnly(repo, 'backstory'), TODAY);

/** The repository, with a stand-in for `claude` whose model always gives this reply. */
export function withModel(repo, reply) {
  const folder = repo.at(repo.world.folder(`model-${crypto.randomUUID()}`));
  folder.write({ 'reply.json': JSON.stringify({ result: JSON.stringify(reply) }) });
  writeScript(folder, 'claude', `cat >/dev/null\ncat '${folder.path}/reply.json'`);
  return repo.withEnv({ PATH: `${folder.path}:${repo.env.PATH}` });
}
