import type { Digest } from '../insight/digest.js';
import { itemSlug } from '../model/memory/item-id.js';
import { sessionSlug } from '../model/session-key.js';
import type { Backstory } from './backstory.js';
import { cost, type Cost } from './cost.js';
import { drift, type Drift } from './drift.js';
import type { SessionFilter } from './filters.js';
import { DEFAULT_PERIOD, digest, entriesOf } from './insight.js';

export interface Weekly {
  digest: Digest;
  cost: Cost;
  drift: Drift;
}

export async function weekly(
  projects: readonly Backstory[],
  filter: SessionFilter = {},
): Promise<Weekly> {
  const { since = DEFAULT_PERIOD, ...timeless } = filter;
  return {
    digest: await digest(projects, { ...timeless, since, compare: true }),
    cost: await cost(projects, { ...timeless, since }),
    // A week is too short to judge a learning by.
    drift: await drift(projects, timeless),
  };
}

/** The slugs of all that a report may quote. */
export async function sourcesOf(projects: readonly Backstory[], { digest, drift }: Weekly) {
  const records = await entriesOf(projects, { since: new Date(digest.from) });
  return [...records.map(sessionSlug), ...drift.learnings.map(({ id }) => itemSlug(id))];
}
