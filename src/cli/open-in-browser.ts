import { spawn } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { systemProgram } from '../base/launch.js';

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer' };

/** Whether a browser could be started. */
export function openInBrowser(path: string): Promise<boolean> {
  const program = process.env.BROWSER || (OPENERS[process.platform] ?? 'xdg-open');
  const child = spawn(systemProgram(program), [pathToFileURL(path).href], {
    detached: true,
    stdio: 'ignore',
  });
  child.unref();
  return new Promise((resolve) => {
    child.once('spawn', () => resolve(true)).once('error', () => resolve(false));
  });
}
