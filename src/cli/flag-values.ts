import { UsageError } from '../git/errors.js';

/** The value of a flag that takes a whole number. */
export function countOf(flag: string, value: string | undefined, least = 1): number | undefined {
  if (value === undefined) return undefined;
  if (/^\s*\d+\s*$/.test(value) && Number(value) >= least) return Number(value);
  throw new UsageError(`${flag} takes a whole number of ${least} or more, not "${value}".`);
}
