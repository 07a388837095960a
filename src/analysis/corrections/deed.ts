import { oneLine } from '../../base/text.js';
import type { SessionEvent } from '../../events/schema.js';

const line = (text: string) => oneLine(text.slice(0, 1000), 200);

/** Completes "the agent …", for an event that a person could object to. */
export function deedOf(event: SessionEvent): string | undefined {
  switch (event.kind) {
    case 'reply':
      return `said: ${line(event.text)}`;
    case 'edit':
      return `changed ${line(event.path)}`;
    case 'command':
      return `ran: ${line(event.command)}`;
    case 'read':
    case 'tool':
      return line(`used ${event.tool} ${event.path ?? ''}`);
    case 'refusal':
      return [`tried ${event.tool}`, line(event.path ?? event.detail ?? '')]
        .filter(Boolean)
        .join(': ');
    default:
      return undefined;
  }
}
