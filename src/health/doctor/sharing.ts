import { counted, oneLine } from '../../base/text.js';
import { syncedRemotes, type Remote } from '../../config/remotes.js';
import type { Repository } from '../../git/repository.js';
import { readSyncState } from '../../sync/state.js';
import { ok, warn, type Diagnostic } from '../runner.js';
import type { DoctorCheck } from './examination.js';
import { pushHookFindings } from './push-hook.js';

/** From what is known here. It contacts no remote. */
export const sharingCheck: DoctorCheck = {
  name: 'sharing',
  async run({ repository }) {
    const git = await repository.config();
    const remotes = syncedRemotes(git).filter(({ consent, lapsed }) => consent ?? lapsed);
    const findings = remotes.map((remote) => findingFor(repository, remote));
    if (remotes.length === 0) findings.push(ok('Sharing is off.'));
    const active = remotes.find(({ consent }) => consent);
    return [...findings, ...(await pushHookFindings(repository, active?.name))];
  },
};

function findingFor(repository: Repository, { name, lapsed }: Remote): Diagnostic {
  if (lapsed) {
    return warn(
      lapsed,
      `To go on, run backstory share again. To stop: backstory share ${name} --off`,
    );
  }
  const { refusals, problem } = readSyncState(repository, name);
  const [first] = refusals;
  if (first) {
    const what = refusals.length === 1 ? first.what : counted(refusals.length, 'ref');
    const message = `${name} refused ${what}: ${oneLine(first.reason)}`;
    return warn(
      message,
      'See all of its words with backstory status. To try again: backstory sync',
    );
  }
  return problem
    ? warn(`${problem}.`, 'To try again: backstory sync')
    : ok(`Sharing with ${name}.`);
}
