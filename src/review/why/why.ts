import { realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { BackstoryError, UsageError } from '../../base/errors.js';
import { distinct } from '../../base/groups.js';
import { unlessMissing } from '../../base/private-files.js';
import { listCommits, resolveCommit } from '../../git/commits.js';
import type { Repository } from '../../git/repository.js';
import type { Catalog } from '../../store/catalog.js';
import { traceRecord, type TraceRecord } from '../agent-trace.js';
import { whyCommit, whyFile, type Why } from './sessions.js';

export type WhyResult = Why &
  ({ kind: 'commit'; commit: string } | { kind: 'file' | 'lines'; path: string });

/** `path:12`, `path:12-20`, and as editors and hosts write them: `path:12:5`, `path#L12-L20`. */
const WITH_LINES = [/^(.+)(?::|#L)(\d+)(?:[-,]L?(\d+))?$/s, /^(.+):(\d+):\d+$/s];
const COMMITS_TRACED = 100;

/** Takes `<file>`, `<file>:<line>[-<line>]` or a commit. A file wins over a branch of its name. */
export async function why(
  repository: Repository,
  catalog: Catalog,
  target: string,
): Promise<WhyResult> {
  const whole = fileNamed(repository, target);
  if (whole) return { kind: 'file', path: whole, ...(await whyFile(repository, catalog, whole)) };

  const readings = distinct(WITH_LINES.map((pattern) => pattern.exec(target) ?? undefined));
  for (const [, name = '', first, last = first] of readings) {
    const path = fileNamed(repository, name);
    if (!path) continue;
    const range = { start: Number(first), end: Number(last) };
    if (range.start < 1 || range.end < range.start)
      throw new UsageError(`"${target}" names no lines. They count from 1, and upwards.`);
    return { kind: 'lines', path, ...(await whyFile(repository, catalog, path, range)) };
  }
  const missing = readings.at(-1)?.[1];
  if (missing) throw new BackstoryError(`${missing} is no file in this checkout.`);

  const commit = await resolveCommit(repository, target);
  if (commit) return { kind: 'commit', commit, ...(await whyCommit(repository, catalog, commit)) };
  throw new BackstoryError(
    `"${target}" is neither a file nor a commit.`,
    'For a folder: backstory query --file <folder>',
  );
}

/** A record for each commit that has linked lines, newest first. `range` is a commit or `a..b`. */
export async function agentTrace(
  repository: Repository,
  catalog: Catalog,
  range?: string,
): Promise<TraceRecord[]> {
  const ends = (range ?? 'HEAD').split('..').map((name) => name || 'HEAD');
  const shas = await Promise.all(ends.map((name) => resolveCommit(repository, name)));
  const [from, to = from] = shas;
  if (!from || !to || shas.includes(undefined) || ends.length > 2) {
    throw new UsageError(
      `"${range ?? 'HEAD'}" is neither a commit nor a range such as main..HEAD.`,
    );
  }
  const revisions =
    ends.length === 2 ? [to, `^${from}`] : [`--max-count=${range ? 1 : COMMITS_TRACED}`, to];
  const records: TraceRecord[] = [];
  for (const commit of await listCommits(repository, '--no-merges', ...revisions)) {
    const record = traceRecord(commit, await whyCommit(repository, catalog, commit.sha));
    if (record) records.push(record);
  }
  return records;
}

/** From the repository's root. */
function fileNamed({ cwd, workTree }: Repository, name: string): string | undefined {
  const given = resolve(cwd, name);
  if (!workTree || !unlessMissing(() => statSync(given))?.isFile()) return undefined;
  const path = relative(workTree, join(realpathSync.native(dirname(given)), basename(given)))
    .split(sep)
    .join('/');
  const isInside = (each: string) => !each.startsWith('../') && !each.split('/').includes('.git');
  if (
    isInside(path) &&
    isInside(relative(workTree, realpathSync.native(given)).split(sep).join('/'))
  )
    return path;
  throw new UsageError(`${name} is outside the repository's files.`);
}
