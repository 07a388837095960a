import { resolve } from 'node:path';
import { claudeCli } from '../agents/claude-code/one-shot.js';
import { geminiCli } from '../agents/gemini-cli/one-shot.js';
import type { AgentCli } from '../agents/one-shot.js';
import { opencodeCli } from '../agents/opencode/one-shot.js';
import { BackstoryError, UsageError } from '../base/errors.js';
import { findProgram } from '../base/programs.js';
import { redactorFor } from '../capture/redaction.js';
import { loadConfig } from '../config/config.js';
import type { Clone } from '../reading/clone.js';
import { folded } from '../reading/filters.js';
import type { InstalledCli } from './consult.js';
import { Runner } from './runner.js';

/** In the order in which they are looked for. */
const AGENT_CLIS: readonly AgentCli[] = [claudeCli, geminiCli, opencodeCli];

/** Text in a session could steer a model that has tools. */
const REFUSED_CLIS: ReadonlyMap<string, string> = new Map([
  ['codex', 'it has no switch that turns all of its tools off'],
  ['amp', 'no way is known to turn off all of its tools, plugins and MCP servers'],
]);

const NAMES = AGENT_CLIS.map(({ name }) => name).join(', ');

/** Undefined when no CLI was named and none is installed. */
export async function findRunner(projects: readonly Clone[], via?: string) {
  const installed = via === undefined ? firstInstalled() : named(folded(via));
  if (!installed) return undefined;
  const redactors = await Promise.all(
    projects.map(async ({ repository }) => {
      const config = await loadConfig(repository.workTree, await repository.config());
      return redactorFor(repository.workTree, config);
    }),
  );
  const redact = (text: string) => redactors.reduce((done, each) => each(done), text);
  // A purge in one repository could not reach what another kept.
  return new Runner(installed, redact, projects.length === 1 ? projects[0]?.repository : undefined);
}

export async function requireRunner(projects: readonly Clone[], via?: string): Promise<Runner> {
  const runner = await findRunner(projects, via);
  if (runner) return runner;
  throw new BackstoryError(
    'This needs an agent CLI that can run without tools, and none is on the PATH.',
    `Install one of: ${NAMES}.`,
  );
}

function firstInstalled(): InstalledCli | undefined {
  const cli = AGENT_CLIS.find(({ name }) => findProgram(name));
  return cli && named(cli.name);
}

function named(name: string): InstalledCli {
  const choose = `Choose from: ${NAMES}.`;
  const reason = REFUSED_CLIS.get(name);
  if (reason) {
    throw new BackstoryError(
      `${name} is not used for model help: ${reason}, and text in a session could steer them.`,
      choose,
    );
  }
  const cli = AGENT_CLIS.find((each) => each.name === name.replace(/-(code|cli)$/, ''));
  if (!cli) throw new UsageError(`--via knows no CLI "${name}".`, choose);
  const program = findProgram(cli.name);
  if (program) return { cli, program: resolve(program) };
  throw new BackstoryError(`${cli.name} is not on the PATH.`, 'Install it, or leave out --via.');
}
