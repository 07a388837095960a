/** Which lines of a file, changed while a command ran, are surely that command's. */
import { lineChanges, type LineChange } from '../../base/line-changes.js';
import { keyOf } from '../../events/line-key.js';
import { namesFolderOf, type Reach } from './reach.js';

const GENERATED = /@generated|do not (?:edit|modify)|auto-?generated|generated (?:by|from|with)/i;
const LOCK_FILE = /[.-]lock(?:file|\.json|\.yaml)?$|(?:^|\/)go\.sum$/;
const SNAPSHOT = /\.snap$|(?:^|\/)__snapshots__\//;
const HEADER_LINES = 8;

export interface ChangedFile {
  path: string;
  /** Undefined if HEAD lacks it. */
  committed: string[] | undefined;
  now: string[];
  /** It had no uncommitted changes when the command began. */
  wasClean: boolean;
  /** The command was over before a person could have done much. */
  isBrief: boolean;
}

export function linesWritten(file: ChangedFile, reach: Reach): string[] {
  const { path, committed = [], now } = file;
  const keyAt = (lines: string[], positions: number[]) =>
    positions.map((position) => keyOf(lines[position] ?? '')).join('');
  const onlyReformats = ({ removed, added }: LineChange) =>
    keyAt(committed, removed) === keyAt(now, added);

  const mayFormat = reach.kinds.has('lint') || reach.named.has(path) || file.isBrief;
  const wroteAll = wroteAllChanges(file, reach);
  const own = lineChanges(committed, now).filter(
    (change) => wroteAll || (mayFormat && onlyReformats(change)),
  );
  return own.flatMap(({ added }) => added.map((position) => now[position] ?? ''));
}

function wroteAllChanges(file: ChangedFile, reach: Reach): boolean {
  const { path, committed, now, wasClean, isBrief } = file;
  if (reach.overwrites.has(path)) return true;
  const isNamed = reach.named.has(path);
  const saysGenerated = GENERATED.test(now.slice(0, HEADER_LINES).join('\n'));
  if (!wasClean) return isNamed && saysGenerated;

  const { kinds } = reach;
  if (SNAPSHOT.test(path) && kinds.has('test')) return true;
  if (LOCK_FILE.test(path) && kinds.has('install')) return true;
  if (saysGenerated && (kinds.has('build') || kinds.has('other'))) return true;
  if (committed) return isBrief && isNamed;
  return isNamed || reach.printed.has(path) || (isBrief && namesFolderOf(reach, path));
}
