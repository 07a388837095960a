/** What bare `backstory` tells: `status`, and how far this clone is set up. It contacts no remote. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentAdapter } from '../agents/adapter.js';
import { ADAPTERS } from '../agents/registry.js';
import { captureIsOff, PROJECT_FILES } from '../config/environment.js';
import { PARTS, PersonalSetup } from '../config/personal-setup.js';
import type { Repository } from '../git/repository.js';
import { checkoutOf } from '../install/checkout.js';
import { InitNote } from '../install/init-note.js';
import { personalHooksAct } from '../install/personal.js';
import { hookFiles, Registration, tryRegistration } from '../install/registration.js';
import { Memory } from '../memory/memory.js';
import type { Clone } from '../reading/clone.js';
import { status, type Status } from './status.js';

export interface Glance {
  status: Status;
  /** The agents that have our hooks here. */
  agents: string[];
  isCaptureOff: boolean;
  /** Others have set this repository up, and this user has not yet taken part. */
  hasTeamToJoin: boolean;
  /** The drafts that `learn review` would ask about, and how many of them are of recurring mistakes. */
  drafts: { worded: number; recurring: number };
}

export async function glance(clone: Clone): Promise<Glance> {
  const known = await status(clone);
  const { repository } = clone;
  const inProject = agentsWithHooks(repository);
  const agents = ADAPTERS.filter(
    (each) => inProject.includes(each) || personalHooksAct(each, repository.commonDir),
  );
  const queue =
    known.learnings.drafts > 0 ? await (await Memory.open(clone)).learnings.queue() : [];
  return {
    status: known,
    agents: agents.map(({ setup }) => setup.title),
    isCaptureOff: captureIsOff(),
    hasTeamToJoin: hasTeamToJoin(repository, known, inProject.length > 0),
    drafts: {
      worded: queue.filter(({ lead }) => !lead.isRaw).length,
      recurring: queue.filter(({ lead }) => lead.repeats).length,
    },
  };
}

function agentsWithHooks(repository: Repository): AgentAdapter[] {
  const checkout = checkoutOf(repository);
  return ADAPTERS.filter(({ setup }) =>
    hookFiles(setup, checkout)
      .map(({ file }) => tryRegistration(file, checkout))
      .some((registration) => registration instanceof Registration && registration.isPresent),
  );
}

/** Whoever ran `init` or `join` here, and shares nothing, has chosen that. */
function hasTeamToJoin(repository: Repository, { remotes, sessions }: Status, hasHooks: boolean) {
  if (remotes.length === 0 || remotes.some(({ sharing }) => sharing)) return false;
  const personal = new PersonalSetup(repository.commonDir);
  if (InitNote.ofClone(repository).hasEntries || PARTS.some((part) => personal.uses(part)))
    return false;
  const hasSynced = remotes.some(({ lastSync }) => lastSync !== null);
  if (hasSynced) return !hasHooks && sessions.total > sessions.recorded;
  const workTree = repository.requireWorkTree();
  return hasHooks || PROJECT_FILES.some((name) => existsSync(join(workTree, name)));
}
