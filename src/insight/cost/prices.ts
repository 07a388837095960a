import type { ConditionalPrice, ModelPrice } from '@pydantic/genai-prices';
import type { Settings } from '../../config/schema.js';
import type { Reply } from './replies.js';

export type PriceOverrides = NonNullable<Settings['prices']>;

/** Dollars for a million tokens, perhaps by the size of the prompt. */
type Rate = NonNullable<ModelPrice[string]>;
type Rates = Record<'input' | 'output' | 'cacheRead' | 'cacheWrite' | 'cacheWrite1h', Rate>;

/** A model's prices, of which the last that applies counts. Empty for an unknown model. */
export type Listing = ConditionalPrice[];

interface Tariff {
  appliesAt: (time: number) => boolean;
  rates: Rates | undefined;
}

const DAY_MS = 24 * 60 * 60_000;

/** Does its own sums, since those of the package take seconds over a year of replies. */
export class PriceList {
  private readonly tariffs = new Map<string, Tariff[]>();

  /** The names in `overrides` are in lower case. */
  constructor(
    private readonly listingOf: (model: string) => Listing,
    private readonly overrides: PriceOverrides = {},
  ) {}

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

  private ratesAt(model: string, time: number): Rates | undefined {
    const tariffs = this.tariffs.get(model) ?? this.learn(model);
    return (tariffs.findLast(({ appliesAt }) => appliesAt(time)) ?? tariffs[0])?.rates;
  }

  private learn(model: string): Tariff[] {
    const name = model.toLowerCase();
    const overrides = new Map(Object.entries(this.overrides));
    const own = overrides.get(name) ?? overrides.get(name.replace(/[-@]\d{8}$/, ''));
    const listing = this.listingOf(model);
    const conditions: Listing = listing.length > 0 ? listing : [{ prices: {} }];
    const tariffs = conditions.map(({ constraint, prices }) => ({
      appliesAt: testOf(constraint),
      rates: ratesOf(prices, own),
    }));
    this.tariffs.set(model, tariffs);
    return tariffs;
  }
}

function testOf(constraint: ConditionalPrice['constraint']): Tariff['appliesAt'] {
  if (!constraint) return () => true;
  if (constraint.type === 'start_date') {
    const start = Date.parse(constraint.start_date);
    return (time) => time >= start;
  }
  // Hours of the day, which may pass midnight.
  const start = Date.parse(`1970-01-01T${constraint.start_time}`);
  const sinceStart = (time: number) => (time - start + 2 * DAY_MS) % DAY_MS;
  const length = sinceStart(Date.parse(`1970-01-01T${constraint.end_time}`));
  return (time) => sinceStart(time) < length;
}

/** Tokens without a rate of their own cost what the wider kind does. */
function ratesOf(listed: ModelPrice, own?: PriceOverrides[string]): Rates | undefined {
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
