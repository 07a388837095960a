import type { Remote } from '../config/remotes.js';
import { TreeView } from '../git/tree-view.js';
import type { CommandRules } from '../shell/kinds/rules.js';
import { Holdings } from '../store/holdings.js';
import { deriveRecords } from '../store/index/derive.js';
import { LocalSessions, type MissingSession } from '../store/local-sessions.js';
import { isCopyOf, localRefsIn, readLocalRefs, refSetIn } from '../store/ref-set.js';
import { sourceOf } from '../store/snapshot.js';
import { Tombstones } from '../store/tombstones.js';
import { fetchMissing } from '../sync/fetch-missing.js';
import { visit, type Visit, type VisitOptions } from '../sync/visit.js';
import type { Clone } from './clone.js';

export interface ViewOptions extends VisitOptions {
  /** Whether a session that is fetched on demand, from a remote that is not visited, gets a ref. */
  keepsFetched: boolean;
  /** What commands are judged by. Without them, sessions read as they were judged when stored. */
  rules?: CommandRules;
  unindexed?: readonly MissingSession[];
}

/** This clone's sessions together with those of remotes that it only visits, such as a fork. */
export async function withVisits(clone: Clone, remotes: readonly Remote[], options: ViewOptions) {
  const { repository } = clone;
  const { objects } = repository;
  const snapshot = await clone.settle();
  const tombstones = new Tombstones(new TreeView(objects, snapshot.tombstones));
  const visits: Visit[] = [];
  for (const remote of remotes) {
    if (remote.endpoint) visits.push(await visit(repository, remote, tombstones, options));
  }
  const problems = visits.flatMap(({ problem }) => problem ?? []);

  const visited = new Map(visits.flatMap(({ refs }) => [...refs]));
  const refs = localRefsIn(new Map([...(await readLocalRefs(repository)).all, ...visited]));
  const held = await Holdings.open(objects, refs);
  const copies = refs.copies.map((copy) => ({
    ...sourceOf(copy),
    visited: refSetIn(visited, copy.namespace).sessions,
  }));
  const lagging = new Set(visits.flatMap((each) => each.unindexed));
  const tips = [...held.liveTips()].filter(([slug]) => lagging.has(slug));
  const { records } = await deriveRecords(objects, tips, tombstones);
  const unwritten = new Map([...snapshot.unwritten, ...records]);

  const fetchOnDemand = async (missing: MissingSession[]) => {
    const isVisited = ({ namespace }: MissingSession) =>
      remotes.some(({ name }) => isCopyOf(namespace, name));
    const others = missing.filter((session) => !isVisited(session));
    problems.push(
      ...(await fetchMissing(repository, missing.filter(isVisited), { keeps: false, remotes })),
      ...(await fetchMissing(repository, others, { keeps: options.keepsFetched })),
    );
  };
  const catalog = await LocalSessions.catalog(
    repository,
    { ...snapshot, copies, unwritten },
    {
      fetchMissing: fetchOnDemand,
      onWarning: (warning) => problems.push(warning),
      rules: options.rules,
      unindexed: options.unindexed,
    },
  );
  return { catalog, held, problems, isUnreached: visits.some(({ isWhole }) => !isWhole) };
}
