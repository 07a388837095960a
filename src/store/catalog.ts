import { BackstoryError } from '../git/errors.js';
import type { PathFilter } from '../model/path-filter.js';
import { escapeSessionId, sessionSlug } from '../model/session-key.js';
import { entryName } from './index/paths.js';
import type { SessionRecord } from './index/record.js';
import type { IndexTree } from './index/tree.js';
import type { IndexChanges } from './index/update.js';
import { SESSIONS_PREFIX } from './layout.js';
import type { ShadowBranch } from './shadow-branch.js';

export interface RecordFilter {
  /** At most this many. */
  limit: number;
  file?: PathFilter;
  /** Started at this time or later. */
  since?: string;
  accepts: (record: SessionRecord) => boolean;
}

const RECORDS_AT_ONCE = 500;
const CANDIDATES_NAMED = 5;

/** Finds sessions in an index, wherever that and the sessions themselves are read from. */
export class Catalog {
  constructor(
    private readonly index: IndexTree,
    /** Takes precedence over the index. */
    private readonly corrections: IndexChanges,
    readonly open: (record: SessionRecord) => Promise<ShadowBranch>,
  ) {}

  /** Newest first. */
  async query(filter: RecordFilter): Promise<SessionRecord[]> {
    const { limit, since = '' } = filter;
    const found: SessionRecord[] = [];
    for await (const group of this.candidates(filter)) {
      const indexed = group.filter((record) => !this.corrections.has(sessionSlug(record)));
      found.push(...(await this.matching(indexed, filter)));
      if (found.length >= limit || group.some(({ date }) => date < since)) break;
    }

    const corrected = [...this.corrections.values()].filter((record) => record !== undefined);
    if (corrected.length === 0) return found.slice(0, limit);
    return found
      .concat(await this.matching(corrected, filter))
      .sort((a, b) => (entryName(a) < entryName(b) ? 1 : -1))
      .slice(0, limit);
  }

  /** The one session named by an id, a unique start of one, `<agent>/<id>` or its ref. */
  async find(name: string): Promise<SessionRecord> {
    const slugs = [...new Set([...(await this.index.slugs()), ...this.corrections.keys()])].filter(
      (slug) => !this.corrections.has(slug) || this.corrections.get(slug),
    );
    const candidates = slugsNamed(name, slugs);
    const [slug] = candidates;
    if (candidates.length > 1) {
      const some = candidates.slice(0, CANDIDATES_NAMED).map((each) => each.replace('.', '/'));
      throw new BackstoryError(
        `"${name}" fits ${candidates.length} sessions, such as ${some.join(', ')}.`,
        'Give more of the id.',
      );
    }
    const record = slug && (this.corrections.get(slug) ?? (await this.index.recordOfSlug(slug)));
    if (record) return record;
    throw new BackstoryError(
      `No session's id starts with "${name}".`,
      'See them all: backstory list',
    );
  }

  private async *candidates({ file, limit, since = '' }: RecordFilter) {
    const groupSize = Math.min(Math.max(limit, 20), RECORDS_AT_ONCE);
    if (!file) {
      yield* this.index.records(groupSize);
      return;
    }
    for await (const { month, entries, wide } of this.index.touching(file.base, file.accepts)) {
      if (month < since.slice(0, month.length)) return;
      const names = [...new Set([...entries, ...wide])].sort().reverse();
      for (let start = 0; start < names.length; start += groupSize) {
        const group = names.slice(start, start + groupSize);
        const records = await Promise.all(group.map((entry) => this.index.recordOfEntry(entry)));
        yield records.filter((record) => record !== undefined);
      }
    }
  }

  private async matching(records: readonly SessionRecord[], filter: RecordFilter) {
    const { file, since = '', accepts } = filter;
    const matches: SessionRecord[] = [];
    for (const record of records) {
      if (record.date < since || !accepts(record)) continue;
      if (!file || record.files.some(file.accepts) || (await this.touchesUnlisted(record, file))) {
        matches.push(record);
      }
    }
    return matches;
  }

  private async touchesUnlisted(record: SessionRecord, file: PathFilter): Promise<boolean> {
    if (!record.moreFiles) return false;
    for await (const events of (await this.open(record)).eventGroups()) {
      if (events.some((event) => event.kind === 'edit' && file.accepts(event.path))) return true;
    }
    return false;
  }
}

/** A whole id wins over longer ids that start with it. */
function slugsNamed(name: string, slugs: readonly string[]): string[] {
  if (name === '') return [];
  const id = escapeSessionId(name);
  const withAgent = name.replace(SESSIONS_PREFIX, '').replace('/', '.');
  const idOf = (slug: string) => slug.slice(slug.indexOf('.') + 1);
  const exact = slugs.filter((slug) => idOf(slug) === id || slug === withAgent);
  if (exact.length > 0) return exact;
  const hasAgent = name.includes('/');
  return slugs.filter(
    (slug) => idOf(slug).startsWith(id) || (hasAgent && slug.startsWith(withAgent)),
  );
}
