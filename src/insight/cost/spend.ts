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
}

export interface Spend {
  main: Tokens;
  subagents: Tokens;
}

export interface PricedReply {
  reply: Reply;
  usd: number | undefined;
}

const USD_DIGITS = 8;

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
  return tokens;
}
