import type { SessionEvent } from '../events/schema.js';
import { WITHHELD } from '../events/withheld.js';

/** What is left of an event whose rules are not known: that it happened, and how it ended. */
export function withheldWhole(event: SessionEvent): SessionEvent {
  switch (event.kind) {
    case 'prompt':
      return { ...event, text: WITHHELD, command: undefined };
    case 'plan':
    case 'reply':
      return { ...event, text: WITHHELD };
    case 'command':
      return {
        ...event,
        command: WITHHELD,
        tasks: undefined,
        wrote: undefined,
        output: undefined,
        error: undefined,
      };
    case 'edit':
      return { ...event, path: WITHHELD, patch: undefined, withheld: 'config' };
    case 'read':
      return { ...event, path: undefined };
    case 'tool':
      return { ...event, path: undefined, detail: undefined, error: event.error && WITHHELD };
    case 'refusal':
      return { ...event, path: undefined, detail: undefined };
    case 'commit':
      return { ...event, subject: WITHHELD, branch: undefined };
    case 'head':
      if (event.gap) return { ...event, gap: { what: event.gap.what } };
      if (event.rewindsTo) return event;
      return { ...event, id: `head:${event.sha ?? ''}`, branch: undefined, title: undefined };
    case 'usage':
    case 'memory':
    case 'compaction':
    case 'interrupt':
      return event;
  }
}
