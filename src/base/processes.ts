import { spawnSync } from 'node:child_process';
import { hasCode } from './errors.js';
import { readIfPresent } from './private-files.js';

export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // In a container, there may be nobody to clear away a process that has ended.
    return !/\) Z [^)]*$/.test(readIfPresent(`/proc/${pid}/stat`) ?? '');
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}

/** A process's program and arguments, with spaces between them. Empty where that cannot be told. */
export function commandLineOf(pid: number): string {
  if (process.platform === 'linux') {
    return readIfPresent(`/proc/${pid}/cmdline`)?.replaceAll('\0', ' ') ?? '';
  }
  if (process.platform === 'win32') return '';
  const { status, stdout } = spawnSync('ps', ['-o', 'args=', '-p', String(pid)]);
  return status === 0 ? stdout.toString() : '';
}
