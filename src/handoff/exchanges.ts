import { deedOf } from '../analysis/corrections/deed.js';
import { isHousekeeping } from '../analysis/summary/requests.js';
import { typedPart } from '../analysis/summary/wrappers.js';
import { CONTINUATION } from '../events/handoff-frame.js';
import { opensTurn, type EventOf, type SessionEvent } from '../events/schema.js';

/** One thing that a person said or approved, and what the agent made of it. */
export interface Exchange {
  opening: EventOf<'prompt' | 'plan'>;
  opensTurn: boolean;
  /** What was typed. Empty for a plan, and for an earlier handoff's brief. */
  words: string;
  /** The reply that it ended on. In earlier ones the agent only thinks aloud. */
  answer?: string;
  changesFiles: boolean;
}

export function exchangesIn(events: readonly SessionEvent[]): Exchange[] {
  const exchanges: Exchange[] = [];
  for (const event of events) {
    const current = exchanges.at(-1);
    if (asksSomething(event)) {
      const words = event.kind === 'prompt' ? wordsOf(event) : '';
      exchanges.push({ opening: event, opensTurn: opensTurn(event), words, changesFiles: false });
    } else if (current && agentsDeedOf(event) !== undefined) {
      current.answer = event.kind === 'reply' ? event.text : undefined;
      current.changesFiles ||= event.kind === 'edit';
    }
  }
  return exchanges;
}

export function asksSomething(event: SessionEvent): event is EventOf<'prompt' | 'plan'> {
  return event.kind === 'plan' || (event.kind === 'prompt' && !isHousekeeping(event.command ?? ''));
}

/** Undefined for a command that the person ran. */
export function agentsDeedOf(event: SessionEvent): string | undefined {
  return event.kind === 'command' && event.tool === undefined ? undefined : deedOf(event);
}

function wordsOf({ command = '', text }: EventOf<'prompt'>): string {
  return `${command} ${typedPart(text).replace(CONTINUATION, '')}`.trim();
}
