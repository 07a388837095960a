import { rebuildIndex } from '../store/index/rebuild.js';
import { skipNotice } from '../store/index/reconcile.js';
import type { Clone } from './clone.js';

export interface Reindexed {
  sessions: number;
  changed: boolean;
  /** Refs that could not be read. */
  skipped: string[];
}

export async function reindex(clone: Clone): Promise<Reindexed> {
  await clone.catchUp();
  const { skipped, ...result } = await rebuildIndex(clone.repository);
  clone.warn(...skipped.map(skipNotice));
  // This fills the cache from which queries take today's judgements of older sessions.
  const catalog = await clone.heldCatalog({ whole: true });
  await catalog.query({ limit: Infinity, rejudges: Infinity, accepts: () => false });
  return { ...result, skipped: skipped.map(({ ref }) => ref) };
}
