import { freshProgress } from '../agents/adapter.js';
import { messageOf } from '../git/errors.js';
import type { Repository } from '../git/repository.js';
import { commitDrafts } from '../store/commit-drafts.js';
import type { SessionRecord } from '../store/index/record.js';
import type { SessionDraft } from '../store/session-draft.js';
import { UnreadableRef } from '../store/stored-json.js';
import { withWriteLock } from '../store/write-lock.js';
import { indexIfPossible } from './flush.js';
import { findPastSessions, type PastSession, type Where } from './past-sessions.js';
import { BATCH_BYTES, readTranscript } from './read-transcript.js';
import { Workspace } from './workspace.js';

export interface ImportOptions extends Where {
  dryRun?: boolean;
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
  skippedLines: { torn: number; unknown: number };
  /** Sessions that could not be imported, and why. */
  failed: { id: string; problem: string }[];
  /** Sessions that were recorded in other directories and left alone, most first. */
  elsewhere: { directory: string; sessions: number }[];
  warnings: string[];
}

const SESSIONS_PER_BATCH = 500;
/** Nothing is left to read while git writes the last batch, so none may be large. */
const EVENTS_PER_BATCH = 5000;

/** Gathers sessions, and has git write one batch while the next is being read. */
class BatchWriter {
  private readonly records = new Map<string, SessionRecord>();
  private drafts: SessionDraft[] = [];
  private writing: Promise<void> = Promise.resolve();
  private startedAt = { bytes: 0, events: 0 };

  constructor(
    private readonly repository: Repository,
    private readonly dryRun: boolean,
  ) {}

  async add(draft: SessionDraft, read: { bytes: number; events: number }): Promise<void> {
    if (draft.hasNews) this.drafts.push(draft);
    const isFull =
      read.bytes - this.startedAt.bytes >= BATCH_BYTES / 2 ||
      read.events - this.startedAt.events >= EVENTS_PER_BATCH ||
      this.drafts.length >= SESSIONS_PER_BATCH;
    if (!isFull) return;
    await this.writing;
    this.startedAt = read;
    this.writing = this.write(this.drafts.splice(0));
    // A failure is thrown where `writing` is next awaited.
    this.writing.catch(() => undefined);
  }

  async write(drafts: SessionDraft[]): Promise<void> {
    if (this.dryRun) {
      for (const draft of drafts) draft.discard();
    } else if (drafts.length > 0) {
      const commit = () => commitDrafts(this.repository, drafts);
      for (const record of await withWriteLock(this.repository, commit)) {
        this.records.set(`${record.agent} ${record.id}`, record);
      }
    }
  }

  async finish(): Promise<SessionRecord[]> {
    await this.writing;
    await this.write(this.drafts.splice(0));
    const records = [...this.records.values()];
    if (records.length > 0) {
      await withWriteLock(this.repository, () => indexIfPossible(this.repository, records));
    }
    return records;
  }
}

/** Records the sessions that an agent's transcripts hold. Repeating it changes no ref. */
export async function importSessions(
  repository: Repository,
  options: ImportOptions = {},
): Promise<ImportResult & { recorded: SessionRecord[] }> {
  const workspace = await Workspace.open(repository);
  const { sessions, searched, elsewhere } = findPastSessions(workspace, options);
  const dryRun = options.dryRun ?? false;
  const writer = new BatchWriter(repository, dryRun);
  const progress = freshProgress();
  const counts = { imported: 0, updated: 0, unchanged: 0, events: 0 };
  const failed: ImportResult['failed'] = [];

  const importOne = async (session: PastSession, done: number) => {
    const { adapter, id } = session;
    const maker = await workspace.eventMaker(session.workTree, session.aliases);
    const draft = await workspace.draft({ agent: adapter.name, id });
    const outcome = draft.tip === undefined ? 'imported' : 'updated';
    const commit = () => writer.write([draft]);
    const onProgress = () =>
      options.onProgress?.({ done, total: sessions.length, bytes: progress.bytes });
    let added = 0;
    for (const transcript of session.transcripts) {
      added += await readTranscript({
        adapter,
        transcript,
        progress,
        maker,
        draft,
        commit,
        onProgress,
      });
    }
    counts[added > 0 ? outcome : 'unchanged']++;
    counts.events += added;
    await writer.add(draft, { bytes: progress.bytes, events: counts.events });
  };

  try {
    for (const [done, session] of sessions.entries()) {
      await importOne(session, done).catch((error: unknown) => {
        if (!concernsOneSession(error)) throw error;
        failed.push({ id: session.id, problem: messageOf(error) });
      });
    }
    return {
      recorded: await writer.finish(),
      dryRun,
      searched,
      ...counts,
      skippedLines: { torn: progress.torn, unknown: progress.unknown },
      failed,
      elsewhere: [...elsewhere]
        .map(([directory, count]) => ({ directory, sessions: count }))
        .sort((a, b) => b.sessions - a.sessions),
      warnings: [...workspace.warnings],
    };
  } finally {
    workspace.close();
  }
}

/** Its ref is unusable, or its transcript cannot be opened. */
function concernsOneSession(error: unknown): boolean {
  if (error instanceof UnreadableRef) return true;
  return error instanceof Error && 'path' in error && String(error.path).endsWith('.jsonl');
}
