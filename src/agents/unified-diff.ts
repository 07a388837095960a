import { asString } from '../base/json.js';
import type { Change } from '../events/observation.js';
import { hunksOfDiff } from '../events/patch.js';

/** The change in one file's unified diff. Undefined for anything else. */
export function changeInDiff(diff: unknown): Change | undefined {
  const hunks = hunksOfDiff(asString(diff) ?? '');
  return hunks.length > 0 ? { hunks } : undefined;
}
