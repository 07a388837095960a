import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

function variable(name: string): string | undefined {
  return process.env[name] || undefined;
}

function isSwitchedOff(name: string): boolean {
  return /^(0|false|off|no)$/i.test(variable(name)?.trim() ?? '');
}

export function captureIsOff(): boolean {
  return isSwitchedOff('BACKSTORY_CAPTURE');
}

export function backstoryHome(): string {
  return resolve(variable('BACKSTORY_HOME') ?? join(homedir(), '.backstory'));
}

/** A folder that every flush keeps current for bots that read files. */
export function logDirectory(): string | undefined {
  return variable('BACKSTORY_LOG_DIR') ?? variable('SHIT_LOG_DIR');
}
