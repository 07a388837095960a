import { spawn } from 'node:child_process';

/** Runs this program again, in a process that the caller neither waits for nor takes down. */
export function runDetached(args: readonly string[], cwd: string, env?: NodeJS.ProcessEnv): void {
  const child = spawn(process.execPath, [process.argv[1] ?? '', ...args], {
    cwd,
    env: { ...process.env, ...env },
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  });
  // If it cannot start, the work waits for the next occasion.
  child.on('error', () => undefined);
  child.unref();
}
