import { identityOf } from '../../base/identity.js';
import { counted, oneLine } from '../../base/text.js';
import { authorOf } from '../../config/config.js';
import {
  defaultRemoteName,
  fetchesInBackground,
  syncedRemotes,
  type Remote,
} from '../../config/remotes.js';
import { listRefs } from '../../git/refs.js';
import type { GitConfig, Repository } from '../../git/repository.js';
import { Unreachable } from '../../git/transport.js';
import { copyNamespace, refSetIn } from '../../store/ref-set.js';
import { trustedRemotes } from '../../store/trust.js';
import { Connection } from '../../sync/connection.js';
import { readSyncState } from '../../sync/state.js';
import { wayOut } from '../../sync/way-out.js';
import { ok, warn, type Diagnostic } from '../runner.js';
import { peopleSharing } from '../team.js';
import type { DoctorCheck } from './examination.js';
import { pushHookFindings } from './push-hook.js';

/** From what is known here. Only a clone that neither shares nor has fetched anything asks its remote. */
export const sharingCheck: DoctorCheck = {
  name: 'sharing',
  async run({ repository }) {
    const git = await repository.config();
    const remotes = syncedRemotes(git).filter(({ consent, lapsed }) => consent ?? lapsed);
    const findings = remotes.map((remote) => findingFor(repository, remote));
    if (remotes.length === 0) findings.push(await findingWhenOff(repository, git));
    const active = remotes.find(({ consent }) => consent);
    return [...findings, ...(await pushHookFindings(repository, active?.name))];
  },
};

function findingFor(repository: Repository, remote: Remote): Diagnostic {
  const { name, lapsed } = remote;
  if (lapsed) {
    return warn(
      lapsed,
      `To go on, run backstory share again. To stop: backstory share ${name} --off`,
    );
  }
  const state = readSyncState(repository, name);
  const { refusals, problem, pushProblem } = state;
  const [first] = refusals;
  if (first) {
    const what = refusals.length === 1 ? first.what : counted(refusals.length, 'ref');
    const message = `${name} refused ${what}: ${oneLine(first.reason)}`;
    return warn(
      message,
      wayOut(remote, state) ??
        'See all of its words with backstory status. To try again: backstory sync',
    );
  }
  if (pushProblem) {
    return warn(
      `The last try to push your sessions failed. ${oneLine(pushProblem).replace(/\.$/, '')}.`,
      'Run backstory sync, which can ask for a password. In the background git cannot, so it needs an ssh agent or a credential helper.',
    );
  }
  return problem
    ? warn(`${problem}.`, 'To try again: backstory sync')
    : ok(`Sharing with ${name}.`);
}

async function findingWhenOff(repository: Repository, git: GitConfig): Promise<Diagnostic> {
  const me = identityOf(authorOf(git));
  for (const remote of trustedRemotes(git)) {
    const { name } = remote;
    const others = (await peopleSharing(repository, name)).filter(
      (each) => identityOf(each) !== me,
    );
    if (others.length === 0 && !(await holdsUnseen(repository, git, remote))) continue;
    return warn(
      `Your team shares on ${name} and you do not, so reviews of your work will find no evidence.`,
      `To take part: backstory join${name === defaultRemoteName(git) ? '' : ` ${name}`}`,
    );
  }
  return ok('Sharing is off.');
}

/** Whether a remote has memory, or anything of Backstory's that this clone has not fetched yet. */
async function holdsUnseen(
  repository: Repository,
  git: GitConfig,
  remote: Remote,
): Promise<boolean> {
  const copies = refSetIn(
    await listRefs(repository, copyNamespace(remote.name)),
    copyNamespace(remote.name),
  );
  if (copies.index ?? copies.recent) return false;
  if (copies.memory) return true;
  if (!fetchesInBackground(git) || !remote.endpoint) return false;
  try {
    return (await new Connection(repository, git, remote).list()).refs.size > 0;
  } catch (error) {
    if (error instanceof Unreachable) return false;
    throw error;
  }
}
