/** What keeps registered hooks from recording. `init` warns of these, and `doctor` checks them. */
import { PROGRAM, type AgentSetup, type Checkout, type Obstacle } from '../agents/hook-setup.js';
import { findProgram, INSTALL_STEP } from '../base/programs.js';
import { captureIsOff } from '../config/environment.js';
import { shownPath } from './checkout.js';
import type { Registration } from './registration.js';

export function programMissing(): Obstacle | undefined {
  if (findProgram(PROGRAM)) return undefined;
  return { message: `${PROGRAM} is not on PATH, so the hooks record nothing.`, fix: INSTALL_STEP };
}

export function captureOff(): Obstacle | undefined {
  if (!captureIsOff()) return undefined;
  return {
    message: 'BACKSTORY_CAPTURE is off, so an agent started from this shell is not recorded.',
    fix: 'To record again: unset BACKSTORY_CAPTURE',
  };
}

export function hooksOff(setup: AgentSetup, checkout: Checkout): Obstacle | undefined {
  const off = setup.switchedOff?.(checkout);
  if (!off) return undefined;
  const name = shownPath(checkout, off.path);
  return {
    message: `${setup.title} runs no hooks, because ${name} sets ${off.setting}.`,
    fix: `Remove ${off.setting} from ${name}.`,
  };
}

export function fileIgnored(setup: AgentSetup, registration: Registration): Obstacle | undefined {
  const { name, rejectedLine } = registration;
  if (rejectedLine === undefined) return undefined;
  return {
    message: `${setup.title} ignores all of ${name}: line ${rejectedLine} has a comment or follows a trailing comma.`,
    fix: `Remove the comments and trailing commas from ${name}.`,
  };
}

export function wordsOf(obstacles: readonly (Obstacle | undefined)[]): string[] {
  return obstacles.flatMap((each) => (each ? `${each.message} ${each.fix}` : []));
}
