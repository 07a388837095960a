/** A session may have gone on to another branch, or its author may never have pushed. The checkout tells. */
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { linesOfBytes } from '../../base/file-text.js';
import { groupBy } from '../../base/groups.js';
import { unlessMissing } from '../../base/private-files.js';
import type { SessionEvent } from '../../events/schema.js';
import { checksumsOf, isMostlyAmong, tracesOf, type Trace } from '../../events/traces.js';
import type { SessionRecord } from '../../store/index/record.js';

const FILES_READ = 50;
const LARGEST_READ = 2 * 1024 * 1024;

/** The files that hold its changes here. Undefined when most of its work is somewhere else. */
export function filesOnBranch(
  workTree: string,
  { files, branches }: SessionRecord,
  events: readonly SessionEvent[],
): string[] | undefined {
  const neverLeft = branches.length === 1;
  if (files.length === 0) return neverLeft ? [] : undefined;
  const byPath = groupBy(tracesOf(events), ({ path }) => path);
  const read = files.slice(0, FILES_READ);
  const here = read.filter((path) =>
    isHere(join(workTree, path), byPath.get(path) ?? [], neverLeft),
  );
  if (here.length === read.length) return files;
  return here.length * 2 > read.length ? here : undefined;
}

/** Without the text of a change, only a session that stayed on the branch is taken at its word. */
function isHere(file: string, traces: readonly Trace[], neverLeft: boolean): boolean {
  const stats = unlessMissing(() => statSync(file));
  if (traces.at(-1)?.deletesFile) return stats === undefined;
  if (!stats?.isFile()) return false;
  const telling = traces.filter(({ added, removed }) => added.length + removed.length > 0);
  const lines = stats.size <= LARGEST_READ ? linesOfBytes(readFileSync(file)) : undefined;
  if (telling.length === 0 || !lines) return neverLeft;
  const present = checksumsOf(file, lines);
  return telling.some(({ added, removed }) =>
    added.length > 0 ? isMostlyAmong(added, present) : !isMostlyAmong(removed, present),
  );
}
