import { homedir } from 'node:os';
import { join } from 'node:path';

/**
 * Below the user's home, where `backstory` and `node` are scripts that start the installed ones.
 * BACKSTORY_HOME does not move it, since an editor that lacks the user's PATH lacks that too.
 */
export const LAUNCHERS = '.backstory/bin';

/** For sh. Gemini CLI would put the value of a plain `$PATH` into the command's text. */
export const REACH_LAUNCHERS = `PATH=\${PATH-}:~/${LAUNCHERS}`;

export function launcherFolder(): string {
  return join(homedir(), LAUNCHERS);
}
