import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { BackstoryError, messageOf } from '../base/errors.js';
import { listIfPresent, TEMPORARY_SUFFIX } from '../base/private-files.js';
import { isRunning } from '../base/processes.js';
import type { Repository } from '../git/repository.js';
import type { SessionRecord } from '../store/index/record.js';
import { indexRecords } from '../store/index/update.js';
import { CACHE_FOLDER } from '../store/session-update.js';
import { unlessUnreadable } from '../store/stored-json.js';
import { withWriteLock } from '../store/write-lock.js';
import { JOURNAL_FOLDER } from './effects/journal.js';
import { Excursion } from './excursions/excursion.js';
import { flushSession } from './flush-session.js';
import { RULES_CACHE_FOLDER } from './rules/note.js';
import { SESSION_RULES_FOLDER } from './rules/session-rules.js';
import { followsUnseen } from './rules/unseen-turns.js';
import { newestRecords, noteSharedOpenings } from './shared-openings.js';
import { listSpool, NUDGED_FOLDER, spoolDirectory, TOLD_FOLDER, type SpoolEntry } from './spool.js';
import { selectEntries } from './spooled-turns.js';
import { Workspace } from './workspace.js';

export interface FlushOptions {
  /** Leave turns that are still going on. */
  finishedOnly?: boolean;
}

export interface FlushResult {
  /** The sessions that gained events. */
  recorded: SessionRecord[];
  /** Why some events are still in the spool, where they wait for the next flush. */
  problems: string[];
  warnings: string[];
}

const ABANDONED_AFTER_MS = 60_000;
const CACHE_KEPT_MS = 14 * 24 * 60 * 60_000;

/** Moves events from the spool into shadow branches. Doing it twice changes nothing. */
export async function flush(
  repository: Repository,
  options: FlushOptions = {},
): Promise<FlushResult> {
  const excursions: Excursion[] = [];
  const result = await withWriteLock(repository, () =>
    flushLocked(repository, options, excursions),
  );
  if (excursions.length === 0) return result;
  // Only now, since two repositories whose sessions visit each other must not wait for both locks.
  const { recordExcursions } = await import('./excursions/record.js');
  return {
    ...result,
    warnings: [...result.warnings, ...(await recordExcursions(repository, excursions))],
  };
}

async function flushLocked(repository: Repository, options: FlushOptions, excursions: Excursion[]) {
  removeUnfinishedWrites(repository.commonDir);
  const sessions = selectSessions(listSpool(repository.commonDir), options);
  if (sessions.length === 0) return { recorded: [], problems: [], warnings: [] };

  const workspace = await Workspace.open(repository);
  const written: SessionRecord[] = [];
  const problems = new Set<string>();
  for (const selection of sessions) {
    try {
      // A fork looks for its parent in the index, and would otherwise withhold the copied turns.
      const mayBeForkOfWritten = written.length > 0 && selection.entries.some(followsUnseen);
      if (mayBeForkOfWritten) await indexIfPossible(repository, written);
      const record = await flushSession(workspace, selection, excursions);
      if (record) written.push(record);
    } catch (error) {
      // One session's trouble must not hold up the others.
      problems.add(describe(error));
    }
  }
  const noted = await noteSharedOpenings(workspace, written).catch((error: unknown) => {
    workspace.warnings.add(describe(error));
    return [];
  });
  workspace.close();

  const recorded = newestRecords([...written, ...noted]);
  await indexIfPossible(repository, recorded);
  removeIdleCaches(repository);
  return { recorded, problems: [...problems], warnings: [...workspace.warnings] };
}

/** The sessions are safe by now. A reader finds them without the index, and says what is wrong. */
export async function indexIfPossible(repository: Repository, records: readonly SessionRecord[]) {
  if (records.length > 0) await unlessUnreadable(indexRecords(repository, records));
}

/** An interrupted turn has no end, and a fork of its session needs it stored. */
function selectSessions(spool: readonly SpoolEntry[], { finishedOnly = false }: FlushOptions) {
  const starts = finishedOnly ? spool.filter(({ phase }) => phase === 'start') : [];
  const forks = starts.filter(followsUnseen).map(({ slug }) => slug);
  const mayBeParent = (slug = '') => forks.length > 0 && !forks.includes(slug);
  return groupBySession(spool)
    .map((all) => selectEntries(all, finishedOnly && !mayBeParent(all[0]?.slug), Date.now()))
    .filter(({ entries }) => entries.length > 0);
}

function groupBySession(entries: readonly SpoolEntry[]): SpoolEntry[][] {
  const sessions = new Map<string, SpoolEntry[]>();
  for (const entry of entries) {
    // A bad payload has no turn to wait for.
    const group = sessions.get(entry.slug) ?? [];
    group.push(entry.phase === 'bad' ? { ...entry, phase: 'stop' } : entry);
    sessions.set(entry.slug, group);
  }
  return [...sessions.values()];
}

function describe(error: unknown): string {
  const nextStep = error instanceof BackstoryError ? error.nextStep : undefined;
  return nextStep ? `${messageOf(error)} ${nextStep}` : messageOf(error);
}

/** A hook that was killed while writing leaves part of an unredacted payload behind. */
function removeUnfinishedWrites(commonDir: string): void {
  const directory = spoolDirectory(commonDir);
  for (const name of listIfPresent(directory)) {
    if (!name.endsWith(TEMPORARY_SUFFIX)) continue;
    const path = join(directory, name);
    const modified = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    // The age alone would mislead after a jump of the clock.
    const writer = Number(name.split('.').at(-2));
    const isOld = Math.abs(Date.now() - modified) > ABANDONED_AFTER_MS;
    if (isOld && !(writer > 0 && isRunning(writer))) rmSync(path, { force: true });
  }
}

function removeIdleCaches(repository: Repository): void {
  const folders = [
    ...[CACHE_FOLDER, TOLD_FOLDER, NUDGED_FOLDER, RULES_CACHE_FOLDER, JOURNAL_FOLDER].map((name) =>
      repository.privatePath('cache', name),
    ),
    repository.privatePath(SESSION_RULES_FOLDER),
  ];
  for (const path of folders.flatMap((folder) =>
    listIfPresent(folder).map((name) => join(folder, name)),
  )) {
    const modified = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - modified > CACHE_KEPT_MS) rmSync(path, { force: true });
  }
}
