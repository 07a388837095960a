/** What a clone lacks while it has only the index of a remote's recent sessions, and how it gets that. */
import { distinct, mapInGroups } from '../base/groups.js';
import { gitRemoteNames, type Remote, remoteNamed, syncedRemotes } from '../config/remotes.js';
import { listFiles, MissingObject } from '../git/object-reader.js';
import { Repository } from '../git/repository.js';
import { Unreachable } from '../git/transport.js';
import { type Manifest, RecentIndex } from '../store/index/recent.js';
import { IndexTree } from '../store/index/tree.js';
import type { MissingSession } from '../store/local-sessions.js';
import { copyNamespace } from '../store/ref-set.js';
import type { Snapshot } from '../store/snapshot.js';
import { Connection } from './connection.js';
import type { SyncOptions } from './round.js';
import { syncEach } from './sync-remotes.js';

export interface Gap {
  remote: Remote;
  namespace: string;
  manifest: Manifest;
  older: NonNullable<Manifest['older']>;
}

const RECORDS_AT_ONCE = 1000;

export async function gapsIn(repository: Repository, { copies }: Snapshot): Promise<Gap[]> {
  const lacking = copies.filter(({ recent, index }) => recent && !index);
  if (lacking.length === 0) return [];
  const git = await repository.config();
  const remotes = [
    ...syncedRemotes(git),
    ...gitRemoteNames(git).map((name) => remoteNamed(git, name)),
  ];
  const gaps: Gap[] = [];
  for (const { namespace, recent } of lacking) {
    const remote = remotes.find(
      ({ name, endpoint }) => endpoint && copyNamespace(name) === namespace,
    );
    const manifest = (await RecentIndex.open(repository.objects, recent))?.manifest;
    if (remote && manifest?.older)
      gaps.push({ remote, namespace, manifest, older: manifest.older });
  }
  return gaps;
}

/** Fetches the whole indexes, for good. Returns what went wrong. */
export async function fetchHistory(
  repository: Repository,
  gaps: readonly Gap[],
  options: SyncOptions = {},
): Promise<string[]> {
  const remotes = gaps.map(({ remote }) => remote);
  const request = { ...options, fetchOnly: true, onDemand: true, withHistory: true };
  const report = await syncEach(repository, remotes, request);
  return report.remotes.flatMap(({ problem }) =>
    problem ? `Older sessions are left out. ${problem}` : [],
  );
}

/**
 * The older sessions that began since some time, from the whole index's folders for those days, which
 * get no ref. Undefined where the manifest does not reach back that far, or the host will not send a folder.
 */
export async function olderSince(
  repository: Repository,
  { remote, namespace, manifest, older }: Gap,
  since: string,
  { interactive }: SyncOptions,
): Promise<MissingSession[] | undefined> {
  const [first, last] = [since, older.through].map((time) =>
    time.slice(0, 10).replaceAll('-', '/'),
  );
  if (!first || !last || first < manifest.days.from) return undefined;
  const trees = Object.entries(manifest.days.trees).flatMap(([day, oid]) =>
    day >= first && day <= last ? oid : [],
  );
  const { transport } = new Connection(repository, await repository.config(), remote, interactive);
  try {
    if ((await transport.fetch(trees)).size > 0) return undefined;
    const index = IndexTree.empty(repository.objects);
    const files = await Promise.all(trees.map((oid) => listFiles(repository.objects, oid)));
    const records = await mapInGroups(RECORDS_AT_ONCE, files.flat(), ({ oid }) =>
      index.recordIn(oid),
    );
    return distinct(records).map((record) => ({ namespace, record, tips: [record.tip] }));
  } catch (error) {
    if (error instanceof Unreachable || error instanceof MissingObject) return undefined;
    throw error;
  }
}
