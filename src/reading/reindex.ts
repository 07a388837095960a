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
  return { ...result, skipped: skipped.map(({ ref }) => ref) };
}
