import { choice } from '../../base/choice.js';
import { parseSince } from '../../base/since.js';
import { loadConfig } from '../../config/config.js';
import type { Clone } from '../../reading/clone.js';
import type { SessionFilter } from '../../reading/filters.js';
import { queryProjects, type ProjectSession } from '../../reading/projects.js';
import { listedPrices } from './listed-prices.js';
import { monthlyPrice } from './plan.js';
import { PriceList } from './prices.js';
import { repliesOfSessions } from './reply-cache.js';
import { COST_GROUPINGS, costOf, type Cost, type SessionReplies } from './report.js';

export type { Cost };

/** `since` and `until` go by the time of each reply, so a long session counts in part. */
export interface CostOptions extends SessionFilter {
  /** model, day, project, author, agent, branch or session. By default, model. */
  by?: string;
  /** A subscription to compare with: its dollars a month for one person, or pro, max5 or max20. */
  plan?: string | number;
}

/** The tokens that sessions used, and what they cost at API prices. */
export async function cost(projects: readonly Clone[], options: CostOptions = {}): Promise<Cost> {
  const { by: grouping = 'model', plan, since: start, ...filter } = options;
  const by = choice('grouping', grouping, COST_GROUPINGS);
  const monthlyUsd = plan === undefined ? undefined : monthlyPrice(plan);
  const since = typeof start === 'string' ? parseSince(start) : start;
  const earliestEnd = since?.toISOString() ?? '';
  const found = (await queryProjects(projects, filter)).filter(
    ({ record }) => record.end >= earliestEnd,
  );
  const sessions = await repliesOfProjects(projects, found);
  return costOf(sessions, { by, since, until: filter.until, monthlyUsd });
}

/** With each project's prices, for as many calls of `costOf` as are needed. */
export async function repliesOfProjects(
  projects: readonly Clone[],
  found: readonly ProjectSession[],
): Promise<SessionReplies[]> {
  const sessions: SessionReplies[] = [];
  for (const clone of projects) {
    const records = found.filter((each) => each.clone === clone).map(({ record }) => record);
    if (records.length === 0) continue;
    const { project } = clone;
    const prices = await pricesOf(clone);
    for (const { record, replies } of await repliesOfSessions(clone, records))
      sessions.push({ entry: { ...record, project }, replies, prices });
  }
  return sessions;
}

export async function pricesOf(clone: Clone): Promise<PriceList> {
  const { repository } = clone;
  const config = await loadConfig(repository.workTree, await repository.config());
  clone.warn(...config.warnings);
  return new PriceList(listedPrices(repository), config.prices);
}
