/** Who is behind a change that adds no lines of its own: a deletion, a move or a copy. */
import { identityOf } from '../../base/identity.js';
import { isTelling, keyOf } from '../../events/line-key.js';
import type { EventOf, SessionEvent } from '../../events/schema.js';
import type { SessionRecord } from '../../store/index/record.js';
import { SLACK_MS, type Subject } from './subject.js';

export interface Reshaping {
  record: SessionRecord;
  event: string;
  time: number;
  /** As the diff names it. */
  path: string;
}

/** The session's edits, by one of the diff's authors, that the diff bears out. */
export function reshapingsOf(
  subjects: readonly Subject[],
  record: SessionRecord,
  events: readonly SessionEvent[],
): Reshaping[] {
  const edits = events.filter((event) => event.kind === 'edit');
  return subjects.flatMap((subject) => {
    const { base, names, path } = subject;
    const isOwn = (author: string) => identityOf(author) === identityOf(record.author);
    if (!base?.arrival.authors.some(isOwn)) return [];
    const { by, firstBy = by } = base.arrival;
    return edits.flatMap((edit) => {
      if (!names.includes(edit.path)) return [];
      const time = Date.parse(edit.at);
      const isBetween = time > base.time && time <= firstBy - SLACK_MS + 1000;
      return isBetween && isBorneOut(subject, edit) ? { record, event: edit.id, time, path } : [];
    });
  });
}

function isBorneOut({ base, path }: Subject, edit: EventOf<'edit'>): boolean {
  if (!base) return false;
  if (edit.op === 'delete') return base.losesFile || edit.path !== path;
  if (edit.patch === undefined) return edit.op === 'write' && base.lacksFile;
  const removed = edit.patch.split('\n').filter((line) => line.startsWith('-'));
  const keys = removed.map((line) => keyOf(line.slice(1))).filter(isTelling);
  return edit.added === 0 && keys.length > 0 && keys.every((key) => base.removed.includes(key));
}
