/** The command lines that open an agent at a terminal. */
import { existsSync } from 'node:fs';
import { ADAPTERS, adapterNamed } from '../agents/registry.js';
import { UsageError } from '../base/errors.js';
import type { SessionKey } from '../events/session-key.js';

export interface AgentCommand {
  program: string;
  args: string[];
  /** Where it must run. */
  cwd: string;
}

/** Agents look for a session among those of the directory that they are started in. */
export function nativeResumeOf({ agent, id }: SessionKey): AgentCommand | undefined {
  const adapter = ADAPTERS.find(({ name }) => name === agent);
  if (!adapter || !existsSync(adapter.home())) return undefined;
  const cwd = adapter
    .findTranscripts(adapter.home())
    .find((each) => each.id === id && each.cwd && existsSync(each.cwd))?.cwd;
  if (cwd === undefined) return undefined;
  return { program: adapter.setup.signs.program, args: adapter.launch.resume(id), cwd };
}

/** Fails at once for an agent that cannot be given a first prompt. */
export function starterOf(agent: string): (prompt: string, cwd: string) => AgentCommand {
  const { setup, launch } = adapterNamed(agent);
  const start = launch.start?.bind(launch);
  if (!start) {
    throw new UsageError(
      `${setup.title} takes no first prompt on its command line.`,
      'Leave out --agent, and paste what is printed.',
    );
  }
  return (prompt, cwd) => ({ program: setup.signs.program, args: start(prompt), cwd });
}
