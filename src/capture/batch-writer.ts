import type { Repository } from '../git/repository.js';
import { commitUpdates } from '../store/commit-updates.js';
import type { SessionRecord } from '../store/index/record.js';
import type { SessionUpdate } from '../store/session-update.js';
import { withWriteLock } from '../store/write-lock.js';
import { indexIfPossible } from './flush.js';
import { BATCH_BYTES } from './read-transcript.js';
import { newestRecords } from './shared-openings.js';

const SESSIONS_PER_BATCH = 500;
/** Nothing is left to read while git writes the last batch, so none may be large. */
const EVENTS_PER_BATCH = 5000;

/** Gathers sessions, and has git write one batch while the next is being read. */
export class BatchWriter {
  private readonly records = new Map<string, SessionRecord>();
  private updates: SessionUpdate[] = [];
  private writing: Promise<void> = Promise.resolve();
  private startedAt = { bytes: 0, events: 0 };

  constructor(
    private readonly repository: Repository,
    private readonly dryRun: boolean,
  ) {}

  async add(update: SessionUpdate, read: { bytes: number; events: number }): Promise<void> {
    if (update.hasNews) this.updates.push(update);
    const isFull =
      read.bytes - this.startedAt.bytes >= BATCH_BYTES / 2 ||
      read.events - this.startedAt.events >= EVENTS_PER_BATCH ||
      this.updates.length >= SESSIONS_PER_BATCH;
    if (!isFull) return;
    await this.writing;
    this.startedAt = read;
    this.writing = this.write(this.updates.splice(0));
    // A failure is thrown where `writing` is next awaited.
    this.writing.catch(() => undefined);
  }

  async write(updates: SessionUpdate[]): Promise<void> {
    if (this.dryRun) {
      for (const update of updates) update.discard();
    } else if (updates.length > 0) {
      const commit = () => commitUpdates(this.repository, updates);
      for (const record of await withWriteLock(this.repository, commit)) {
        this.records.set(`${record.agent} ${record.id}`, record);
      }
    }
  }

  /** Stores all that was added so far. */
  async drain(): Promise<void> {
    await this.writing;
    await this.write(this.updates.splice(0));
  }

  /** `amend` may add to the sessions that were written, before they are indexed. */
  async finish(
    amend: (written: SessionRecord[]) => Promise<SessionRecord[]>,
  ): Promise<SessionRecord[]> {
    await this.drain();
    const written = [...this.records.values()];
    if (written.length === 0) return [];
    return withWriteLock(this.repository, async () => {
      const records = newestRecords([...written, ...(await amend(written))]);
      await indexIfPossible(this.repository, records);
      return records;
    });
  }
}
