import { BackstoryError } from '../base/errors.js';
import type { SessionRecord } from '../store/index/record.js';
import { OwnSessions } from '../sync/own-sessions.js';
import type { Clone } from './clone.js';
import type { SessionFilter } from './filters.js';
import type { Session } from './session.js';

export interface ProjectSession {
  clone: Clone;
  record: SessionRecord;
}

/** From the indexes alone, newest first. A session that two clones hold counts once. */
export async function queryProjects(
  projects: readonly Clone[],
  filter: SessionFilter = {},
): Promise<ProjectSession[]> {
  const found = new Map<string, ProjectSession>();
  for (const clone of projects) {
    for (const record of await clone.query(filter)) {
      const key = `${record.agent} ${record.id}`;
      if (record.end > (found.get(key)?.record.end ?? '')) found.set(key, { clone, record });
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
  for (const clone of new Set(found.map((each) => each.clone))) {
    const records = found.filter((each) => each.clone === clone).map(({ record }) => record);
    for (const session of await clone.open(records)) opened.set(session.record, session);
  }
  return found.flatMap((each) => {
    const session = opened.get(each.record);
    return session ? { ...each, session } : [];
  });
}

/** In the first project that knows it. */
export async function findSession(
  projects: readonly Clone[],
  name: string,
): Promise<ProjectSession> {
  let failure: unknown;
  for (const clone of projects) {
    try {
      return { clone, record: (await clone.session(name)).record };
    } catch (error) {
      if (!(error instanceof BackstoryError)) throw error;
      failure = error;
    }
  }
  throw failure;
}

/** The ids of private sessions and their forks. `orEarlier` adds those that no consent covers. */
export async function privateSessionIds(
  projects: readonly Clone[],
  { since, orEarlier = false }: { since?: Date; orEarlier?: boolean } = {},
): Promise<Set<string>> {
  const ids = new Set<string>();
  for (const clone of projects) {
    const { repository } = clone;
    const { policy } = await OwnSessions.open(repository, await repository.config());
    for (const record of await clone.query({ since })) {
      const isEarlier = orEarlier && (await policy.isKeptFromAll(record));
      if (isEarlier || (await policy.isPrivate(record))) ids.add(record.id);
    }
  }
  return ids;
}
