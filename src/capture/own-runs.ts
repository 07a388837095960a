/**
 * An agent may run Backstory through a script, an alias or the library, and the command's text
 * does not tell. So the program notes the time at which an agent's shell runs it.
 */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { locateCheckout } from '../git/locate.js';
import { readIfPresent, writeIfPossible } from '../git/private-files.js';

const TIMES_KEPT = 200;

function markPath(commonDir: string): string {
  return join(commonDir, 'backstory', 'cache', 'run-by-agent');
}

/** For the clone that the agent works in, whichever one the command reads. */
export function noteOwnRun(): void {
  const commonDir = locateCheckout('.')?.commonDir;
  if (!commonDir || !existsSync(join(commonDir, 'backstory'))) return;
  const times = [...ownRuns(commonDir), Date.now()].slice(-TIMES_KEPT);
  writeIfPossible(markPath(commonDir), times.join('\n'));
}

/** Oldest first. */
export function ownRuns(commonDir: string): number[] {
  return readIfPresent(markPath(commonDir))?.split('\n').map(Number).filter(Boolean) ?? [];
}
