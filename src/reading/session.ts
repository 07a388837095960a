import type { Summary } from '../analysis/summary/schema.js';
import { BackstoryError } from '../base/errors.js';
import { standing } from '../events/rewinds.js';
import { splitTurns, type EventOf, type SessionEvent } from '../events/schema.js';
import { MissingObject } from '../git/object-reader.js';
import type { SessionRecord } from '../store/index/record.js';
import type { StoredSession } from '../store/stored-session.js';

/** One recorded session. Nothing beyond its index record is read until it is asked for. */
export class Session {
  constructor(
    readonly record: SessionRecord,
    private readonly stored: () => Promise<StoredSession>,
  ) {}

  async summary(): Promise<Summary> {
    return (await this.stored()).summary();
  }

  /** In time order. */
  async events(): Promise<SessionEvent[]> {
    return (await this.stored()).events();
  }

  /** Undefined for one that cannot be fetched or is invalid, so that a report can go on without it. */
  async eventsIfReadable(): Promise<SessionEvent[] | undefined> {
    return this.events().catch(unlessUnreadable);
  }

  /** The events, split at each prompt. */
  async turns(): Promise<SessionEvent[][]> {
    return splitTurns(await this.events());
  }

  async edits(): Promise<EventOf<'edit'>[]> {
    return standing(await this.events()).filter((event) => event.kind === 'edit');
  }

  async whole(): Promise<{ summary: Summary; events: SessionEvent[] }> {
    return { summary: await this.summary(), events: await this.events() };
  }

  /** @internal */
  async wholeIfReadable(): Promise<{ summary: Summary; events: SessionEvent[] } | undefined> {
    return this.whole().catch(unlessUnreadable);
  }
}

function unlessUnreadable(error: unknown): undefined {
  if (error instanceof BackstoryError && !(error instanceof MissingObject)) return undefined;
  throw error;
}
