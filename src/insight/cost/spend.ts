import { compareText } from '../../base/text.js';
import { rounded } from '../counting.js';
import type { Reply } from './replies.js';

export interface Tokens {
  /** Excludes cached tokens. */
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** Null when none of these tokens has a price. */
  usd: number | null;
  /** For the tokens without a price, going by their models' relatives. It is no part of `usd`. */
  estimatedUsd?: number;
}

export interface Spend {
  main: Tokens;
  subagents: Tokens;
}

export interface PricedReply {
  reply: Reply;
  usd: number | undefined;
  /** Only for a model without a price. */
  estimate: { usd: number; like: string } | undefined;
}

export interface Estimates {
  /** For the unpriced models in `estimated`. It is no part of `totalUsd`. */
  estimatedUsd: number;
  /** Each with the relative whose prices stand in for its own. */
  estimated: { model: string; like: string }[];
}

export const USD_DIGITS = 8;

export function spendOf(priced: readonly PricedReply[]): Spend {
  return {
    main: tokensOf(priced.filter(({ reply }) => !reply.isSubagent)),
    subagents: tokensOf(priced.filter(({ reply }) => reply.isSubagent)),
  };
}

/** Null when none of them has a price. */
export function usdOf(priced: readonly PricedReply[]): number | null {
  if (priced.length > 0 && priced.every(({ usd }) => usd === undefined)) return null;
  return rounded(
    priced.reduce((sum, { usd = 0 }) => sum + usd, 0),
    USD_DIGITS,
  );
}

export function estimatedUsdOf(priced: readonly PricedReply[]): number {
  return rounded(
    priced.reduce((sum, { estimate }) => sum + (estimate?.usd ?? 0), 0),
    USD_DIGITS,
  );
}

/** To spread into a result, which has the field only where something is estimated. */
export function estimateField(priced: readonly PricedReply[]): { estimatedUsd?: number } {
  return priced.some(({ estimate }) => estimate) ? { estimatedUsd: estimatedUsdOf(priced) } : {};
}

export function estimatesIn(priced: readonly PricedReply[]): Estimates {
  const relatives = new Map<string, string>();
  for (const { reply, estimate } of priced) if (estimate) relatives.set(reply.model, estimate.like);
  const estimated = [...relatives].map(([model, like]) => ({ model, like }));
  estimated.sort((a, b) => compareText(a.model, b.model));
  return { estimatedUsd: estimatedUsdOf(priced), estimated };
}

export function unpricedIn(priced: readonly PricedReply[]): string[] {
  const models = priced.filter(({ usd }) => usd === undefined).map(({ reply }) => reply.model);
  return [...new Set(models)].sort();
}

function tokensOf(priced: readonly PricedReply[]): Tokens {
  const tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, usd: usdOf(priced) };
  for (const { reply } of priced) {
    tokens.input += reply.input;
    tokens.output += reply.output;
    tokens.cacheRead += reply.cacheRead;
    tokens.cacheWrite += reply.cacheWrite;
  }
  return { ...tokens, ...estimateField(priced) };
}
