import type { SessionEvent } from '../model/events.js';
import type { SessionRecord } from './index/record.js';

/** A fork copies its parent's events with their times, so the two sessions overlap. */
export function mayBeForks(a: SessionRecord, b: SessionRecord): boolean {
  return a.agent === b.agent && a.id !== b.id && a.date <= b.end && b.date <= a.end;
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
