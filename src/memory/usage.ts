import type { Repository } from '../git/repository.js';
import { CacheFile } from '../store/cache-file.js';

/** What the last look at recent sessions found of each learning, by id. */
export type Usage = Partial<
  Record<string, { used: number; recurred: number; isNeverRelevant: boolean }>
>;

export function usageFile(repository: Repository): CacheFile<Usage> {
  return new CacheFile(repository, 'learning-usage', 'v1');
}
