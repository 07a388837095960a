/** Which files have uncommitted changes. Optional locks are off, so git's index stays as it is. */
import { closeSync, openSync, rmSync } from 'node:fs';
import { splitOutput, startGit, tryGit } from './run.js';

const STATUS = [
  'status',
  '--porcelain=v2',
  '-z',
  '--branch',
  '--no-ahead-behind',
  '--no-renames',
  '--untracked-files=all',
  '--ignore-submodules',
];
const HEAD = /^# branch\.oid (?:([\da-f]+)|\(initial\))\0/;
/** A changed file, or an untracked one. */
const BEFORE_PATH = /^(?:1 (?:\S+ ){7}|\? )/;
const IN_CONFLICT = /^u (?:\S+ ){9}/;

/** Empty if git cannot tell, as in a checkout that is gone. */
export async function readStatus(workTree: string): Promise<string> {
  return (await tryGit(workTree, STATUS)).stdout;
}

/** Returns at once, and leaves git to write the file. */
export function saveStatusLater(workTree: string, path: string): void {
  // An earlier git may still be writing to the old file.
  rmSync(path, { force: true });
  const descriptor = openSync(path, 'w', 0o600);
  startGit(workTree, STATUS, descriptor);
  closeSync(descriptor);
}

/** Undefined for a status that is not whole. */
export function uncommittedIn(status: string) {
  const header = HEAD.exec(status);
  if (!header || !status.endsWith('\0')) return undefined;
  const paths = splitOutput(status, '\0').flatMap((entry) => {
    const fields = BEFORE_PATH.exec(entry) ?? IN_CONFLICT.exec(entry);
    return fields ? entry.slice(fields[0].length) : [];
  });
  return { head: header[1], paths: new Set(paths) };
}
