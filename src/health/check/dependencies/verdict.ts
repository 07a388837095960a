import { listed } from '../../../base/text.js';
import { ok, warn, type Diagnostic } from '../../runner.js';

const PACKAGES_NAMED = 3;

export function lockBehind(
  lock: string,
  manifest: string,
  names: readonly string[],
  command: string,
) {
  return warn(
    `${lock} is out of step with ${manifest}: ${listed(names, PACKAGES_NAMED)}.`,
    `Run: ${command}`,
  );
}

export interface Comparison {
  name: string;
  wanted: string;
  installed: string | undefined;
}

export function installedAgainst(
  lock: string,
  packages: readonly Comparison[],
  command: string,
): Diagnostic {
  const differences = packages
    .filter(({ wanted, installed }) => wanted !== installed)
    .map(({ name, wanted, installed }) =>
      installed ? `${name} is ${installed}, not ${wanted}` : `${name} is missing`,
    );
  if (differences.length === 0) return ok(`What is installed is in step with ${lock}.`);
  return warn(
    `What is installed differs from ${lock}: ${listed(differences, PACKAGES_NAMED)}.`,
    `Run: ${command}`,
  );
}
