/** Whether a hook can start the program, found by starting it as a hook would. */
import { spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import { PROGRAM } from '../../agents/hook-setup.js';
import { INSTALL_STEP } from '../../base/programs.js';
import { REACH_LAUNCHERS } from '../../config/launchers.js';
import { HAS_LAUNCHERS, keepLaunchers } from '../../install/launchers.js';
import { programMissing } from '../../install/obstacles.js';
import { fail, ok, warn, type Check } from '../runner.js';

/** What macOS gives a program that is started from the Dock. */
const BARE_PATH = '/usr/bin:/bin:/usr/sbin:/sbin';
const START_MS = 10_000;

export const programCheck: Check<unknown> = {
  name: 'program',
  run() {
    const missing = programMissing();
    if (missing) return [fail(missing.message, missing.fix)];
    const unwritten = keepLaunchers();
    const failure = whyItDoesNotStart(process.env);
    if (failure) {
      return [
        fail(
          `${PROGRAM} is on PATH, but does not start, so the hooks record nothing: ${failure}`,
          INSTALL_STEP,
        ),
      ];
    }
    const found = ok(`${PROGRAM} is on PATH.`);
    if (unwritten) return [found, warn(unwritten.message, unwritten.fix)];
    const bare = HAS_LAUNCHERS && whyItDoesNotStart({ HOME: homedir(), PATH: BARE_PATH });
    if (!bare) return [found];
    const message = `An agent without your PATH, as in an editor started from the Dock, records nothing: ${bare}`;
    return [
      found,
      warn(
        message,
        `Start it from a terminal, or install Backstory with plain npm. ${INSTALL_STEP}`,
      ),
    ];
  },
};

function whyItDoesNotStart(env: NodeJS.ProcessEnv): string | undefined {
  const command = `${HAS_LAUNCHERS ? `${REACH_LAUNCHERS}; ` : ''}${PROGRAM} --version`;
  // At home, since cmd would run a program of that name in the checkout.
  const options = {
    env,
    cwd: homedir(),
    shell: true,
    timeout: START_MS,
    encoding: 'utf8',
  } as const;
  const { status, stderr, error } = spawnSync(command, options);
  if (status === 0) return undefined;
  return error?.message ?? (stderr.trim().split('\n')[0] || `it exits with ${status}.`);
}
