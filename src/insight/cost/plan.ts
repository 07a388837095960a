import { UsageError } from '../../base/errors.js';
import { rounded } from '../counting.js';

export interface PlanComparison {
  /** For one person. */
  monthlyUsd: number;
  people: number;
  days: number;
  /** What the subscription costs those people for those days. */
  usd: number;
  /** Negative when paying by the token is cheaper. */
  savedUsd: number;
  /** The same with the estimate for unpriced models, where there is one. */
  estimatedSavedUsd?: number;
}

/** Claude's subscriptions, in dollars a month. */
const PLANS = new Map([
  ['pro', 20],
  ['max5', 100],
  ['max20', 200],
]);
const DAYS_A_MONTH = 30;

export function monthlyPrice(plan: string | number): number {
  const typed = String(plan).trim().toLowerCase();
  const named = PLANS.get(typed.replace(/[-_ ]|x$/g, ''));
  const amount = /^\$?(\d+(?:\.\d+)?)$/.exec(typed)?.[1];
  const price = named ?? Number(amount);
  if (price > 0) return price;
  throw new UsageError(
    `There is no plan "${plan}".`,
    `Give its price in dollars a month, such as 200, or one of: ${[...PLANS.keys()].join(', ')}.`,
  );
}

export function comparePlan(
  monthlyUsd: number,
  {
    totalUsd,
    estimatedUsd,
    people,
    days,
  }: Record<'totalUsd' | 'estimatedUsd' | 'people' | 'days', number>,
): PlanComparison {
  const usd = rounded((monthlyUsd * people * days) / DAYS_A_MONTH, 2);
  return {
    monthlyUsd,
    people,
    days,
    usd,
    savedUsd: rounded(totalUsd - usd, 2),
    ...(estimatedUsd > 0 && { estimatedSavedUsd: rounded(totalUsd + estimatedUsd - usd, 2) }),
  };
}
