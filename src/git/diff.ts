import { isUtf16, linesOfBytes } from '../base/file-text.js';
import { lineChanges } from '../base/line-changes.js';
import type { Repository } from './repository.js';
import { git, splitOutput } from './run.js';

export interface ChangedFile {
  path: string;
  /** Differs after a rename. */
  oldPath: string;
  status: 'added' | 'deleted' | 'changed';
  /** The whole file on each side. Both are empty for a binary file, or one that was only renamed. */
  before: string[];
  after: string[];
  /** Positions in `after` and in `before`, from 0. */
  added: number[];
  removed: number[];
}

const STATUSES: Partial<Record<string, ChangedFile['status']>> = { A: 'added', D: 'deleted' };

const WHOLE_FILE = '--unified=100000000';
/** A file above this is generated, and counts as binary. */
const LARGEST_FILE = 4 * 1024 * 1024;
const AS_BINARY_ABOVE = `core.bigFileThreshold=${LARGEST_FILE}`;
const IS_BINARY = /^Binary files .* differ$/m;
/** Bytes that are no UTF-8, a byte order mark, or a carriage return that ends no line of git's. */
const IS_MISREAD = /[\uFFFD\uFEFF]|\r(?!\n)/;

type Sides = Pick<ChangedFile, 'before' | 'after' | 'added' | 'removed'>;

/** Without `from`, `to` is a root commit. Plumbing, so that the user's diff settings do not apply. */
export async function diffBetween(repository: Repository, from: string | undefined, to: string) {
  const args = ['diff-tree', '-r', '--find-renames', '--no-commit-id', '--ignore-submodules'];
  const sides = from ? [from, to] : ['--root', to];
  const run = (...flags: string[]) =>
    git(repository.directory, [...args, ...flags, ...sides], { config: [AS_BINARY_ABOVE] });
  const [names, patch] = await Promise.all([
    run('--name-status', '-z'),
    run('--patch', WHOLE_FILE),
  ]);

  // Both list the files in one order, so the patch's quoted names need no parsing.
  const patches = `\n${patch}`.split('\ndiff --git ').slice(1);
  const fields = splitOutput(names, '\0').reverse();
  const files: ChangedFile[] = [];
  let next = 0;
  for (let letter = fields.pop(); letter; letter = fields.pop()) {
    const oldPath = fields.pop() ?? '';
    const path = letter.startsWith('R') ? (fields.pop() ?? '') : oldPath;
    const status = STATUSES[letter] ?? 'changed';
    // A file that became a link, or the reverse, has one patch that deletes and one that adds.
    next += letter === 'T' ? 2 : 1;
    const text = patches[next - 1] ?? '';
    const isBinary = IS_BINARY.test(text);
    const isMisread = isBinary || IS_MISREAD.test(text.trimEnd()) || mixesLineEndings(text);
    const read = async (commit: string | undefined, name: string) =>
      (commit ? await repository.objects.readBlob(commit, name) : undefined) ?? Buffer.alloc(0);
    const decoded = isMisread
      ? decodedSides(await read(from, oldPath), await read(to, path), isBinary)
      : undefined;
    files.push({ path, oldPath, status, ...(decoded ?? sidesOf(text)) });
  }
  return files;
}

function mixesLineEndings(patch: string): boolean {
  if (!patch.includes('\r')) return false;
  const changed = patch
    .slice(patch.indexOf('\n@@'))
    .split('\n')
    .filter((line) => /^[+-]/.test(line));
  return new Set(changed.map((line) => line.endsWith('\r'))).size > 1;
}

/** Compared as text, so that a line whose encoding or ending changed is the same line. */
function decodedSides(old: Buffer, now: Buffer, isBinary: boolean): Sides | undefined {
  if (Math.max(old.length, now.length) > LARGEST_FILE) return undefined;
  if (isBinary && !isUtf16(old) && !isUtf16(now)) return undefined;
  const [before, after] = [linesOfBytes(old), linesOfBytes(now)];
  if (!before || !after) return undefined;
  const changes = lineChanges(before, after);
  const added = changes.flatMap((change) => change.added);
  return { before, after, added, removed: changes.flatMap((change) => change.removed) };
}

function sidesOf(patch: string): Sides {
  const sides = {
    before: [] as string[],
    after: [] as string[],
    added: [] as number[],
    removed: [] as number[],
  };
  const lines = patch.split(/\r?\n/);
  const start = lines.findIndex((line) => line.startsWith('@@'));
  for (const line of start < 0 ? [] : lines.slice(start + 1)) {
    const sign = line.charAt(0);
    if (sign === '+') sides.added.push(sides.after.length);
    if (sign === '-') sides.removed.push(sides.before.length);
    if (sign === '+' || sign === ' ') sides.after.push(line.slice(1));
    if (sign === '-' || sign === ' ') sides.before.push(line.slice(1));
  }
  return sides;
}
