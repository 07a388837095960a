/** Our entries in an agent's personal settings, which it reads in every folder. */
import { chmodSync } from 'node:fs';
import type { AgentAdapter } from '../agents/adapter.js';
import type { AgentSetup, Checkout } from '../agents/hook-setup.js';
import { readIfPresent } from '../base/private-files.js';
import { backstoryHome } from '../config/environment.js';
import { knownRepositories } from '../config/known-repositories.js';
import {
  personalOriginIn,
  PersonalSetup,
  type Part,
  type PersonalOrigin,
} from '../config/personal-setup.js';
import { locateCheckout } from '../git/locate.js';
import { InitNote } from './init-note.js';
import { Registration, tryRegistration } from './registration.js';
import { reportOf, type FileReport } from './report.js';

/** Stands for "in no project": it has no agent's settings, and every file is named in full. */
export function noCheckout(): Checkout {
  return { workTree: backstoryHome(), mainWorkTree: backstoryHome() };
}

/** Undefined when the agent's personal settings hold no hooks of ours. */
export function personalHooksOrigin({ personal }: AgentSetup): PersonalOrigin | undefined {
  const file = personal?.hooks('joined');
  const registration = file && tryRegistration(file, noCheckout());
  if (!(registration instanceof Registration) || !registration.isPresent) return undefined;
  return personalOriginIn(readIfPresent(registration.file.path) ?? '');
}

/** Whether they act in that clone. */
export function personalHooksAct({ name, setup }: AgentAdapter, commonDir: string): boolean {
  const origin = personalHooksOrigin(setup);
  return origin !== undefined && new PersonalSetup(commonDir).admits(origin, 'hooks', name);
}

/** Throws `UnusableSettings`. What `init --global` wrote stays global. */
export function personalRegistration(
  setup: AgentSetup,
  part: Part,
  origin = personalHooksOrigin(setup) ?? 'joined',
): Registration | undefined {
  return setup.personal && new Registration(setup.personal[part](origin), noCheckout());
}

export function addPersonal(registration: Registration, dryRun: boolean): FileReport {
  const change = registration.adding();
  if (!dryRun) {
    const note = InitNote.ofHome();
    note.apply(change, registration.foundEmpty(note.about(change.path)));
    // The agent may go on to keep keys in it.
    if (change.before === undefined) chmodSync(change.path, 0o600);
  }
  return reportOf(change, noCheckout());
}

/**
 * Takes an entry out, or leaves it for the joined clones that still use it. `leaving` is the git
 * directory of one that no longer does. Throws `UnusableSettings`.
 */
export function releasePersonal(
  { name, setup }: AgentAdapter,
  part: Part,
  { dryRun, leaving }: { dryRun: boolean; leaving?: string },
): { report: FileReport; isKept: boolean } | undefined {
  const registration = personalRegistration(setup, part, 'joined');
  if (!registration?.isPresent) return undefined;
  const isStillUsed = knownRepositories()
    .flatMap((path) => locateCheckout(path)?.commonDir ?? [])
    .some((commonDir) => commonDir !== leaving && new PersonalSetup(commonDir).uses(part, name));
  if (isStillUsed) return { report: addPersonal(registration, dryRun), isKept: true };

  const note = InitNote.ofHome();
  const change = registration.removing(note.about(registration.file.path));
  if (!dryRun) note.undo(change);
  return { report: reportOf(change, noCheckout()), isKept: false };
}
