/**
 * An agent may hold our hooks more than once: in the project's settings, in the person's, and as an
 * older version wrote them. All get the same payload, and the first to claim it acts.
 */
import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checksum } from '../base/checksum.js';
import { hasCode } from '../base/errors.js';
import { listIfPresent, unlessMissing } from '../base/private-files.js';
import { captureIsOff } from '../config/environment.js';

/** Some agents run an event's hooks one after another. */
const CLAIM_MS = 60_000;
/** Ids come first or last in a payload, with a tool's input and output between. */
const END_BYTES = 2048;

function folderIn(commonDir: string): string {
  return join(commonDir, 'backstory', 'cache', 'claims');
}

/**
 * False when a hook of another origin has this event. The same payload from the same origin is a
 * new event, such as a second try of a denied command. Where nothing can be written, all act.
 */
export function claim(
  commonDir: string,
  event: string,
  payload: Buffer,
  origin = 'older',
): boolean {
  const ends = [payload.subarray(0, END_BYTES), payload.subarray(-END_BYTES)];
  const name = `${checksum(event + ends.join(''))}-${payload.length}`;
  const path = join(folderIn(commonDir), name);
  try {
    if (createdNow(path, origin, commonDir)) return true;
    if (!isStale(path) && readFileSync(path, 'utf8') !== origin) return false;
    writeFileSync(path, origin);
  } catch {
    // An event that is handled twice is better than one that is lost.
  }
  return true;
}

export function dropOldClaims(commonDir: string): void {
  const folder = folderIn(commonDir);
  try {
    for (const name of listIfPresent(folder)) {
      if (isStale(join(folder, name))) rmSync(join(folder, name), { force: true });
    }
  } catch {
    // The next turn's end tries again.
  }
}

function createdNow(path: string, origin: string, commonDir: string): boolean {
  // With capture off, a clone that has nothing of ours stays so.
  if (captureIsOff()) statSync(join(commonDir, 'backstory'));
  mkdirSync(folderIn(commonDir), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(path, origin, { flag: 'wx', mode: 0o600 });
    return true;
  } catch (error) {
    if (hasCode(error, 'EEXIST')) return false;
    throw error;
  }
}

function isStale(path: string): boolean {
  return Date.now() - (unlessMissing(() => statSync(path).mtimeMs) ?? 0) > CLAIM_MS;
}
