import type { Catalog } from '../store/catalog.js';
import type { SessionRecord } from '../store/index/record.js';
import { recordFilter, type SessionFilter, type Standpoint } from './filters.js';
import { Session } from './session.js';

/** One session by the start of its id, or else all that match the filters. */
export interface SessionSelection extends SessionFilter {
  session?: string;
}

/** Reads sessions, wherever they are kept. */
export abstract class SessionReader {
  protected constructor(private readonly standpoint?: Standpoint) {}

  /** Index records, newest first. */
  async query(filter: SessionFilter = {}): Promise<SessionRecord[]> {
    const accepted = await recordFilter(filter, this.standpoint);
    return (await this.catalog()).query(accepted);
  }

  /** Takes an id, any unique start of one, or a shadow branch's ref. */
  async session(name: string): Promise<Session> {
    const catalog = await this.catalog();
    const record = await catalog.find(name.trim());
    return new Session(record, () => catalog.supply.open(record));
  }

  /** Newest first. */
  async sessions({ session, ...filter }: SessionSelection = {}): Promise<Session[]> {
    if (session !== undefined) return [await this.session(session)];
    return this.open(await this.query(filter));
  }

  /** Opens the sessions of some records. Any that are not here are fetched together, on first use. */
  async open(records: readonly SessionRecord[]): Promise<Session[]> {
    return sessionsIn(await this.catalog(), records);
  }

  /** Ends the processes and removes the scratch files that reading needed. */
  abstract close(): void;

  protected abstract catalog(): Promise<Catalog>;
}

export function sessionsIn({ supply }: Catalog, records: readonly SessionRecord[]): Session[] {
  let prepared: Promise<void> | undefined;
  const stored = async (record: SessionRecord) => {
    await (prepared ??= supply.prepare(records));
    return supply.open(record);
  };
  return records.map((record) => new Session(record, () => stored(record)));
}
