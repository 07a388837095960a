import type { Summary } from '../../analysis/summary/schema.js';
import { mapInGroups } from '../../base/groups.js';
import type { Repository } from '../../git/repository.js';
import { CacheFile } from '../cache-file.js';
import { recordOf, type SessionRecord } from './record.js';

/** The fields of a record that hold a judgement. The others are facts. */
const judgedFields = (record: SessionRecord) => {
  const { type, intent, heading, made, tests, risk, scope, errors, corrections, analysis } = record;
  return { type, intent, heading, made, tests, risk, scope, errors, corrections, analysis };
};

/** By the tip that a record describes. */
type Day = Record<string, ReturnType<typeof judgedFields> | undefined>;

const SESSIONS_AT_ONCE = 8;

/**
 * Brings records that another analysis made up to date, for this clone alone. Teammates have other
 * versions and settings, and would never stop correcting each other if it went into the index.
 */
export class RejudgedRecords {
  private readonly days = new Map<string, Day>();

  constructor(
    private readonly repository: Repository,
    private readonly stamp: string,
    /** Undefined for a session that would have to be fetched, or cannot be read. */
    private readonly summaryOf: (record: SessionRecord) => Promise<Summary | undefined>,
  ) {}

  /** Reads the sessions of at most the first `derived`. The rest get only what is cached. */
  async of(records: readonly SessionRecord[], derived: number): Promise<SessionRecord[]> {
    const cached = (record: SessionRecord) => this.dayOf(record)[record.tip];
    const isCurrent = ({ analysis }: SessionRecord) => analysis === this.stamp;
    const due = records.slice(0, derived).filter((record) => !isCurrent(record) && !cached(record));

    const changed = new Map<Day, SessionRecord>();
    await mapInGroups(SESSIONS_AT_ONCE, due, async (record) => {
      const summary = await this.summaryOf(record);
      if (!summary) return;
      const day = this.dayOf(record);
      day[record.tip] = judgedFields(recordOf(summary, record.tip));
      changed.set(day, record);
    });
    for (const [day, record] of changed) this.fileOf(record).write(day);
    return records.map((record) => (isCurrent(record) ? record : { ...record, ...cached(record) }));
  }

  private dayOf(record: SessionRecord): Day {
    const day = this.days.get(dateOf(record)) ?? this.fileOf(record).read() ?? {};
    this.days.set(dateOf(record), day);
    return day;
  }

  private fileOf(record: SessionRecord): CacheFile<Day> {
    return new CacheFile(this.repository, `judged/${dateOf(record)}`, { source: this.stamp });
  }
}

function dateOf({ date }: SessionRecord): string {
  return date.slice(0, 'yyyy-mm-dd'.length);
}
