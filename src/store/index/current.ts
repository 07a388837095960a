import { refStamp } from '../../git/ref-stamp.js';
import type { Repository } from '../../git/repository.js';
import { CacheFile } from '../cache-file.js';
import { NAMESPACE } from '../layout.js';
import { IndexTree } from './tree.js';
import type { IndexChanges } from './update.js';

export interface CurrentIndex {
  tree: IndexTree;
  /** What the tree should say but could not be made to, as in a read-only repository. */
  unwritten: IndexChanges;
  warnings: string[];
}

interface LastCheck {
  stamp: string;
  tip: string | undefined;
  warnings: string[];
}

/** `sessions/<agent>/` is the deepest folder of refs. */
const REF_DEPTH = 2;

/** The index, in step with the shadow branches. Costs a few `stat`s when no ref has moved. */
export async function currentIndex(repository: Repository): Promise<CurrentIndex> {
  const cache = new CacheFile<LastCheck>(repository, 'index-check', 'v1');
  const stamp = refStamp(repository, NAMESPACE, REF_DEPTH);
  const last = cache.read();
  if (last && last.stamp === stamp) {
    const tree = await IndexTree.open(repository.objects, last.tip);
    return { tree, unwritten: new Map(), warnings: last.warnings };
  }

  const { reconcileIndex } = await import('./reconcile.js');
  const index = await reconcileIndex(repository);
  if (stamp !== undefined && index.unwritten.size === 0) {
    cache.write({ stamp, tip: index.tree.tip, warnings: index.warnings });
  }
  return index;
}
