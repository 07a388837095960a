/** A cleaned session that goes on has a later start, which must not bring it under a consent. */
import { appendLines, readIfPresent } from '../base/private-files.js';
import { sessionSlug } from '../events/session-key.js';
import type { Repository } from '../git/repository.js';
import type { SessionRecord } from './index/record.js';

const LIST = 'cleaned-starts';

export function noteCleanedStarts(repository: Repository, records: readonly SessionRecord[]): void {
  const lines = records.map((record) => `${sessionSlug(record)} ${record.date}`);
  appendLines(repository.privatePath(LIST), lines);
}

/** By slug, when each session first began. */
export function cleanedStarts(repository: Repository): Map<string, string> {
  const starts = new Map<string, string>();
  for (const line of readIfPresent(repository.privatePath(LIST))?.split('\n') ?? []) {
    const [slug, date] = line.split(' ');
    if (slug && date && !starts.has(slug)) starts.set(slug, date);
  }
  return starts;
}
