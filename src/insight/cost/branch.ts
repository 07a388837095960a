import type { SessionEvent } from '../../events/schema.js';
import type { PriceList } from './prices.js';
import { repliesIn } from './replies.js';
import { estimatesIn, spendOf, unpricedIn, usdOf, type Estimates, type Spend } from './spend.js';

export interface ReviewCost extends Spend, Estimates {
  /** Leaves out the models in `unpriced`. */
  totalUsd: number;
  unpriced: string[];
}

/** Null when the sessions recorded no tokens. */
export function costOfBranch(
  timeline: readonly SessionEvent[],
  prices: PriceList,
): ReviewCost | null {
  const priced = repliesIn(timeline).map((reply) => prices.price(reply));
  if (priced.length === 0) return null;
  return {
    totalUsd: usdOf(priced) ?? 0,
    ...spendOf(priced),
    unpriced: unpricedIn(priced),
    ...estimatesIn(priced),
  };
}
