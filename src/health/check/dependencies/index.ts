import { failureOf, ok, type Diagnostic } from '../../runner.js';
import type { Inspection } from '../inspection.js';
import { nodePackages } from './node.js';
import { goModules, phpPackages, rubyGems, rustCrates } from './others.js';
import { pythonPackages } from './python.js';

const ECOSYSTEMS = [nodePackages, pythonPackages, phpPackages, goModules, rustCrates, rubyGems];

/** It compares files, and starts no package manager, since those run a project's scripts. */
export function checkDependencies({ files }: Inspection): Diagnostic[] {
  const findings = ECOSYSTEMS.flatMap((check) => {
    try {
      return check(files) ?? [];
    } catch (error) {
      return failureOf(error);
    }
  });
  return findings.length > 0 ? findings : [ok('No list of dependencies is at the root.')];
}
