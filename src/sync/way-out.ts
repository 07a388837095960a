import type { Remote } from '../config/remotes.js';
import { deniesUser } from '../git/transport.js';
import type { SyncState } from './state.js';

const PROTECTED_BRANCH = /protected branch|branch \S+ is protected/i;

/** What a person can do about the refusals of the last sync, where trying again will not help. */
export function wayOut(
  { name, consent }: Pick<Remote, 'name' | 'consent'>,
  { refusals, isUnused }: Pick<SyncState, 'refusals' | 'isUnused'>,
): string | undefined {
  if (!consent || refusals.length === 0) return undefined;
  const reasons = refusals.map(({ reason }) => reason);
  if (reasons.some(deniesUser)) {
    return `You may not push to ${name}. Ask for that right, or run backstory share ${name} --off and share with your fork: backstory share <url>`;
  }
  if (reasons.some((reason) => PROTECTED_BRANCH.test(reason))) {
    return `A protection rule of ${name} covers Backstory's branches. Have backstory/** left out of it.`;
  }
  // The layout that a remote already has would win over the flag.
  if (!isUnused) return undefined;
  return consent.asBranches
    ? `${name} has taken none of Backstory's branches. Have backstory/** allowed there, or share with another repository: backstory share <url>`
    : `${name} has taken none of Backstory's refs. If it takes only branches, run: backstory share ${name} --as-branches`;
}
