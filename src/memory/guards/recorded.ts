import { inGroupsOf } from '../../base/groups.js';
import type { Catalog } from '../../store/catalog.js';

/** What agents did in the newest sessions: how often each command ran and each path was changed. */
export interface RecordedActions {
  sessions: number;
  commands: Map<string, number>;
  edits: Map<string, number>;
}

const MOST_SESSIONS = 200;
const MOST_ACTIONS = 5000;
const SESSIONS_AT_ONCE = 10;

/** It reads as much of a large store as of a small one. */
export async function recordedActions(catalog: Catalog): Promise<RecordedActions> {
  const found: RecordedActions = { sessions: 0, commands: new Map(), edits: new Map() };
  let actions = 0;
  const count = (counts: Map<string, number>, key: string) => {
    if (actions++ < MOST_ACTIONS) counts.set(key, (counts.get(key) ?? 0) + 1);
  };
  const records = await catalog.query({ limit: MOST_SESSIONS, accepts: () => true });
  for (const group of inGroupsOf(SESSIONS_AT_ONCE, records)) {
    const sessions = await Promise.all(group.map((record) => catalog.eventsIfReadable(record)));
    for (const events of sessions.filter((each) => each !== undefined)) {
      found.sessions++;
      for (const event of events.toReversed()) {
        if (event.kind === 'edit') count(found.edits, event.path);
        // No guard stops what a person runs in the agent's shell mode.
        if (event.kind === 'command' && event.tool) count(found.commands, event.command);
      }
      if (actions >= MOST_ACTIONS) return found;
    }
  }
  return found;
}
