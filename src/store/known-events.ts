import { lookUpPacked, putPacked, type PackedTable } from '../base/packed-table.js';
import type { SessionEvent } from '../events/schema.js';

export interface KnownEventsState {
  ids: PackedTable;
  anyFromHooks: boolean;
  unpaired: Record<Source, string[]>;
}

type Source = 'hook' | 'transcript';

/** Once the spool is empty, hooks and transcript are never more than a few turns apart. */
const RECENT_FROM_TRANSCRIPT = 50;
const COMPARED_CHARACTERS = 200;

/**
 * Decides whether a session already holds an event. Tool calls have one id in hook payloads and
 * in transcripts. What was said does not, so there each event from one source cancels one event
 * with the same words from the other.
 */
export class KnownEvents {
  anyFromHooks: boolean;
  /** The ids that the cache held. Those seen since are packed only if it is saved again. */
  private readonly cachedIds: PackedTable;
  private readonly ids = new Set<string>();
  private readonly unpaired: Record<Source, string[]>;

  constructor(state?: KnownEventsState) {
    this.anyFromHooks = state?.anyFromHooks ?? false;
    this.cachedIds = state?.ids ?? {};
    this.unpaired = state?.unpaired ?? { hook: [], transcript: [] };
  }

  has(id: string): boolean {
    return this.ids.has(id) || lookUpPacked(this.cachedIds, id) !== undefined;
  }

  /** Whether the event is new. From now on it is known. */
  admit(event: SessionEvent): boolean {
    if (this.has(event.id)) return false;
    const words = wordsOf(event);
    const others = this.unpaired[event.hook ? 'transcript' : 'hook'];
    const twin = words === undefined ? -1 : others.indexOf(words);
    if (twin < 0) {
      this.remember(event);
      return true;
    }
    others.splice(twin, 1);
    this.note(event.id);
    return false;
  }

  /** Notes an event that is stored. */
  remember(event: SessionEvent): void {
    this.note(event.id);
    const words = wordsOf(event);
    if (words === undefined) return;
    this.unpaired[event.hook ? 'hook' : 'transcript'].push(words);
  }

  toJSON(): KnownEventsState {
    const transcript = this.unpaired.transcript.slice(-RECENT_FROM_TRANSCRIPT);
    const ids = { ...this.cachedIds };
    for (const id of this.ids) putPacked(ids, id);
    return { ids, anyFromHooks: this.anyFromHooks, unpaired: { ...this.unpaired, transcript } };
  }

  private note(id: string): void {
    this.ids.add(id);
    this.anyFromHooks ||= id.startsWith('hook:');
  }
}

/** Undefined for an event that has the same id in both sources. */
export function wordsOf(event: SessionEvent): string | undefined {
  switch (event.kind) {
    case 'prompt':
      if (event.via === 'refusal' || event.via === 'answer') return undefined;
      return sample('prompt', event.command ? `${event.command} ${event.text}`.trim() : event.text);
    case 'plan':
      return event.opensTurn ? sample('plan', event.text) : undefined;
    case 'reply':
      return sample('reply', event.text);
    case 'compaction':
    case 'interrupt':
      return event.kind;
    default:
      return undefined;
  }
}

function sample(kind: string, text: string): string {
  return `${kind} ${text.length} ${text.slice(0, COMPARED_CHARACTERS)}`;
}
