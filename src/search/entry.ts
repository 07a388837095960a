import type { SessionRecord } from '../store/index/record.js';
import type { Learning } from '../store/memory/learning.js';
import type { Passage } from './passages.js';

export type IndexedLearning = Pick<
  Learning,
  'id' | 'kind' | 'status' | 'scope' | 'author' | 'paths' | 'expires' | 'updatedAt' | 'vouchedBy'
>;

/** What can be found, with all that filters ask about it. */
export type Subject =
  | { kind: 'session'; record: SessionRecord; isFetched: boolean }
  | { kind: 'learning'; learning: IndexedLearning };

export interface Entry {
  /** A session's slug, or a learning's tier and id. */
  key: string;
  /** Differs whenever the rest does. */
  version: string;
  subject: Subject;
  passages: Passage[];
}
