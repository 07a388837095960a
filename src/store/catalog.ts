import { BackstoryError } from '../base/errors.js';
import type { PathFilter } from '../base/glob/path-filter.js';
import { distinct, inGroupsOf } from '../base/groups.js';
import type { SessionEvent } from '../events/schema.js';
import { escapeSessionId, idInSlug, type SessionKey, sessionSlug } from '../events/session-key.js';
import { entryName } from './index/paths.js';
import type { SessionRecord } from './index/record.js';
import type { RejudgedRecords } from './index/rejudged-records.js';
import type { IndexTree } from './index/tree.js';
import { furthest, IndexUnion } from './index/union.js';
import type { IndexChanges } from './index/update.js';
import type { StoredSession } from './stored-session.js';
import type { Tombstones } from './tombstones.js';

/** Where the sessions that an index describes are read from. */
export interface SessionSupply {
  /** Fetches, in one go, what opening these sessions will need. */
  prepare(records: readonly SessionRecord[]): Promise<void>;
  open(record: SessionRecord): Promise<StoredSession>;
  /** The ref that holds it: its own, or an archive. Undefined when it was not fetched. */
  refOf(record: SessionRecord): Promise<string | undefined>;
}

export interface CatalogParts {
  indexes: readonly IndexTree[];
  /** Takes precedence over the indexes. */
  corrections: IndexChanges;
  tombstones: Tombstones;
  supply: SessionSupply;
  /** Private sessions that the reader, an agent, must not see. */
  hides?: Hides;
  /** Without it, records are as the index has them. */
  rejudged?: Pick<RejudgedRecords, 'of'>;
  /** Sessions that started at or before `through` may be in an index that is still to be fetched. */
  older?: { through: string; load: () => Promise<CatalogParts> };
  /** For an index that is read over the network: fetches in a few steps what a query would in many. */
  prefetch?: (filter: RecordFilter) => Promise<void>;
}

export interface RecordFilter {
  /** At most this many. */
  limit: number;
  file?: PathFilter;
  /** Started at this time or later. */
  since?: string;
  /** Started at this time or earlier. */
  until?: string;
  accepts: (record: SessionRecord) => boolean;
  /** Asks for today's judgements, for which so many of the newest candidates may be read. */
  rejudges?: number;
}

const RECORDS_AT_ONCE = 500;
const CANDIDATES_NAMED = 5;

/** Finds sessions in an index, wherever that and the sessions themselves are read from. */
export class Catalog {
  private index: IndexUnion;
  private widening: Promise<void> | undefined;

  constructor(private parts: CatalogParts) {
    this.index = new IndexUnion(parts.indexes);
  }

  get supply(): SessionSupply {
    return this.parts.supply;
  }

  /** Newest first. */
  async query(filter: RecordFilter): Promise<SessionRecord[]> {
    const through = this.parts.older?.through;
    const { limit, since = '' } = filter;
    if (through === undefined || since > through) return this.queryKnown(filter);
    const known = limit === Infinity ? [] : await this.queryKnown(filter);
    if (known.length === limit && known.every(({ date }) => date > through)) return known;
    await this.widen();
    return this.queryKnown(filter);
  }

  private widen(): Promise<void> {
    const load = async () => {
      this.parts = (await this.parts.older?.load()) ?? this.parts;
      this.index = new IndexUnion(this.parts.indexes);
    };
    return (this.widening ??= load());
  }

  private async queryKnown(filter: RecordFilter): Promise<SessionRecord[]> {
    await this.parts.prefetch?.(filter);
    const { limit, since = '' } = filter;
    const found: SessionRecord[] = [];
    const seen = new Set(this.parts.corrections.keys());
    let { rejudges } = filter;
    for await (const group of this.candidates(filter)) {
      const current = await this.current(group, rejudges);
      rejudges &&= Math.max(0, rejudges - group.length);
      for (const record of await this.matching(current, filter)) {
        if (!seen.has(sessionSlug(record))) found.push(record);
        seen.add(sessionSlug(record));
      }
      if (found.length >= limit || group.some(({ date }) => date < since)) break;
    }

    const corrected = [...this.parts.corrections.values()].filter((record) => record !== undefined);
    if (corrected.length === 0) return found.slice(0, limit);
    return found
      .concat(await this.matching(await this.current(corrected, filter.rejudges), filter))
      .sort((a, b) => (entryName(a) < entryName(b) ? 1 : -1))
      .slice(0, limit);
  }

