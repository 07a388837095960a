import { calcPrice, type ModelPrice, type PriceCalculation } from '@pydantic/genai-prices';
import type { Settings } from '../../config/schema.js';
import type { Reply } from './replies.js';

export type PriceOverrides = NonNullable<Settings['prices']>;

/** Dollars for a million tokens, perhaps by the size of the prompt. */
type Rate = NonNullable<ModelPrice[string]>;
type Rates = Record<'input' | 'output' | 'cacheRead' | 'cacheWrite' | 'cacheWrite1h', Rate>;

interface PricedModel {
  listing: PriceCalculation | null;
  override: PriceOverrides[string] | undefined;
  /** For how many milliseconds a price is sure to hold. */
  step: number;
  rates: Map<number, Rates | undefined>;
}

const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;
const BEDROCK_ID = /^([a-z-]+\.)?anthropic\./;

/**
 * Prices replies from the data that the package bundles. Only rates are asked of it, once for a
 * model and day, since its own sum takes seconds over a year of replies.
 */
export class PriceList {
  private readonly models = new Map<string, PricedModel>();
  private readonly overrides: Map<string, PriceOverrides[string]>;

  constructor(overrides: PriceOverrides = {}) {
    this.overrides = new Map(
      Object.entries(overrides).map(([model, rates]) => [model.toLowerCase(), rates]),
    );
  }

  /** Undefined for a model without a price. */
  usd(reply: Reply): number | undefined {
    const rates = this.ratesAt(reply.model, reply.time);
    if (!rates) return undefined;
    const prompt = reply.input + reply.cacheRead + reply.cacheWrite;
    const millionths =
      reply.input * tierOf(rates.input, prompt) +
      reply.output * tierOf(rates.output, prompt) +
      reply.cacheRead * tierOf(rates.cacheRead, prompt) +
      (reply.cacheWrite - reply.cacheWrite1h) * tierOf(rates.cacheWrite, prompt) +
      reply.cacheWrite1h * tierOf(rates.cacheWrite1h, prompt);
    return millionths / 1e6;
  }

  private ratesAt(name: string, time: number): Rates | undefined {
    const { listing, override, step, rates } = this.models.get(name) ?? this.learn(name);
    const period = Array.isArray(listing?.model.prices) ? Math.floor(time / step) : 0;
    if (!rates.has(period))
      rates.set(period, ratesOf(lookUp(name, new Date(time))?.model_price, override));
    return rates.get(period);
  }

  private learn(name: string): PricedModel {
    const listing = lookUp(name, new Date());
    const prices = listing?.model.prices;
    const hasOffPeak =
      Array.isArray(prices) && prices.some(({ constraint }) => constraint?.type === 'time_of_date');
    const names = [name, name.replace(/[-@]\d{8}$/, '')].map((each) => each.toLowerCase());
    const model: PricedModel = {
      listing,
      override: names.map((each) => this.overrides.get(each)).find(Boolean),
      step: hasOffPeak ? MINUTE_MS : DAY_MS,
      rates: new Map(),
    };
    this.models.set(name, model);
    return model;
  }
}

/** Gateways write `<provider>/<model>`. */
function lookUp(name: string, timestamp: Date): PriceCalculation | null {
  const providerId = BEDROCK_ID.test(name) ? 'aws' : undefined;
  return calcPrice({}, name.slice(name.lastIndexOf('/') + 1), { timestamp, providerId });
}

/** Tokens without a rate of their own cost what the wider kind does. */
function ratesOf(listed: ModelPrice = {}, own?: PriceOverrides[string]): Rates | undefined {
  const input = own?.input ?? listed.input_mtok;
  const output = own?.output ?? listed.output_mtok;
  if (input === undefined || output === undefined) return undefined;
  const cacheWrite = own?.['cache-write'] ?? listed.cache_write_mtok ?? input;
  return {
    input,
    output,
    cacheRead: own?.['cache-read'] ?? listed.cache_read_mtok ?? input,
    cacheWrite,
    cacheWrite1h: own?.['cache-write-1h'] ?? listed.cache_write_1h_mtok ?? cacheWrite,
  };
}

/** A long prompt raises the price of the whole reply, not only of the excess. */
function tierOf(rate: Rate, promptTokens: number): number {
  if (typeof rate === 'number') return rate;
  return rate.tiers.findLast(({ start }) => promptTokens > start)?.price ?? rate.base;
}
