/** Starts other programs in the same way on every system. */
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { BackstoryError } from './errors.js';
import { findProgram } from './programs.js';

const IS_WINDOWS = process.platform === 'win32';
/** The last line of the shims of npm, pnpm and Yarn: `"%dp0%\node_modules\x\cli.js" %*`. */
const SHIM_TARGET = /"%(?:~dp0|dp0%)\\?([^"%]+)"\s+%\*/;

/**
 * Windows gives a detached program no console, so all that it starts opens a window. It has no
 * process groups either, which are what detaching is for.
 */
export const IN_OWN_GROUP = { detached: !IS_WINDOWS, windowsHide: true };

/** Windows looks for a bare name in the current folder first, where a checkout may have put it. */
export function systemProgram(name: string): string {
  if (!IS_WINDOWS || /[\\/]/.test(name)) return name;
  const file = /\.exe$/i.test(name) ? name : `${name}.exe`;
  return findProgram(file) ?? join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', file);
}

/**
 * The program and arguments that run an installed command. On Windows that may be a batch file, and
 * cmd would cut an argument at a line break and act on its `%` and `&`. So its target is run instead.
 */
export function launchOf(path: string, args: readonly string[]): [string, string[]] {
  if (!IS_WINDOWS || !/\.(?:cmd|bat)$/i.test(path)) return [path, [...args]];
  const relative = SHIM_TARGET.exec(readFileSync(path, 'utf8'))?.[1];
  if (relative === undefined) {
    throw new BackstoryError(
      `${path} is a batch file, which cannot be given text safely.`,
      "Install the program with npm or with its maker's installer.",
    );
  }
  const target = join(dirname(path), relative);
  if (/\.(?:exe|cmd|bat)$/i.test(target) && target !== path) return launchOf(target, args);
  return [process.execPath, [target, ...args]];
}
