import type { SessionEvent } from '../../events/schema.js';
import { correctionsIn } from '../corrections/corrections.js';
import type { Summary } from './schema.js';
import { summarize } from './summarize.js';
import { addEvent, emptyTally } from './tally.js';

export function summarizeEvents(
  header: { id: string; agent: string; author: string },
  events: readonly SessionEvent[],
): Summary {
  const tally = emptyTally();
  for (const event of events) addEvent(tally, event);
  return summarize(header, tally, correctionsIn(events).length);
}
