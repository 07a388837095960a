import { join } from 'node:path';
import type { Embeddings } from '../config/embeddings.js';
import { UsageError } from '../git/errors.js';
import { MemoryContext } from '../memory/context.js';
import { withoutHidden } from '../memory/hidden.js';
import { recallStamp } from '../memory/recall/stamp.js';
import { learningOf, type Learning } from '../model/memory/learning.js';
import { matchesPath } from '../model/memory/path-pattern.js';
import { catchUpLearnings, catchUpSessions, type OnProgress } from '../search/catch-up.js';
import { withSearchIndex } from '../search/database.js';
import type { IndexedLearning } from '../search/entry.js';
import { hitOf, type SearchHit } from '../search/hits.js';
import { queryOf, rank, type Admits, type Ranked } from '../search/rank.js';
import type { SearchIndex } from '../search/search-index.js';
import type { RecordFilter } from '../store/catalog.js';
import type { Backstory } from './backstory.js';
import { folded, recordFilter, type SessionFilter } from './filters.js';

/** `author`, `since` and `file` apply to learnings too. The other filters leave only sessions. */
export interface SearchOptions extends Omit<SessionFilter, 'recent'> {
  /** By default 10. */
  limit?: number;
  /** `session` or `learning`. By default both. */
  kind?: string;
  /** Hears how far the cache has caught up. */
  onProgress?: OnProgress;
  /** @internal A further filter. */
  admits?: Admits;
}

export const DEFAULT_LIMIT = 10;
const SEMANTIC_DEADLINE_MS = 5000;
/** Of each kind, the last added. Comparing more would make a search grow with the history. */
const COMPARED_BY_MEANING = 5000;

export async function search(
  backstory: Backstory,
  words: string,
  options: SearchOptions,
): Promise<SearchHit[]> {
  const { repository } = backstory;
  const { limit = DEFAULT_LIMIT } = options;
  if (!(limit >= 1)) throw new UsageError(`The limit must be 1 or more, not ${limit}.`);
  const isWanted = admission(options, await recordFilter(options, repository));
  const hides = await backstory.hidden();
  const admits: Admits = async (subject) =>
    (await isWanted(subject)) && !(subject.kind === 'session' && (await hides?.(subject.record)));
  // Taken before reading, so that a change meanwhile leaves the cache out of date, and never wrong.
  const stamp = recallStamp(repository);
  const [snapshot, context] = await Promise.all([
    backstory.settle(),
    MemoryContext.open(repository),
  ]);
  const { embeddings, warnings } = context.config;
  const warn = (warning: string) => backstory.warn(warning);
  warnings.forEach(warn);

  const folder = repository.privatePath('cache', 'search');
  return withSearchIndex(folder, async (index) => {
    await catchUpSessions(index, repository, snapshot, options.onProgress);
    const readLearnings = async () => withoutHidden(await searchable(context), hides);
    await catchUpLearnings(index, hides ? `${stamp} for an agent` : stamp, readLearnings);
    const query = queryOf(index, words);
    let ranked = await rank(index, query, limit, admits);
    if (embeddings) {
      ranked = await withMeaning(index, ranked, { embeddings, folder, words, limit, admits, warn });
    }
    return ranked.slice(0, limit).map((each) => hitOf(index, each, query));
  }).finally(() => context.close());
}

/** The project has the last word on a learning that both tiers have, unless that is a draft. */
async function searchable(context: MemoryContext): Promise<Learning[]> {
  const byId = new Map<string, Learning>();
  for (const scope of ['global', 'project'] as const) {
    const contents = await (await context.storeIfAny(scope))?.contents();
    for (const learning of (contents?.items ?? []).map((item) => learningOf(item, scope))) {
      if (!learning || (learning.status === 'draft' && byId.has(learning.id))) continue;
      byId.set(learning.id, learning);
    }
  }
  return [...byId.values()].filter(
    ({ text, status }) => text !== '' && status !== 'rejected' && status !== 'retired',
  );
}

function admission(options: SearchOptions, { accepts, file, since = '' }: RecordFilter): Admits {
  const kind = options.kind && folded(options.kind).replace(/s$/, '');
  if (kind !== undefined && kind !== 'session' && kind !== 'learning') {
    throw new UsageError(`There is no kind "${kind}".`, 'Choose from: session, learning.');
  }
  const wantsLearnings = !(options.type ?? options.risk ?? options.agent ?? options.branch);
  const fits = ({ author, updatedAt, paths }: IndexedLearning) =>
    updatedAt >= since &&
    folded(author).includes(folded(options.author ?? '')) &&
    (!file || paths.some((pattern) => file.accepts(pattern) || matchesPath(pattern, file.base)));

  return (subject) => {
    if (subject.kind !== (kind ?? subject.kind)) return false;
    const isMatch =
      subject.kind === 'learning'
        ? wantsLearnings && fits(subject.learning)
        : subject.record.date >= since &&
          accepts(subject.record) &&
          (!file || subject.record.files.some(file.accepts));
    return isMatch && (options.admits?.(subject) ?? true);
  };
}

interface MeaningRequest {
  embeddings: Embeddings;
  folder: string;
  words: string;
  limit: number;
  admits: Admits;
  warn: (warning: string) => void;
}

async function withMeaning(index: SearchIndex, byWords: Ranked[], request: MeaningRequest) {
  const { embeddings, folder, words, limit, admits, warn } = request;
  const { fuse, nearest } = await import('../search/semantic/nearest.js');
  const { ids, problem } = await nearest({
    embeddings,
    path: join(folder, 'search-vectors'),
    words,
    texts: (['learning', 'session'] as const).flatMap((kind) =>
      index.gists(kind, COMPARED_BY_MEANING),
    ),
    deadlineMs: SEMANTIC_DEADLINE_MS,
  });
  if (problem) warn(`Not everything was ranked by meaning. ${embeddings.url}: ${problem}.`);

  const byMeaning: number[] = [];
  for (const id of ids) {
    if (byMeaning.length >= Math.max(limit, byWords.length)) break;
    if (await admits(index.subject(id))) byMeaning.push(id);
  }
  if (byMeaning.length === 0) return byWords;
  const passages = new Map(byWords.map(({ id, passage }) => [id, passage]));
  return fuse([...passages.keys()], byMeaning).map((each): Ranked => {
    return { ...each, passage: passages.get(each.id) ?? 0 };
  });
}
