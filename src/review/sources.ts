/** Fetches what a review reads, and of a long history no more than it needs. */
import { mapInGroups } from '../base/groups.js';
import type { Remote } from '../config/remotes.js';
import { sessionSlug } from '../events/session-key.js';
import type { GitConfig } from '../git/repository.js';
import { Clone } from '../reading/clone.js';
import { withVisits } from '../reading/with-visits.js';
import type { CommandRules } from '../shell/kinds/rules.js';
import { Catalog } from '../store/catalog.js';
import type { MissingSession } from '../store/local-sessions.js';
import { trustedRemotes } from '../store/trust.js';
import { fetchHistory, gapsIn, olderSince } from '../sync/history.js';
import type { SyncOptions } from '../sync/round.js';
import { syncEach } from '../sync/sync-remotes.js';
import { targetNamed } from '../sync/targets.js';
import { coverageOf } from './evidence/coverage.js';
import type { Evidence } from './evidence/evidence.js';
import { LOOK_BACK_MS } from './evidence/gather.js';
import { isoTime } from './links/candidates.js';
import type { Range } from './range.js';

export interface SourceOptions extends Pick<SyncOptions, 'interactive' | 'onProgress'> {
  /** With false, only what is here is read. */
  fetch?: boolean;
  rules: CommandRules;
}

export interface Sources {
  catalog: Catalog;
  problems: string[];
  isUnreached: boolean;
}

/** With less explained by the recent sessions, the older ones are asked too. */
const ENOUGH_EXPLAINED = 0.9;
const LOOKUPS_AT_ONCE = 1000;

/** What comes from a trusted remote stays. Any other is read, and leaves no ref behind. */
export async function openSources(
  clone: Clone,
  git: GitConfig,
  names: readonly string[],
  options: SourceOptions,
) {
  const { repository } = clone;
  const { interactive, onProgress, rules } = options;
  const network = { interactive, onProgress };
  const named = names.map((name) => targetNamed(repository, git, name).remote);
  const all: Remote[] = options.fetch === false ? [] : [...trustedRemotes(git), ...named];
  const remotes = [...new Map(all.map((remote) => [remote.name, remote])).values()];
  const kept = await syncEach(
    repository,
    remotes.filter(({ trusted }) => trusted),
    { ...network, fetchOnly: true, onDemand: true },
  );
  const problems = kept.remotes.flatMap(({ problem }) => problem ?? []);

  const open = async (unindexed: readonly MissingSession[] = []): Promise<Sources> => {
    const visited = remotes.filter(({ trusted }) => !trusted);
    const view = await withVisits(clone, visited, {
      ...network,
      rules,
      keepsFetched: true,
      unindexed,
    });
    view.problems.push(...problems);
    return view;
  };
  const sources = await open();

  /** Undefined when the evidence from the recent sessions will do. */
  const widenedFor = async (
    evidence: Evidence,
    { commits }: Range,
  ): Promise<Sources | undefined> => {
    if (options.fetch === false || problems.length > 0 || commits.length === 0) return undefined;
    const began = Math.min(...commits.map(({ authoredAt }) => authoredAt));
    const since = isoTime(began - LOOK_BACK_MS);
    const { lines, explained } = coverageOf(evidence);
    const isExplained = evidence.sessions.length > 0 && explained >= lines * ENOUGH_EXPLAINED;
    const matters = isExplained ? isoTime(began) : since;
    const gaps = (await gapsIn(repository, await clone.settle())).filter(
      ({ older }) => older.through >= matters,
    );
    if (gaps.length === 0) return undefined;

    const unindexed: MissingSession[] = [];
    for (const gap of gaps) {
      const found = await olderSince(repository, gap, since, network);
      if (!found) problems.push(...(await fetchHistory(repository, [gap], network)));
      await mapInGroups(LOOKUPS_AT_ONCE, found ?? [], async (session) => {
        if (!(await sources.catalog.recordOfSlug(sessionSlug(session.record))))
          unindexed.push(session);
      });
    }
    return open(unindexed);
  };
  return { ...sources, widenedFor };
}
