import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { hasCode } from './errors.js';

export const TEMPORARY_SUFFIX = '.tmp';

const IN_USE = ['EPERM', 'EACCES', 'EBUSY'];
const RENAME_PATIENCE_MS = 2000;
const RENAME_PAUSE_MS = 15;

/** Writes a file that only this user can read. */
export function writePrivateFile(path: string, content: string | Buffer): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  replaceFile(path, content, 0o600);
}

/** For a cache: a read-only or full disk only makes the next run slower. */
export function writeIfPossible(path: string, content: string | Buffer): void {
  try {
    writePrivateFile(path, content);
  } catch {
    // It is derived again.
  }
}

/** Adds to a list that has a line for each entry. */
export function appendLines(path: string, lines: readonly string[]): void {
  if (lines.length === 0) return;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  // The line before may have been cut short.
  appendFileSync(path, `\n${lines.join('\n')}\n`);
}

/** Writes a file so that nobody sees it half-written. */
export function replaceFile(path: string, content: string | Buffer, mode?: number): void {
  const temporary = `${path}.${process.pid}${TEMPORARY_SUFFIX}`;
  try {
    writeFileSync(temporary, content, { mode });
    renameOver(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

/** Windows refuses while a reader or a virus scanner has either file open, which is seldom for long. */
export function renameOver(from: string, to: string): void {
  const deadline = performance.now() + (process.platform === 'win32' ? RENAME_PATIENCE_MS : 0);
  for (;;) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      const isInUse = IN_USE.some((code) => hasCode(error, code));
      if (!isInUse || performance.now() >= deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RENAME_PAUSE_MS);
    }
  }
}

/** What killed writers have left anywhere below a folder. A write that is under way fails. */
export function removeUnfinishedFiles(directory: string): void {
  for (const name of listIfPresent(directory)) {
    if (name.endsWith(TEMPORARY_SUFFIX)) rmSync(join(directory, name), { force: true });
    else removeUnfinishedFiles(join(directory, name));
  }
}

/** Another process may remove any of our files at any moment. */
export function readIfPresent(path: string): string | undefined {
  return unlessMissing(() => readFileSync(path, 'utf8'));
}

export function listIfPresent(directory: string): string[] {
  return unlessMissing(() => readdirSync(directory).sort()) ?? [];
}

/** Differs once a file, or a folder's list of entries, has changed. */
export function changeMark(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? `${stats.ino}:${stats.ctimeMs}:${stats.size}` : '-';
  } catch {
    return '-';
  }
}

export function unlessMissing<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch (error) {
    if (hasCode(error, 'ENOENT') || hasCode(error, 'ENOTDIR')) return undefined;
    throw error;
  }
}
