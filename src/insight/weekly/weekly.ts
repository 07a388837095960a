import { itemSlug } from '../../analysis/drafts/item-id.js';
import { sessionSlug } from '../../events/session-key.js';
import type { Clone } from '../../reading/clone.js';
import type { SessionFilter } from '../../reading/filters.js';
import { cost, type Cost } from '../cost/cost.js';
import type { Digest } from '../digest.js';
import { drift, type Drift } from '../drift/drift.js';
import { DEFAULT_PERIOD, digest, entriesOf } from '../entries.js';

export interface Weekly {
  digest: Digest;
  cost: Cost;
  drift: Drift;
}

export async function weekly(
  projects: readonly Clone[],
  filter: SessionFilter = {},
): Promise<Weekly> {
  const { since = DEFAULT_PERIOD, ...timeless } = filter;
  return {
    digest: await digest(projects, { ...timeless, since, compare: true }),
    cost: await cost(projects, { ...timeless, since }),
    // A week is too short to judge a learning by.
    drift: await drift(projects, timeless, { withDrafts: false }),
  };
}

/** The slugs of all that a report may quote. */
export async function sourcesOf(projects: readonly Clone[], { digest, drift }: Weekly) {
  const records = await entriesOf(projects, { since: new Date(digest.from) });
  return [...records.map(sessionSlug), ...drift.learnings.map(({ id }) => itemSlug(id))];
}
