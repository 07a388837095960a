import { spawnSync } from 'node:child_process';
import { constants } from 'node:os';
import { BackstoryError } from '../base/errors.js';
import { launchOf } from '../base/launch.js';
import { findProgram } from '../base/programs.js';
import type { AgentCommand } from '../handoff/agent-commands.js';

const PASSED_SIGNALS = ['SIGINT', 'SIGQUIT'] as const;

/** Gives the terminal to an agent until it ends, and returns its exit status. */
export function runAgent({ program, args, cwd }: AgentCommand): number {
  const path = findProgram(program);
  if (path === undefined) {
    throw new BackstoryError(
      `${program} is not on the PATH.`,
      'Install it, or choose another agent.',
    );
  }
  // Ctrl-C reaches both of us, and is the agent's to answer.
  for (const signal of PASSED_SIGNALS) process.on(signal, () => undefined);
  const { status, signal, error } = spawnSync(...launchOf(path, args), { cwd, stdio: 'inherit' });
  if (error) throw new BackstoryError(`${program} could not be started: ${error.message}`);
  return signal ? 128 + constants.signals[signal] : (status ?? 1);
}
