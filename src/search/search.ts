import { join } from 'node:path';
import { UsageError } from '../base/errors.js';
import { matchesPath } from '../base/glob/path-pattern.js';
import type { Config } from '../config/config.js';
import type { Embeddings } from '../config/embeddings.js';
import type { Clone } from '../reading/clone.js';
import { folded, recordFilter, type SessionFilter } from '../reading/filters.js';
import type { Hides, RecordFilter } from '../store/catalog.js';
import type { Learning } from '../store/memory/learning.js';
import { catchUpLearnings, catchUpSessions, type OnProgress } from './catch-up.js';
import { withSearchIndex } from './database.js';
import type { IndexedLearning } from './entry.js';
import { hitOf, type SearchHit } from './hits.js';
import { LocalModel } from './local-model/local-model.js';
import { withModel } from './local-model/rank-by-meaning.js';
import { queryOf, rank, type Admits, type Ranked } from './rank.js';
import type { SearchIndex } from './search-index.js';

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

/** The memory, which lies above this folder. */
export interface LearningSource {
  /** Changes whenever they do. */
  stamp: string;
  read: () => Promise<Learning[]>;
}

export async function searchWith(
  clone: Clone,
  words: string,
  options: SearchOptions,
  {
    learnings,
    config,
    hides,
  }: { learnings: LearningSource; config: Config; hides: Hides | undefined },
): Promise<SearchHit[]> {
  const { repository } = clone;
  const { limit = DEFAULT_LIMIT, onProgress } = options;
  if (!(limit >= 1)) throw new UsageError(`The limit must be 1 or more, not ${limit}.`);
  const filter = await recordFilter(options, repository);
  const isWanted = admission(options, filter);
  const admits: Admits = async (subject) =>
    (await isWanted(subject)) && !(subject.kind === 'session' && (await hides?.(subject.record)));
  if (options.kind !== 'learning') await clone.fetchHistory(filter.since);
  const snapshot = await clone.settle();
  const { embeddings, warnings } = config;
  const warn = (warning: string) => clone.warn(warning);
  warnings.forEach(warn);

  const folder = repository.privatePath('cache', 'search');
  const model = LocalModel.open((problem) => warn(`Nothing was ranked by meaning: ${problem}.`));
  const searching = withSearchIndex(folder, async (index) => {
    await catchUpSessions(index, repository, snapshot, onProgress);
    await catchUpLearnings(index, learnings.stamp, learnings.read);
    index.useModel(model?.id ?? '');
    const query = queryOf(index, words);
    let ranked = await rank(index, query, limit, admits);
    if (model) {
      const request = { model, words, query, limit, admits, onProgress };
      ranked = await withModel(index, ranked, { ...request, newest: COMPARED_BY_MEANING });
    }
    if (embeddings) {
      ranked = await withEndpoint(index, ranked, {
        embeddings,
        folder,
        words,
        limit,
        admits,
        warn,
      });
    }
    return ranked.slice(0, limit).map((each) => hitOf(index, each, query));
  });
  return searching.finally(() => model?.close());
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

interface EndpointRequest {
  embeddings: Embeddings;
  folder: string;
  words: string;
  limit: number;
  admits: Admits;
  warn: (warning: string) => void;
}

async function withEndpoint(index: SearchIndex, byWords: Ranked[], request: EndpointRequest) {
  const { embeddings, folder, words, limit, admits, warn } = request;
  const { fuse, nearest } = await import('./semantic/nearest.js');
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
