import { overlap } from '../../base/terms.js';
import { testSelection } from '../checks/test-selection.js';
import { causeOf } from './error-causes.js';
import type { Invocation } from './invocation.js';

/** Tells a second try at a failed command from other work that merely came next. */

/** A different command counts as a second try only so soon after the failure. */
const VARIANT_WITHIN = 2;

const VARIANT_OVERLAP = 0.3;

export function repeats(failed: Invocation, run: Invocation): boolean {
  return failed.calls.every((call) => run.calls.includes(call));
}

/** Whether `run` is the failed command put right. `age` counts the commands since the failure. */
export function isVariant(failed: Invocation, error: string, run: Invocation, age: number) {
  const { calls } = failed;
  const cause = causeOf(error);
  if (age > VARIANT_WITHIN || cause === 'code' || run.calls.length < calls.length) return false;
  // Another selection of tests may pass without anything having been fixed.
  if (cause !== 'usage' && testsOf(failed.text) !== testsOf(run.text)) return false;
  const [before, after] = [wordsOf(calls), wordsOf(run.calls)];
  const onlyAdds = [...before].every((word) => after.has(word));
  if (onlyAdds || cause === undefined) return onlyAdds;
  // The word that the error names has been replaced, and the rest is much the same.
  const named = wordsOf([error.replace(/[:'"`]+(?=\s|$)|['"`]/g, ' ')]);
  const dropsCulprit = [...before].some((word) => named.has(word) && !after.has(word));
  return dropsCulprit && overlap(before, after) >= VARIANT_OVERLAP;
}

function testsOf(command: string): string {
  const { paths, names } = testSelection(command);
  return [...paths, ...names].join(' ');
}

/** Going on to something else after the command does not make it another command. */
export function isSameCommand(first: string, second: string): boolean {
  const [shorter, longer] = first.length < second.length ? [first, second] : [second, first];
  return longer.startsWith(shorter) && /^(?:$|;| &&| \|)/.test(longer.slice(shorter.length));
}

function wordsOf(calls: readonly string[]): Set<string> {
  return new Set(calls.flatMap((call) => call.split(/\s+/)));
}
