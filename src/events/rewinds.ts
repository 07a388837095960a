/** A turn that the person took back is kept, and its tokens were spent, but its work does not stand. */
import { isBookkeeping, type SessionEvent } from './schema.js';

export interface Rewind {
  from: string;
  to: string;
}

export function rewindsIn(events: readonly SessionEvent[]): Rewind[] {
  return events.flatMap((event) =>
    event.kind === 'head' && event.rewindsTo ? { from: event.rewindsTo, to: event.at } : [],
  );
}

/** No agent takes back a commit. */
export function isRewound(event: SessionEvent, rewinds: readonly Rewind[]): boolean {
  if (isBookkeeping(event) || event.kind === 'commit') return false;
  return rewinds.some(({ from, to }) => event.at >= from && event.at < to);
}

export function withRewoundMarked(events: SessionEvent[]): SessionEvent[] {
  const rewinds = rewindsIn(events);
  if (rewinds.length === 0) return events;
  return events.map((event) => (isRewound(event, rewinds) ? { ...event, rewound: true } : event));
}

/** Takes marked events. */
export function standing(events: readonly SessionEvent[]): SessionEvent[] {
  return events.filter(({ rewound, kind }) => !rewound || kind === 'usage');
}
