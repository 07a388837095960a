import { freshProgress } from '../agents/adapter.js';
import { messageOf } from '../base/errors.js';
import { sumOfGaps, type Gap } from '../events/gaps.js';
import { sessionSlug } from '../events/session-key.js';
import type { Repository } from '../git/repository.js';
import type { SessionRecord } from '../store/index/record.js';
import { BatchWriter } from './batch-writer.js';
import { GapReport, type SessionGaps } from './gap-report.js';
import { checkOriginalsAllowed, keepOriginal } from './keep-original.js';
import type { Where } from './past-sessions.js';
import { noteSharedOpenings } from './shared-openings.js';
import { findCandidates } from './sources/candidates.js';
import type { Candidate, Found, SessionSource } from './sources/source.js';
import { Workspace } from './workspace.js';

export interface ImportOptions extends Where {
  dryRun?: boolean;
  /** Also keep each agent's own files, redacted, in a ref that is never shared. */
  raw?: boolean;
  onProgress?: (progress: { done: number; total: number; bytes: number }) => void;
}

export interface ImportResult {
  dryRun: boolean;
  searched: string[];
  /** Sessions that were not stored before. */
  imported: number;
  /** Sessions that gained events. */
  updated: number;
  unchanged: number;
  events: number;
  /** Sessions whose original was kept, or has grown. */
  originals: number;
  skippedLines: { torn: number; unknown: number; oversized?: number };
  /** Sessions whose transcripts were not wholly understood. Absent when there are none. */
  gaps?: SessionGaps[];
  /** Sessions that could not be imported, and why. */
  failed: { id: string; problem: string }[];
  /** Sessions that were recorded in other directories and left alone, most first. */
  elsewhere: { directory: string; sessions: number }[];
  warnings: string[];
}

type Outcome = 'imported' | 'updated' | 'unchanged';
/** By slug: a session may be in several places, and counts once. */
export type Outcomes = Map<string, Outcome>;

/** Records the sessions that transcripts, checkpoints and logs hold. Repeating it changes no ref. */
export function importSessions(repository: Repository, options: ImportOptions = {}) {
  return importCandidates(repository, options, (workspace) => findCandidates(workspace, options));
}

export function nothingImported({ dryRun = false }: ImportOptions): ImportResult {
  const counts = { imported: 0, updated: 0, unchanged: 0, events: 0, originals: 0 };
  const skippedLines = { torn: 0, unknown: 0 };
  return { dryRun, searched: [], ...counts, skippedLines, failed: [], elsewhere: [], warnings: [] };
}

/** `outcomes` are those of sessions that the same command has taken from elsewhere already. */
export async function importCandidates(
  repository: Repository,
  options: ImportOptions,
  find: (workspace: Workspace) => Found | Promise<Found>,
  outcomes: Outcomes = new Map(),
): Promise<ImportResult & { recorded: SessionRecord[] }> {
  const workspace = await Workspace.open(repository);
  try {
    const { candidates, searched, elsewhere, failed } = await find(workspace);
    // A broken configuration concerns every session, so it is found before any is tried.
    if (candidates.length > 0) await workspace.policy(repository.workTree);
    if (options.raw) await checkOriginalsAllowed(workspace);

    const run = new ImportRun(workspace, options, failed, outcomes);
    for (const [done, candidate] of candidates.entries()) {
      await run.take(candidate, (bytes) => {
        options.onProgress?.({ done, total: candidates.length, bytes });
      });
    }
    return {
      ...(await run.finish()),
      searched,
      elsewhere: [...elsewhere]
        .map(([directory, count]) => ({ directory, sessions: count }))
        .sort((a, b) => b.sessions - a.sessions),
      warnings: [...workspace.warnings],
    };
  } finally {
    workspace.close();
  }
}

class ImportRun {
  private readonly writer: BatchWriter;
  private readonly progress = freshProgress();
  private readonly originals = new Set<string>();
  private readonly gaps = new GapReport();
  private events = 0;

  constructor(
    private readonly workspace: Workspace,
    private readonly options: ImportOptions,
    private readonly failed: ImportResult['failed'],
    private readonly outcomes: Outcomes,
  ) {
    this.writer = new BatchWriter(workspace.repository, options.dryRun ?? false);
  }

  /** Whatever goes wrong with one session, the others are still tried. */
  async take(candidate: Candidate, onRead: (bytes: number) => void): Promise<void> {
    const fail = (error: unknown) => {
      this.failed.push({ id: candidate.id, problem: messageOf(error) });
      return undefined;
    };
    const opened = await Promise.resolve()
      .then(() => candidate.open())
      .catch(fail);
    try {
      for (const source of [opened ?? []].flat()) {
        const update = await this.read(source, onRead).catch(fail);
        if (!update) continue;
        await this.writer.add(update, { bytes: this.progress.bytes, events: this.events });
      }
    } finally {
      candidate.close?.();
    }
  }

  async finish() {
    const outcomes = [...this.outcomes.values()];
    const count = (wanted: Outcome) => outcomes.filter((outcome) => outcome === wanted).length;
    const { torn, oversized } = this.progress;
    const gaps = this.gaps.bySession();
    const unknown = this.progress.unknown + sumOfGaps(gaps).unknownRecords;
    return {
      recorded: await this.writer.finish((written) => noteSharedOpenings(this.workspace, written)),
      dryRun: this.options.dryRun ?? false,
      imported: count('imported'),
      updated: count('updated'),
      unchanged: count('unchanged'),
      events: this.events,
      originals: this.originals.size,
      skippedLines: { torn, unknown, ...(oversized > 0 && { oversized }) },
      ...(gaps.length > 0 && { gaps }),
      failed: this.failed,
    };
  }

  private async read(source: SessionSource, onRead: (bytes: number) => void) {
    const { workspace, writer, progress } = this;
    const { agent, dryRun, raw } = this.options;
    if (source.key.agent !== (agent ?? source.key.agent)) return undefined;

    const slug = sessionSlug(source.key);
    const earlier = this.outcomes.get(slug);
    if (earlier && earlier !== 'unchanged') {
      if (dryRun) return undefined;
      await writer.drain();
    }
    const update = await workspace.update(source.key, source.author);
    const outcome = update.tip === undefined ? 'imported' : 'updated';
    const commit = () => writer.write([update]);
    const onProgress = () => onRead(progress.bytes);
    const onGap = (id: string, gap: Gap) => this.gaps.add(source.key, id, gap);
    const added = await source.read({ update, progress, commit, onProgress, onGap });
    this.events += added;
    if ((earlier ?? 'unchanged') === 'unchanged') {
      this.outcomes.set(slug, added > 0 ? outcome : 'unchanged');
    }

    const mayKeep = !update.wasDeleted && (update.hasNews || update.tip !== undefined);
    if (raw && !dryRun && mayKeep && source.files) {
      try {
        if (await keepOriginal(workspace, source.files)) this.originals.add(slug);
      } catch (error) {
        this.failed.push({ id: `The original of ${source.key.id}`, problem: messageOf(error) });
      }
    }
    return update;
  }
}
