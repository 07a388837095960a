import { hasAddress, identityOf } from '../base/identity.js';
import { appendLines, readIfPresent } from '../base/private-files.js';
import { sessionSlug } from '../events/session-key.js';
import type { Repository } from '../git/repository.js';
import type { SessionRecord } from './index/record.js';

const LIST = 'recorded-here';

/** The author alone does not tell: it may be set differently in the agent's shell, or a sandbox. */
export function noteRecordedHere(repository: Repository, slugs: readonly string[]): void {
  appendLines(repository.privatePath(LIST), slugs);
}

/** Tells this user's work from teammates', given its author and the name that was noted for it. */
export function ownershipTest(repository: Repository, user: string) {
  const isKnownByAddress = hasAddress(user);
  let recordedHere: Set<string> | undefined;
  return (author: string, name: string): boolean => {
    if (isKnownByAddress && identityOf(author) === identityOf(user)) return true;
    recordedHere ??= new Set(readIfPresent(repository.privatePath(LIST))?.split('\n'));
    return recordedHere.has(name);
  };
}

export function ownSessionTest(repository: Repository, user: string) {
  const isOwn = ownershipTest(repository, user);
  return (record: SessionRecord): boolean => isOwn(record.author, sessionSlug(record));
}
