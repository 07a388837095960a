/** Which of the hooks that an agent runs for one event is to act on it. */
import { join } from 'node:path';
import type { Borrower } from '../agents/hook-protocol.js';
import { readIfPresent } from '../base/private-files.js';
import { isPersonal, personalOriginIn, PersonalSetup } from '../config/personal-setup.js';
import type { CheckoutLocation } from '../git/locate.js';

/** `named` is the agent whose settings hold the hook. */
export function actsHere(
  { origin, named, borrower }: { origin?: string; named: string; borrower?: Borrower },
  checkout: CheckoutLocation,
): boolean {
  if (isPersonal(origin) && !new PersonalSetup(checkout.commonDir).admits(origin, 'hooks', named)) {
    return false;
  }
  return !borrower || standsIn(borrower, checkout);
}

function standsIn({ agent, ownHooks }: Borrower, checkout: CheckoutLocation): boolean {
  if (ownHooks === undefined) return false;
  const ours = `--agent ${agent}`;
  if (readIfPresent(join(checkout.workTree, ownHooks.inProject))?.includes(ours)) return false;
  const personal = readIfPresent(ownHooks.personal);
  if (!personal?.includes(ours)) return true;
  return !new PersonalSetup(checkout.commonDir).admits(personalOriginIn(personal), 'hooks', agent);
}
