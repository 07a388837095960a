import { UsageError } from './errors.js';

/** The choice that a person meant, whatever its letter case and spacing. */
export function choice<const Choice extends string>(
  name: string,
  given: string,
  choices: readonly Choice[],
): Choice {
  const normal = given
    .trim()
    .toLowerCase()
    .replace(/[\s_]+/g, '-');
  const found = choices.find((each) => each === normal);
  if (found) return found;
  throw new UsageError(`There is no ${name} "${given}".`, `Choose from: ${choices.join(', ')}.`);
}