  /** The one session named by an id, a unique start of one, `<agent>/<id>` or its ref. */
  async find(name: string): Promise<SessionRecord> {
    let candidates = await this.named(name);
    if (candidates.length === 0 && this.parts.older) {
      await this.widen();
      candidates = await this.named(name);
    }
    const [record] = candidates;
    if (candidates.length > 1) {
      const some = candidates.slice(0, CANDIDATES_NAMED).map(({ agent, id }) => `${agent}/${id}`);
      throw new BackstoryError(
        `"${name}" fits ${candidates.length} sessions, such as ${some.join(', ')}.`,
        'Give more of the id.',
      );
    }
    if (record && (await this.parts.hides?.(record))) {
      throw new BackstoryError(
        `Session ${record.id} is private, so an agent may read it only from a private session.`,
        'The user can read it in their own terminal.',
      );
    }
    if (record) return (await this.current([record], 1))[0] ?? record;
    throw new BackstoryError(
      `No session's id starts with "${name}".`,
      'See them all: backstory list',
    );
  }

  async recordOfSlug(slug: string): Promise<SessionRecord | undefined> {
    const record = await this.lookUp(slug);
    return record && (await this.parts.hides?.(record)) ? undefined : record;
  }

  /** Undefined for a session that cannot be read, which `doctor` reports. */
  async eventsIfReadable(record: SessionRecord): Promise<SessionEvent[] | undefined> {
    try {
      return await (await this.supply.open(record)).events();
    } catch (error) {
      if (error instanceof BackstoryError) return undefined;
      throw error;
    }
  }

  private async current(records: readonly SessionRecord[], rejudges: number | undefined) {
    return this.parts.rejudged && rejudges !== undefined
      ? this.parts.rejudged.of(records, rejudges)
      : records;
  }

  private async lookUp(slug: string): Promise<SessionRecord | undefined> {
    if (this.parts.corrections.has(slug)) return this.parts.corrections.get(slug);
    const through = (await this.parts.tombstones.of(slug)) ?? '';
    return furthest((await this.index.recordsOfSlug(slug)).filter(({ date }) => date > through));
  }

  private async named(name: string): Promise<SessionRecord[]> {
    const slugs = distinct([
      ...(await this.index.slugs()),
      ...this.parts.corrections.keys(),
    ]).sort();
    return distinct(await Promise.all(slugsNamed(name, slugs).map((slug) => this.lookUp(slug))));
  }

  private async *candidates({ file, limit, since = '', until }: RecordFilter) {
    const [earliest, latest] = [since.replace(/[-:.]/g, ''), until?.replace(/[-:.]/g, '') ?? '~'];
    const groupSize = Math.min(Math.max(limit, 20), RECORDS_AT_ONCE);
    if (!file) {
      yield* this.index.records(groupSize, until);
      return;
    }
    for await (const { entries } of this.index.touching(file.base, file.accepts, since, until)) {
      const inTime = entries.filter(
        (entry) => entry >= earliest && entry.slice(0, latest.length) <= latest,
      );
      for (const group of inGroupsOf(groupSize, inTime)) {
        const records = await Promise.all(group.map((entry) => this.index.recordOfEntry(entry)));
        yield records.filter((record) => record !== undefined);
      }
    }
  }

  private async matching(records: readonly SessionRecord[], filter: RecordFilter) {
    const { file, since = '', until = '~', accepts } = filter;
    const matches: SessionRecord[] = [];
    for (const record of records) {
      if (record.date < since || record.date > until || !accepts(record)) continue;
      if (file && !record.moreFiles && !record.files.some(file.accepts)) continue;
      // A remote's index may still describe what was deleted here.
      if (record.date <= ((await this.parts.tombstones.of(sessionSlug(record))) ?? '')) continue;
      if (await this.parts.hides?.(record)) continue;
      if (!file || record.files.some(file.accepts) || (await this.touchesUnlisted(record, file))) {
        matches.push(record);
      }
    }
    return matches;
  }

  private async touchesUnlisted(record: SessionRecord, file: PathFilter): Promise<boolean> {
    if (!record.moreFiles) return false;
    const events = await (await this.supply.open(record)).events();
    return events.some((event) => event.kind === 'edit' && file.accepts(event.path));
  }
}

/** A whole id wins over longer ids that start with it. */
function slugsNamed(name: string, slugs: readonly string[]): string[] {
  if (name === '') return [];
  const id = escapeSessionId(name);
  const withAgent = name.replace(/^(refs\/.*\/)?sessions\//, '').replace('/', '.');
  const exact = slugs.filter((slug) => idInSlug(slug) === id || slug === withAgent);
  if (exact.length > 0) return exact;
  const hasAgent = name.includes('/');
  return slugs.filter(
    (slug) => idInSlug(slug).startsWith(id) || (hasAgent && slug.startsWith(withAgent)),
  );
}

/** Whether a session is kept from the agent that is asking. */
export type Hides = (session: SessionKey) => Promise<boolean>;
