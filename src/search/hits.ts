import type { LearningKind, LearningStatus } from '../store/memory/fields.js';
import type { Scope } from '../store/memory/learning.js';
import { excerptOf, type Span } from './excerpt.js';
import type { PassageSource } from './passages.js';
import type { Ranked } from './rank.js';
import type { Query } from './scoring.js';
import type { SearchIndex } from './search-index.js';

interface Found {
  id: string;
  /** Comparable only within one search. */
  score: number;
  passage: string;
  source: PassageSource;
  /** Where the matching words are in `passage`, in UTF-16 code units. */
  highlights: Span[];
  author: string;
  /** When a session started, or a learning last changed. */
  date: string;
}

export interface SessionHit extends Found {
  kind: 'session';
  agent: string;
  intent: string;
  /** The event that holds the passage. */
  event: string | null;
  /** False when only its intent and files were searched. */
  fetched: boolean;
}

export interface LearningHit extends Found {
  kind: 'learning';
  learningKind: LearningKind;
  status: LearningStatus;
  scope: Scope;
  expires: string | null;
}

export type SearchHit = SessionHit | LearningHit;

export function hitOf(index: SearchIndex, ranked: Ranked, query: Query): SearchHit {
  const subject = index.subject(ranked.id);
  const { text = '', source = 'intent', event } = index.passages(ranked.id)[ranked.passage] ?? {};
  const found = { score: Number(ranked.score.toPrecision(4)), ...excerptOf(text, query), source };
  if (subject.kind === 'learning') {
    const { id, kind, status, scope, author, expires, updatedAt: date } = subject.learning;
    const about = { learningKind: kind, status, scope, expires };
    return { id, kind: 'learning', ...found, author, date, ...about };
  }
  const { id, author, date, agent, intent } = subject.record;
  const about = { agent, intent, event: event ?? null, fetched: subject.isFetched };
  return { id, kind: 'session', ...found, author, date, ...about };
}
