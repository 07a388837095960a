import { BackstoryError, messageOf } from '../git/errors.js';
import type { SearchHit } from '../search/hits.js';
import { knownRepositories } from '../setup/known-repositories.js';
import type { SessionRecord } from '../store/index/record.js';
import { openBackstory, type Backstory, type OpenOptions } from './backstory.js';
import type { SessionFilter } from './filters.js';
import type { SearchOptions } from './search.js';
import type { Session } from './session.js';

export interface ProjectSession {
  backstory: Backstory;
  record: SessionRecord;
}

export type ProjectHit = SearchHit & { project: string };

/** Opens every repository that this user has set up. Close each when done. */
export async function openAllProjects(options: OpenOptions = {}): Promise<Backstory[]> {
  const projects: Backstory[] = [];
  for (const path of knownRepositories()) {
    try {
      projects.push(await openBackstory(path, options));
    } catch (error) {
      options.onWarning?.(`${path} is left out: ${messageOf(error)}`);
    }
  }
  return projects;
}

/** From the indexes alone, newest first. A session that two clones hold counts once. */
export async function queryProjects(
  projects: readonly Backstory[],
  filter: SessionFilter = {},
): Promise<ProjectSession[]> {
  const found = new Map<string, ProjectSession>();
  for (const backstory of projects) {
    for (const record of await backstory.query(filter)) {
      const key = `${record.agent} ${record.id}`;
      if (record.end > (found.get(key)?.record.end ?? '')) found.set(key, { backstory, record });
    }
  }
  return [...found.values()]
    .sort((a, b) => (a.record.date < b.record.date ? 1 : -1))
    .slice(0, filter.recent);
}

/** Each project's are fetched together, on first use. They keep their order. */
export async function openSessions(
  found: readonly ProjectSession[],
): Promise<(ProjectSession & { session: Session })[]> {
  const opened = new Map<SessionRecord, Session>();
  for (const backstory of new Set(found.map((each) => each.backstory))) {
    const records = found
      .filter((each) => each.backstory === backstory)
      .map(({ record }) => record);
    for (const session of await backstory.open(records)) opened.set(session.record, session);
  }
  return found.flatMap((each) => {
    const session = opened.get(each.record);
    return session ? { ...each, session } : [];
  });
}

/** Scores come from each project's own cache, so their order across projects is rough. */
export async function searchProjects(
  projects: readonly Backstory[],
  words: string,
  options: SearchOptions = {},
): Promise<ProjectHit[]> {
  const { DEFAULT_LIMIT } = await import('./search.js');
  const hits: ProjectHit[] = [];
  for (const backstory of projects) {
    const own = await backstory.search(words, options);
    hits.push(...own.map((hit) => ({ ...hit, project: backstory.project })));
  }
  // Every project finds the global learnings, and two clones the same sessions.
  return hits
    .sort((a, b) => b.score - a.score)
    .filter(({ id }, position) => hits.findIndex((each) => each.id === id) === position)
    .slice(0, options.limit ?? DEFAULT_LIMIT);
}

/** In the first project that knows it. */
export async function findSession(
  projects: readonly Backstory[],
  name: string,
): Promise<ProjectSession> {
  let failure: unknown;
  for (const backstory of projects) {
    try {
      return { backstory, record: (await backstory.session(name)).record };
    } catch (error) {
      if (!(error instanceof BackstoryError)) throw error;
      failure = error;
    }
  }
  throw failure;
}
