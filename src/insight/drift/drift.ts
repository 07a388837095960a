import { Memory } from '../../memory/memory.js';
import { saveUsage } from '../../memory/usage.js';
import type { Clone } from '../../reading/clone.js';
import type { SessionFilter } from '../../reading/filters.js';
import { openSessions, queryProjects } from '../../reading/projects.js';
import { isInForce, type Learning } from '../../store/memory/learning.js';
import { byUrgency, DriftCounter, type LearningDrift } from './counter.js';

export interface Drift {
  /** How many were read. */
  sessions: number;
  learnings: (LearningDrift & { project: string | null })[];
}

const DEFAULT_SESSIONS = 200;

/** Whether each active learning is used, and works. By default over the newest 200 sessions. */
export async function drift(
  projects: readonly Clone[],
  filter: SessionFilter = {},
): Promise<Drift> {
  const counters = new Map<Clone, DriftCounter>();
  let global: Learning[] = [];
  for (const clone of projects) {
    const active = (await (await Memory.open(clone)).learnings.stored()).filter((each) =>
      isInForce(each),
    );
    counters.set(clone, new DriftCounter(active.filter(({ scope }) => scope === 'project')));
    global = active.filter(({ scope }) => scope === 'global');
  }
  const everywhere = new DriftCounter(global);
  const isEmpty = everywhere.isEmpty && [...counters.values()].every((counter) => counter.isEmpty);

  let sessions = 0;
  const found = isEmpty
    ? []
    : await queryProjects(projects, { ...filter, recent: filter.recent ?? DEFAULT_SESSIONS });
  // Oldest first, so that an event counts for the session that had it first.
  for (const { clone, record, session } of await openSessions(found.toReversed())) {
    const events = await session.eventsIfReadable();
    if (!events) continue;
    sessions++;
    for (const counter of [counters.get(clone), everywhere]) counter?.add(record.id, events);
  }

  const results = [...counters].map(([clone, counter]) => ({
    clone,
    own: counter.result(),
  }));
  const inProjects = results.flatMap(({ clone, own }) =>
    own.map((each) => ({ ...each, project: clone.project })),
  );
  const onlyGlobal = everywhere
    .result()
    .filter(({ id }) => !inProjects.some((each) => each.id === id));
  // A narrowed look is no ground for recall or a sweep.
  const isWhole =
    projects.length === 1 && Object.values(filter).every((value) => value === undefined);
  for (const { clone, own } of isWhole && !isEmpty ? results : [])
    remember(clone, [...onlyGlobal, ...own]);
  return {
    sessions,
    learnings: [...inProjects, ...onlyGlobal.map((each) => ({ ...each, project: null }))].sort(
      byUrgency,
    ),
  };
}

function remember({ repository }: Clone, learnings: readonly LearningDrift[]): void {
  const counts = learnings.map(({ id, injected, stopped, after, verdict }) => {
    return [
      id,
      { used: injected + stopped, recurred: after, isNeverRelevant: verdict === 'never-relevant' },
    ] as const;
  });
  saveUsage(repository, Object.fromEntries(counts));
}
