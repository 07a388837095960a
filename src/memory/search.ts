import type { Clone } from '../reading/clone.js';
import type { SearchHit } from '../search/hits.js';
import { DEFAULT_LIMIT, searchWith, type SearchOptions } from '../search/search.js';
import { learningOf, type Learning } from '../store/memory/learning.js';
import { MemoryContext } from './context.js';
import { withoutHidden } from './hidden.js';
import { withPinned } from './pinned/in-force.js';
import { recallStamp } from './recall/stamp.js';

export type ProjectHit = SearchHit & { project: string };

/** Sessions and learnings, best first. */
export async function search(
  clone: Clone,
  words: string,
  options: SearchOptions,
): Promise<SearchHit[]> {
  await clone.catchUp();
  // Taken before reading, so that a change meanwhile leaves the cache out of date, and never wrong.
  const stamp = recallStamp(clone.repository);
  const [hides, context] = await Promise.all([
    clone.hidden(),
    MemoryContext.open(clone.repository),
  ]);
  const learnings = {
    stamp: hides ? `${stamp} for an agent` : stamp,
    read: async () => withoutHidden(await searchable(context), hides),
  };
  try {
    return await searchWith(clone, words, options, { learnings, config: context.config, hides });
  } finally {
    context.close();
  }
}

/** Scores come from each project's own cache, so their order across projects is rough. */
export async function searchProjects(
  projects: readonly Clone[],
  words: string,
  options: SearchOptions = {},
): Promise<ProjectHit[]> {
  const hits: ProjectHit[] = [];
  for (const clone of projects) {
    const own = await search(clone, words, options);
    hits.push(...own.map((hit) => ({ ...hit, project: clone.project })));
  }
  // Every project finds the global learnings, and two clones the same sessions.
  return hits
    .sort((a, b) => b.score - a.score)
    .filter(({ id }, position) => hits.findIndex((each) => each.id === id) === position)
    .slice(0, options.limit ?? DEFAULT_LIMIT);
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
  return withPinned([...byId.values()], await context.pinned()).filter(
    ({ text, status }) => text !== '' && status !== 'rejected' && status !== 'retired',
  );
}
