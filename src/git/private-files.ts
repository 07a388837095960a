import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { hasCode } from './errors.js';

export const TEMPORARY_SUFFIX = '.tmp';

/** Writes a file that only this user can read. */
export function writePrivateFile(path: string, content: string | Buffer): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  replaceFile(path, content, 0o600);
}

/** Writes a file so that nobody sees it half-written. */
export function replaceFile(path: string, content: string | Buffer, mode?: number): void {
  const temporary = `${path}.${process.pid}${TEMPORARY_SUFFIX}`;
  writeFileSync(temporary, content, { mode });
  renameSync(temporary, path);
}

/** Another process may remove any of our files at any moment. */
export function readIfPresent(path: string): string | undefined {
  return unlessMissing(() => readFileSync(path, 'utf8'));
}

export function listIfPresent(directory: string): string[] {
  return unlessMissing(() => readdirSync(directory).sort()) ?? [];
}

export function unlessMissing<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch (error) {
    if (hasCode(error, 'ENOENT') || hasCode(error, 'ENOTDIR')) return undefined;
    throw error;
  }
}
