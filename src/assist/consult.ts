/** One exchange with an agent CLI, in a folder that holds nothing of the user's. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { AgentCli, Invocation } from '../agents/one-shot.js';
import { BackstoryError, UsageError } from '../base/errors.js';
import { writePrivateFile } from '../base/private-files.js';
import { oneLine } from '../base/text.js';
import type { Redact } from '../redact/redactor.js';
import { runToEnd } from './process.js';

export interface InstalledCli {
  cli: AgentCli;
  program: string;
}

const GUARD = 'BACKSTORY_ASSISTING';
const DEADLINE = 'BACKSTORY_MODEL_TIMEOUT';
const DEFAULT_SECONDS = 120;
const MAX_SECONDS = 86_400;
const PROBLEM_LENGTH = 400;

/** Returns the model's words. */
export async function consult({ cli, program }: InstalledCli, prompt: string, redact: Redact) {
  if (process.env[GUARD]) {
    throw new BackstoryError(
      `Backstory will not call a model from inside its own call to one (${GUARD} is set).`,
    );
  }
  const seconds = secondsAllowed();
  const deadline = AbortSignal.timeout(Math.ceil(seconds * 1000));
  const cwd = mkdtempSync(join(tmpdir(), 'backstory-model-'));
  const failure = (problem: string) =>
    new BackstoryError(
      `${cli.name} gave no answer: ${oneLine(redact(problem), PROBLEM_LENGTH)}`,
      `Check that ${cli.name} works and is signed in, or choose another with --via.`,
    );
  const run = async ({ args, env: own }: Invocation, input = '') => {
    const env = { ...environmentIn(cwd), ...own };
    const { status, stdout, stderr } = await runToEnd({ program, args, cwd, env, input, deadline });
    if (status === 0) return stdout;
    const complaint = cli.read(stdout).problem ?? cli.read(stderr).problem ?? stderr.trim();
    throw failure(complaint || `it ended with status ${status ?? 'unknown'}`);
  };

  try {
    const invocation = await cli.invocation((args) => run({ args }));
    for (const [name, settings] of Object.entries(invocation.files ?? {}))
      writePrivateFile(join(cwd, name), JSON.stringify(settings));
    const { reply, problem } = cli.read(await run(invocation, prompt));
    if (reply === undefined) throw failure(problem ?? 'its output holds no reply');
    return reply;
  } catch (error) {
    if (!deadline.aborted) throw error;
    throw new BackstoryError(
      `${cli.name} did not answer within ${seconds} s, and was stopped.`,
      `To wait longer, set ${DEADLINE} to a number of seconds.`,
    );
  } finally {
    rmSync(cwd, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Nothing in it points back at the repository, and a hook that fired anyway would do nothing. */
function environmentIn(cwd: string): NodeJS.ProcessEnv {
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, CLAUDE_PROJECT_DIR, ...inherited } = process.env;
  return { ...inherited, PWD: cwd, [GUARD]: '1', BACKSTORY_CAPTURE: '0', BACKSTORY_RECALL: '0' };
}

function secondsAllowed(): number {
  const given = process.env[DEADLINE];
  const seconds = given ? Number(given) : DEFAULT_SECONDS;
  if (seconds > 0) return Math.min(seconds, MAX_SECONDS);
  throw new UsageError(`${DEADLINE} takes a number of seconds, not "${given ?? ''}".`);
}
