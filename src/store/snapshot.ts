import { refStamp } from '../git/ref-stamp.js';
import type { Repository } from '../git/repository.js';
import { CacheFile } from './cache-file.js';
import type { IndexChanges } from './index/update.js';
import { NAMESPACE, REMOTES_NAMESPACE } from './layout.js';
import type { RefSet } from './ref-set.js';

/** A namespace's refs, apart from its sessions, which are many and can be looked up by name. */
export interface Source {
  namespace: string;
  index: string | undefined;
  recent: string | undefined;
  tombstones: string | undefined;
  archives: [month: string, tip: string][];
  liveSessions: number;
  /** The tips of sessions that were fetched for one reading, and have no ref. By slug. */
  visited?: ReadonlyMap<string, string>;
}

/** Where a reader starts. */
export interface Snapshot {
  own: Source;
  copies: Source[];
  /** The tree of this clone's tombstones. */
  tombstones: string | undefined;
  /** What the index should say but could not be made to, as in a read-only repository. */
  unwritten: IndexChanges;
  warnings: string[];
}

type LastCheck = Omit<Snapshot, 'unwritten'> & { stamp: string };

/** `sessions/<agent>/` is the deepest folder of refs. */
const REF_DEPTH = 2;

/** The store, with its index and tombstones in step. Costs a few `stat`s when no ref has moved. */
export async function currentSnapshot(repository: Repository): Promise<Snapshot> {
  const cache = new CacheFile<LastCheck>(repository, 'snapshot');
  const stamp = refStamp(repository, {
    [NAMESPACE]: REF_DEPTH,
    [REMOTES_NAMESPACE]: REF_DEPTH + 1,
  });
  const last = cache.read();
  if (last && last.stamp === stamp) return { ...last, unwritten: new Map() };

  const { reconcile } = await import('./index/reconcile.js');
  const { held, index, unwritten, warnings } = await reconcile(repository);
  const found = {
    own: { ...sourceOf(held.refs.own), index: index.tip },
    copies: held.refs.copies.map(sourceOf),
    tombstones: held.tombstones.tree.oid,
    warnings,
  };
  if (stamp !== undefined && unwritten.size === 0) cache.write({ ...found, stamp });
  return { ...found, unwritten };
}

export function sourceOf(set: RefSet): Source {
  const { namespace, index, recent, tombstones, archives, sessions } = set;
  return {
    namespace,
    index,
    recent,
    tombstones,
    archives: [...archives],
    liveSessions: sessions.size,
  };
}

/** The same, without what its indexes say of sessions that are not here. */
export function withoutIndexes(source: Source): Source {
  return { ...source, index: undefined, recent: undefined };
}
