/** Which sessions' last words the agent was nudged about. Hooks write this, and it holds no words. */
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { asObject, asString, parseJson } from '../../base/json.js';
import { listIfPresent, readIfPresent, writeIfPossible } from '../../base/private-files.js';
import { NUDGED_FOLDER } from '../../capture/spool.js';
import { sessionSlug, type SessionKey } from '../../events/session-key.js';

export interface Nudge extends SessionKey {
  /** Its last prompt may be a correction. */
  isOpen: boolean;
  /** The last refusal that was nudged about. */
  refusal?: string;
}

const RECENT_MS = 60 * 60_000;

export function readNudge(commonDir: string, session: SessionKey): Nudge | undefined {
  return nudgeIn(join(folderIn(commonDir), sessionSlug(session)));
}

export function writeNudge(commonDir: string, nudge: Nudge): void {
  writeIfPossible(join(folderIn(commonDir), sessionSlug(nudge)), JSON.stringify(nudge));
}

export function recentNudges(commonDir: string): Nudge[] {
  const isRecent = (path: string) =>
    Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) < RECENT_MS;
  return listIfPresent(folderIn(commonDir))
    .map((name) => join(folderIn(commonDir), name))
    .filter(isRecent)
    .flatMap((path) => nudgeIn(path) ?? []);
}

function nudgeIn(path: string): Nudge | undefined {
  const fields = asObject(parseJson(readIfPresent(path) ?? ''));
  const [agent, id] = [asString(fields.agent), asString(fields.id)];
  if (!agent || !id) return undefined;
  return { agent, id, isOpen: fields.isOpen === true, refusal: asString(fields.refusal) };
}

function folderIn(commonDir: string): string {
  return join(commonDir, 'backstory', 'cache', NUDGED_FOLDER);
}
