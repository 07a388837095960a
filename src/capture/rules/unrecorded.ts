/**
 * With `BACKSTORY_CAPTURE=0` the agent still writes its transcript, and the session may be resumed
 * without that variable. So such a session is marked, outside the repository.
 */
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeIfPossible } from '../../base/private-files.js';
import { backstoryHome } from '../../config/environment.js';
import { sessionSlug, type SessionKey } from '../../events/session-key.js';

function markPath(key: SessionKey): string {
  return join(backstoryHome(), 'unrecorded', sessionSlug(key));
}

export function markUnrecorded(key: SessionKey): void {
  writeIfPossible(markPath(key), '');
}

export function isMarkedUnrecorded(key: SessionKey): boolean {
  return existsSync(markPath(key));
}

export function unmarkUnrecorded(key: SessionKey): void {
  rmSync(markPath(key), { force: true });
}
