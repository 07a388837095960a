import type { Repository } from '../git/repository.js';
import { CacheFile } from '../store/cache-file.js';
import { USAGE_CACHE } from './recall/stamp.js';

export interface LearningUsage {
  /** Times that it was given on an occasion of its own, or stopped the agent. */
  used: number;
  recurred: number;
  /** In how many sessions its mistake was made, before or after. */
  sessions?: number;
  isNeverRelevant: boolean;
}

/** By the learning's id. */
export type Usage = Partial<Record<string, LearningUsage>>;

const FRESH_FOR_MS = 30 * 24 * 60 * 60_000;

/** What `drift` last counted, unless that was long ago. */
export function readUsage(repository: Repository): Usage {
  const saved = usageFile(repository).read();
  return saved && Date.now() - saved.at < FRESH_FOR_MS ? saved.usage : {};
}

export function saveUsage(repository: Repository, usage: Usage): void {
  usageFile(repository).write({ at: Date.now(), usage });
}

function usageFile(repository: Repository): CacheFile<{ at: number; usage: Usage }> {
  return new CacheFile(repository, USAGE_CACHE);
}
