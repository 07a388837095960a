/**
 * An agent may run Backstory through a script, an alias or the library, and the command's text
 * does not tell. So the program notes the time at which an agent's shell runs it.
 */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentShell } from '../agents/shell.js';
import { readIfPresent, writeIfPossible } from '../base/private-files.js';
import { sessionSlug } from '../events/session-key.js';
import { locateCheckout } from '../git/locate.js';

export interface OwnRun {
  time: number;
  /** Empty where the agent does not name its session. */
  slug: string;
}

const RUNS_KEPT = 200;

function listPath(commonDir: string): string {
  return join(commonDir, 'backstory', 'cache', 'run-by-agent');
}

/** For the clone that the agent works in, whichever one the command reads. */
export function noteOwnRun(agent: AgentShell | undefined): void {
  const commonDir = agent && locateCheckout('.')?.commonDir;
  if (!commonDir || !existsSync(join(commonDir, 'backstory'))) return;
  const run = { time: Date.now(), slug: agent.session ? sessionSlug(agent.session) : '' };
  const runs = [...ownRuns(commonDir), run].slice(-RUNS_KEPT);
  writeIfPossible(listPath(commonDir), runs.map(({ time, slug }) => `${time} ${slug}`).join('\n'));
}

/** Oldest first. */
export function ownRuns(commonDir: string): OwnRun[] {
  const lines = readIfPresent(listPath(commonDir))?.split('\n') ?? [];
  return lines.flatMap((line) => {
    const [time, slug = ''] = line.split(' ');
    return Number(time) > 0 ? { time: Number(time), slug } : [];
  });
}
