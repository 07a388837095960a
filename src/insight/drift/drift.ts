import { groupBy } from '../../base/groups.js';
import type { MemoryContext } from '../../memory/context.js';
import { Memory } from '../../memory/memory.js';
import { compileTable } from '../../memory/recall/compile.js';
import type { RecallTable } from '../../memory/recall/table.js';
import { CheckoutFiles } from '../../memory/staleness.js';
import { saveUsage, type Usage } from '../../memory/usage.js';
import type { Clone } from '../../reading/clone.js';
import type { SessionFilter } from '../../reading/filters.js';
import { openSessions, queryProjects } from '../../reading/projects.js';
import { isInForce, type Learning } from '../../store/memory/learning.js';
import { byUrgency, DriftCounter, type LearningDrift } from './counter.js';
import { reachedInTime } from './replay.js';

export interface Drift {
  /** How many were read. */
  sessions: number;
  learnings: (LearningDrift & { project: string | null })[];
  /** The worded drafts whose mistakes were repeated, as they would do if all were accepted. Reports leave it empty. */
  drafts: DraftDrift[];
}

type DraftDrift = Pick<LearningDrift, 'id' | 'text' | 'repeats' | 'inTime'> & { project: string };

interface Project {
  clone: Clone;
  context: MemoryContext;
  active: Learning[];
  waiting: Learning[];
  own: DriftCounter;
  drafts: DriftCounter;
}

type ReadSession = Awaited<ReturnType<typeof openSessions>>[number];

const DEFAULT_SESSIONS = 200;

/** Whether each active learning is used, and works. By default over the newest 200 sessions. */
export async function drift(
  clones: readonly Clone[],
  filter: SessionFilter = {},
  { withDrafts = true } = {},
): Promise<Drift> {
  const projects: Project[] = [];
  for (const clone of clones) projects.push(await projectOf(clone, withDrafts));
  const global = projects[0]?.active.filter(({ scope }) => scope === 'global') ?? [];
  const everywhere = new DriftCounter(global);
  const isEmpty = projects.every(({ active, waiting }) => active.length + waiting.length === 0);

  const found = isEmpty
    ? []
    : await queryProjects(clones, { ...filter, recent: filter.recent ?? DEFAULT_SESSIONS });
  const read: ReadSession[] = [];
  // Oldest first, so that an event counts for the session that had it first.
  for (const each of await openSessions(found.toReversed())) {
    const events = await each.session.eventsIfReadable();
    if (!events) continue;
    read.push(each);
    const project = projects.find(({ clone }) => clone === each.clone);
    for (const counter of [project?.own, project?.drafts, everywhere]) {
      if (counter && !counter.isEmpty) counter.add(each.record.id, events);
    }
  }

  // A narrowed look is no ground for recall or a sweep.
  const isWhole = clones.length === 1 && Object.values(filter).every((each) => each === undefined);
  for (const { clone, context, active, waiting, own, drafts } of isEmpty ? [] : projects) {
    const usage = usageOf([everywhere, own]);
    if (isWhole && active.length > 0) saveUsage(clone.repository, usage);
    const { files } = await CheckoutFiles.of(clone.repository);
    const tableOf = (learnings: readonly Learning[]) =>
      compileTable('', { learnings, usage, files, budget: context.config.memory.budget });
    const sessions = read.filter((each) => each.clone === clone);
    for (const counter of [own, everywhere]) await replay(counter, tableOf(active), sessions);
    await replay(drafts, tableOf([...active, ...waiting]), sessions);
  }

  const inProjects = projects.flatMap(({ clone, own }) =>
    own.result().map((each) => ({ ...each, project: clone.project })),
  );
  const onlyGlobal = everywhere
    .result()
    .filter(({ id }) => !inProjects.some((each) => each.id === id))
    .map((each) => ({ ...each, project: null }));
  const drafts = projects.flatMap(repeatedDrafts).sort((a, b) => b.inTime - a.inTime);
  return {
    sessions: read.length,
    learnings: [...inProjects, ...onlyGlobal].sort(byUrgency),
    drafts,
  };
}

async function projectOf(clone: Clone, withDrafts: boolean): Promise<Project> {
  const { learnings } = await Memory.open(clone);
  const active = (await learnings.stored()).filter((each) => isInForce(each));
  const waiting = (withDrafts ? await learnings.queue() : [])
    .map(({ lead }) => lead)
    .filter(({ isRaw, scope }) => !isRaw && scope === 'project');
  const own = new DriftCounter(active.filter(({ scope }) => scope === 'project'));
  const { context } = learnings;
  return { clone, context, active, waiting, own, drafts: new DriftCounter(waiting) };
}

/** It reads the sessions again, since what a start gives depends on what recurs in all of them. */
async function replay(counter: DriftCounter, table: RecallTable, sessions: readonly ReadSession[]) {
  const bySession = groupBy(counter.repeats(), ({ session }) => session);
  for (const { record, session } of sessions) {
    const repeats = bySession.get(record.id);
    const events = repeats && (await session.eventsIfReadable());
    if (repeats && events) counter.noteInTime(await reachedInTime(table, events, repeats));
  }
}

function repeatedDrafts({ clone, drafts }: Project): DraftDrift[] {
  return drafts
    .result()
    .filter(({ repeats }) => repeats > 0)
    .map(({ id, text, repeats, inTime }) => ({
      id,
      text,
      repeats,
      inTime,
      project: clone.project,
    }));
}

function usageOf(counters: readonly DriftCounter[]): Usage {
  const usage: Usage = {};
  for (const counter of counters) {
    for (const { id, injected, stopped, after, verdict } of counter.result()) {
      usage[id] = {
        used: injected + stopped,
        recurred: after,
        sessions: counter.sessionsWith(id),
        isNeverRelevant: verdict === 'never-relevant',
      };
    }
  }
  return usage;
}
