import type { SessionEvent } from '../../events/schema.js';
import { Memory } from '../../memory/memory.js';
import type { Clone } from '../../reading/clone.js';
import { findSession, openSessions, queryProjects } from '../../reading/projects.js';
import type { SessionSelection } from '../../reading/session-reader.js';
import type { SessionRecord } from '../../store/index/record.js';
import { retroOf, type Retro } from './assess.js';
import { collisionsWith, type Collision } from './rework.js';

/** How long before a session another may have begun, and still be looked at for collisions. */
const CONCURRENT_SINCE_MS = 3 * 24 * 60 * 60_000;
const CONCURRENT_AT_MOST = 20;

/** For one session, or the newest `recent` that match: by default, the newest. */
export async function retro(
  projects: readonly Clone[],
  { session: name, ...filter }: SessionSelection = {},
): Promise<Retro[]> {
  const found =
    name === undefined
      ? await queryProjects(projects, { ...filter, recent: filter.recent ?? 1 })
      : [await findSession(projects, name)];
  const decided = new Map<Clone, Set<string>>();
  const retros: Retro[] = [];
  for (const { clone, record, session } of await openSessions(found)) {
    const known = decided.get(clone) ?? (await decidedIn(clone));
    decided.set(clone, known);
    const { summary, events } = await session.whole();
    retros.push(
      retroOf(summary, events, {
        collisions: await collisionsOf(clone, record, events),
        isDecided: (id) => known.has(id),
      }),
    );
  }
  return retros;
}

async function decidedIn(clone: Clone): Promise<Set<string>> {
  const { items, removed } = await (await Memory.open(clone)).learnings.context.project.contents();
  return new Set(
    [...items.filter(({ status }) => status !== 'draft'), ...removed].map(({ id }) => id),
  );
}

async function collisionsOf(clone: Clone, record: SessionRecord, events: readonly SessionEvent[]) {
  const files = new Set(record.files);
  const around = await clone.query({
    since: new Date(Date.parse(record.date) - CONCURRENT_SINCE_MS),
    until: new Date(record.end),
  });
  const concurrent = around.filter(
    (other) =>
      other.id !== record.id &&
      other.end > record.date &&
      other.files.some((path) => files.has(path)),
  );
  const collisions: Collision[] = [];
  for (const other of await clone.open(concurrent.slice(0, CONCURRENT_AT_MOST))) {
    collisions.push(
      ...collisionsWith(events, other.record, (await other.eventsIfReadable()) ?? []),
    );
  }
  return collisions;
}
