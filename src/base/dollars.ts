export function dollars(usd: number): string {
  if (usd > 0 && usd < 0.005) return '<$0.01';
  return `$${usd.toFixed(2).replace(/\B(?=(\d{3})+\.)/g, ',')}`;
}

/** Dollars at known prices, and beside them those that are estimated. */
export interface Amount {
  usd: number | null;
  estimatedUsd?: number | undefined;
}

/** Null when there is neither a price nor an estimate. */
export function withEstimate({ usd, estimatedUsd }: Amount): number | null {
  return estimatedUsd ? (usd ?? 0) + estimatedUsd : usd;
}

/** `~` marks a sum that holds an estimate. */
export function markedDollars(amount: Amount): string | undefined {
  const sum = withEstimate(amount);
  return sum === null ? undefined : `${amount.estimatedUsd ? '~' : ''}${dollars(sum)}`;
}

/** Such as "~$3.10 at API prices ($1.20 of it estimated)". */
export function atApiPrices({
  totalUsd,
  estimatedUsd,
}: {
  totalUsd: number;
  estimatedUsd: number;
}): string {
  if (estimatedUsd === 0) return `${dollars(totalUsd)} at API prices`;
  const share = totalUsd === 0 ? 'estimated' : `${dollars(estimatedUsd)} of it estimated`;
  return `~${dollars(totalUsd + estimatedUsd)} at API prices (${share})`;
}

/** The models with neither a price nor an estimate. */
export function leftOut(cost: {
  unpriced: readonly string[];
  estimated: readonly { model: string }[];
}): string[] {
  return cost.unpriced.filter((name) => !cost.estimated.some(({ model }) => model === name));
}
