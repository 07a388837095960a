/** Reports over the sessions of one repository, or of several. */
import { BackstoryError } from '../base/errors.js';
import { parseSince } from '../base/since.js';
import type { Clone } from '../reading/clone.js';
import { recordFilter, type SessionFilter } from '../reading/filters.js';
import { privateSessionIds, queryProjects } from '../reading/projects.js';
import { PRIVATE_INTENT, type Entry } from './counting.js';
import { digestOf, type Digest } from './digest.js';
import { graphOf, workInGraph, type Graph } from './graph.js';
import { piecesOfWork } from './work/pieces.js';

export const DEFAULT_PERIOD = '7 days';

/** What was worked on, by default in the last seven days. It reads no session. */
export async function digest(
  projects: readonly Clone[],
  options: SessionFilter & { compare?: boolean; hidesPrivate?: boolean } = {},
): Promise<Digest> {
  const { compare, hidesPrivate, since = DEFAULT_PERIOD, ...filter } = options;
  const to = filter.until ?? new Date();
  const from = typeof since === 'string' ? parseSince(since, to) : since;
  if (from > to)
    throw new BackstoryError(
      'The period starts in the future.',
      'Give --since a date that has passed.',
    );
  const start = compare ? new Date(Math.max(0, 2 * from.getTime() - to.getTime())) : from;
  const hidden = hidesPrivate ? await privateSessionIds(projects, { since: start }) : undefined;
  const entries = (await entriesOf(projects, { ...filter, since: start })).map((entry) =>
    hidden?.has(entry.id) ? withoutWords(entry) : entry,
  );
  const isCurrent = ({ date }: Entry) => date >= from.toISOString();
  const current = entries.filter(isCurrent);
  const earlier = compare ? entries.filter((entry) => !isCurrent(entry)) : undefined;
  return {
    ...digestOf(current, { from, to }, earlier),
    work: await piecesOfWork(projects, current),
  };
}

/** The name of a branch or an area tells as much as a title. */
function withoutWords({ title, heading, made, scope, ...entry }: Entry): Entry {
  return { ...entry, intent: PRIVATE_INTENT, branches: [] };
}

/** Where the work, and the trouble, is. It reads no session. */
export async function graph(
  projects: readonly Clone[],
  filter: SessionFilter = {},
): Promise<Graph> {
  const entries = await entriesOf(projects, filter);
  const focus = (await recordFilter(filter, projects[0]?.repository)).file?.accepts;
  const work = workInGraph(await piecesOfWork(projects, entries), focus !== undefined);
  if (projects.length === 1) return { ...graphOf(entries, focus), ...work };
  const named = entries.map(withProjectInPaths);
  const inProject = focus && ((path: string) => focus(path.slice(path.indexOf('/') + 1)));
  return { ...graphOf(named, inProject), ...work };
}

/** Two projects' files of one name are not the same file. */
export function withProjectInPaths(entry: Entry): Entry {
  return { ...entry, files: entry.files.map((path) => `${entry.project}/${path}`) };
}

export async function entriesOf(
  projects: readonly Clone[],
  filter: SessionFilter,
): Promise<Entry[]> {
  return (await queryProjects(projects, filter)).map(({ clone, record }) => ({
    ...record,
    project: clone.project,
  }));
}
