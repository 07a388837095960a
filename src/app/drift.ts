import { byUrgency, DriftCounter, type LearningDrift } from '../insight/drift.js';
import { saveUsage } from '../memory/usage.js';
import { isInForce, type Learning } from '../model/memory/learning.js';
import type { Backstory } from './backstory.js';
import type { SessionFilter } from './filters.js';
import { openSessions, queryProjects } from './projects.js';

export interface Drift {
  /** How many were read. */
  sessions: number;
  learnings: (LearningDrift & { project: string | null })[];
}

const DEFAULT_SESSIONS = 200;

/** Whether each active learning is used, and works. By default over the newest 200 sessions. */
export async function drift(
  projects: readonly Backstory[],
  filter: SessionFilter = {},
): Promise<Drift> {
  const counters = new Map<Backstory, DriftCounter>();
  let global: Learning[] = [];
  for (const backstory of projects) {
    const active = (await (await backstory.memory()).learnings.stored()).filter((each) =>
      isInForce(each),
    );
    counters.set(backstory, new DriftCounter(active.filter(({ scope }) => scope === 'project')));
    global = active.filter(({ scope }) => scope === 'global');
  }
  const everywhere = new DriftCounter(global);
  const isEmpty = everywhere.isEmpty && [...counters.values()].every((counter) => counter.isEmpty);

  let sessions = 0;
  const found = isEmpty
    ? []
    : await queryProjects(projects, { ...filter, recent: filter.recent ?? DEFAULT_SESSIONS });
  // Oldest first, so that an event counts for the session that had it first.
  for (const { backstory, record, session } of await openSessions(found.toReversed())) {
    const events = await session.eventsIfReadable();
    if (!events) continue;
    sessions++;
    for (const counter of [counters.get(backstory), everywhere]) counter?.add(record.id, events);
  }

  const results = [...counters].map(([backstory, counter]) => ({
    backstory,
    own: counter.result(),
  }));
  const inProjects = results.flatMap(({ backstory, own }) =>
    own.map((each) => ({ ...each, project: backstory.project })),
  );
  const onlyGlobal = everywhere
    .result()
    .filter(({ id }) => !inProjects.some((each) => each.id === id));
  // A narrowed look is no ground for recall or a sweep.
  const isWhole =
    projects.length === 1 && Object.values(filter).every((value) => value === undefined);
  for (const { backstory, own } of isWhole && !isEmpty ? results : [])
    remember(backstory, [...onlyGlobal, ...own]);
  return {
    sessions,
    learnings: [...inProjects, ...onlyGlobal.map((each) => ({ ...each, project: null }))].sort(
      byUrgency,
    ),
  };
}

function remember({ repository }: Backstory, learnings: readonly LearningDrift[]): void {
  const counts = learnings.map(({ id, injected, stopped, after, verdict }) => {
    return [
      id,
      { used: injected + stopped, recurred: after, isNeverRelevant: verdict === 'never-relevant' },
    ] as const;
  });
  saveUsage(repository, Object.fromEntries(counts));
}
