import type { SessionEvent } from '../events/schema.js';
import { sessionSlug } from '../events/session-key.js';
import type { ObjectReader } from '../git/object-reader.js';
import type { SessionRecord } from './index/record.js';
import { unlessUnreadable } from './stored-json.js';
import { StoredSession } from './stored-session.js';

/** A fork copies its parent's events with their times, so the two sessions overlap. */
export function mayBeForks(a: SessionRecord, b: SessionRecord): boolean {
  return a.agent === b.agent && a.id !== b.id && a.date <= b.end && b.date <= a.end;
}

/** None for a session that cannot be read. */
export async function eventsAtTip(objects: ObjectReader, record: SessionRecord) {
  const opening = StoredSession.open(objects, sessionSlug(record), [record.tip], undefined);
  return (await (await unlessUnreadable(opening))?.events()) ?? [];
}

type Marked = Pick<SessionEvent, 'id' | 'at' | 'kind'>;

export function sharesEvents(a: readonly Marked[], b: readonly Marked[]): boolean {
  const marks = new Set(marksOf(a));
  return marksOf(b).some((mark) => marks.has(mark));
}

/** Unrelated sessions may well see the same HEAD. */
function marksOf(events: readonly Marked[]): string[] {
  return events
    .filter(({ kind }) => kind !== 'head' && kind !== 'commit')
    .map(({ id, at }) => `${id} ${at}`);
}
