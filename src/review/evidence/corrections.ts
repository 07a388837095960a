import { correctionsIn } from '../../analysis/corrections/corrections.js';
import type { BranchEvent } from './evidence.js';

const found = new WeakMap<readonly BranchEvent[], ReturnType<typeof correctionsIn>>();

/** Of one session's events. The rules and the story all ask, and they are slow to find. */
export function correctionsOf(events: readonly BranchEvent[]) {
  const corrections = found.get(events) ?? correctionsIn(events);
  found.set(events, corrections);
  return corrections;
}
