/** What bare `backstory` tells: `status`, and how far this clone is set up. It contacts no remote. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ADAPTERS } from '../agents/registry.js';
import { captureIsOff, PROJECT_FILES } from '../config/environment.js';
import type { Repository } from '../git/repository.js';
import { checkoutOf } from '../install/checkout.js';
import { InitNote } from '../install/init-note.js';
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
  const agents = agentsWithHooks(clone.repository);
  const queue =
    known.learnings.drafts > 0 ? await (await Memory.open(clone)).learnings.queue() : [];
  return {
    status: known,
    agents,
    isCaptureOff: captureIsOff(),
    hasTeamToJoin: hasTeamToJoin(clone.repository, known, agents.length > 0),
    drafts: {
      worded: queue.filter(({ lead }) => !lead.isRaw).length,
      recurring: queue.filter(({ lead }) => lead.repeats).length,
    },
  };
}

function agentsWithHooks(repository: Repository): string[] {
  const checkout = checkoutOf(repository);
  return ADAPTERS.filter(({ setup }) =>
    hookFiles(setup, checkout)
      .map(({ file }) => tryRegistration(file, checkout))
      .some((registration) => registration instanceof Registration && registration.isPresent),
  ).map(({ setup }) => setup.title);
}

/** Whoever ran `init` or `join` here, and shares nothing, has chosen that. */
function hasTeamToJoin(repository: Repository, { remotes, sessions }: Status, hasHooks: boolean) {
  if (remotes.length === 0 || remotes.some(({ sharing }) => sharing)) return false;
  if (new InitNote(repository).hasEntries) return false;
  const hasSynced = remotes.some(({ lastSync }) => lastSync !== null);
  if (hasSynced) return !hasHooks && sessions.total > sessions.recorded;
  const workTree = repository.requireWorkTree();
  return hasHooks || PROJECT_FILES.some((name) => existsSync(join(workTree, name)));
}
