/** Notes where the program and its Node are, for hooks whose PATH has neither. */
import { chmodSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { PROGRAM, type Obstacle } from '../agents/hook-setup.js';
import { messageOf } from '../base/errors.js';
import { distinct } from '../base/groups.js';
import { readIfPresent, writePrivateFile } from '../base/private-files.js';
import { findProgram } from '../base/programs.js';
import { launcherFolder, REACH_LAUNCHERS } from '../config/launchers.js';

/** Windows gives every program the user's PATH, however it was started. */
export const HAS_LAUNCHERS = process.platform !== 'win32';

/** Does nothing unless the program is installed. Returns what stood in the way. */
export function keepLaunchers(): Obstacle | undefined {
  const program = installed(PROGRAM);
  if (!HAS_LAUNCHERS || !program) return undefined;
  // Homebrew's own path for a Node ends with the next upgrade, and its link on PATH does not.
  const link = installed('node');
  const isThisNode = link !== undefined && realpathSync(link) === realpathSync(process.execPath);
  try {
    writeLauncher(PROGRAM, [program]);
    writeLauncher('node', distinct([process.execPath, ...(isThisNode ? [link] : [])]));
    return undefined;
  } catch (error) {
    return {
      message: `An agent without your PATH will not find ${PROGRAM}: ${messageOf(error)}`,
      fix: `Make ${launcherFolder()} writable, and run: backstory doctor`,
    };
  }
}

/** In its real folder, since some version managers link one for each terminal. */
function installed(name: string): string | undefined {
  const path = findProgram(name);
  if (!path || dirname(path) === launcherFolder()) return undefined;
  return join(realpathSync(dirname(path)), basename(path));
}

function writeLauncher(name: string, targets: readonly string[]): void {
  const gone = `Backstory records nothing, since ${targets.join(' or ')} is gone. Run backstory doctor in a terminal, or if you removed Backstory, delete ${launcherFolder()}.`;
  const script = `#!/bin/sh
# Written by "backstory init", "join" and "doctor", for hooks whose PATH lacks ${name}.
${name === PROGRAM ? `${REACH_LAUNCHERS}\n` : ''}${targets.map((path) => `[ -x ${quoted(path)} ] && exec ${quoted(path)} "$@"`).join('\n')}
case " $* " in
  *" log SessionStart "*) printf '%s\\n' ${quoted(JSON.stringify({ systemMessage: gone }))} ;;
  *" log "*) ;;
  *) printf '%s\\n' ${quoted(gone)} >&2 ;;
esac
exit 127
`;
  const path = join(launcherFolder(), name);
  if (readIfPresent(path) !== script) writePrivateFile(path, script);
  chmodSync(path, 0o700);
}

function quoted(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}
