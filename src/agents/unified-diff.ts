import { parsePatch } from 'diff';
import { asString } from '../model/json.js';
import type { Change } from '../model/observation.js';

/** The change in one file's unified diff. Undefined for anything else. */
export function changeInDiff(diff: unknown): Change | undefined {
  try {
    const hunks = parsePatch(asString(diff) ?? '').flatMap((file) => file.hunks);
    return hunks.length > 0 ? { hunks } : undefined;
  } catch {
    return undefined;
  }
}
