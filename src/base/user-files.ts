/** Reads and writes files that belong to the user. */
import { isUtf8 } from 'node:buffer';
import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { BackstoryError, messageOf, UnusableSettings } from './errors.js';
import { replaceFile, unlessMissing } from './private-files.js';

/** Undefined stands for "does not exist", on either side. */
export interface UserFileChange {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

/** Text that writes back to the same bytes, byte-order mark included. */
export function readUserFile(path: string, name: string): string | undefined {
  const stats = unlessMissing(() => fs.statSync(path));
  if (!stats && !isLink(path)) return undefined;
  if (!stats?.isFile()) {
    const problem = stats ? 'is not a file' : 'is a link that leads nowhere';
    throw new UnusableSettings(`${name} ${problem}.`, 'Remove it, or put a file there.');
  }
  const bytes = fs.readFileSync(path);
  if (isUtf8(bytes)) return bytes.toString();
  throw new UnusableSettings(`${name} is not UTF-8 text.`, 'Save it as UTF-8.');
}

export function isLink(path: string): boolean {
  return unlessMissing(() => fs.lstatSync(path))?.isSymbolicLink() ?? false;
}

export function isEmptyFolder(path: string): boolean {
  return unlessMissing(() => fs.readdirSync(path))?.length === 0;
}

export function removeFolderIfEmpty(path: string): void {
  if (!isLink(path) && isEmptyFolder(path)) fs.rmdirSync(path);
}

export function applyChange({ path, before, after }: UserFileChange): void {
  if (before === after) return;
  try {
    if (after === undefined) fs.rmSync(path);
    else if (before === undefined) create(path, after);
    else overwrite(path, after);
  } catch (error) {
    throw new BackstoryError(
      `${path} could not be changed: ${messageOf(error)}`,
      'Make it and its folder writable, and run this again.',
    );
  }
}

function create(path: string, text: string): void {
  fs.mkdirSync(dirname(path), { recursive: true });
  replaceFile(path, text);
}

/** A link stays a link, the mode stays, and a file that was made read-only is respected. */
function overwrite(path: string, text: string): void {
  const target = fs.realpathSync(path);
  fs.accessSync(target, fs.constants.W_OK);
  const { mode } = fs.statSync(target);
  replaceFile(target, text, mode);
  fs.chmodSync(target, mode);
}
