import type { ConditionalPrice, ModelPrice } from '@pydantic/genai-prices';
import type { Settings } from '../../config/schema.js';
import { FAST_SUFFIX, plainName } from './model-names.js';
import type { Reply } from './replies.js';
import type { PricedReply } from './spend.js';

export type PriceOverrides = NonNullable<Settings['prices']>;

/** Dollars for a million tokens, perhaps by the size of the prompt. */
type Rate = number | { base: number; tiers: { start: number; price: number }[] };
type ListedRates = Record<string, Rate | undefined>;
type Rates = Record<'input' | 'output' | 'cacheRead' | 'cacheWrite' | 'cacheWrite1h', Rate>;

export interface Listing {
  /** A model's prices, of which the last that applies counts. Empty for an unknown model. */
  conditions: ConditionalPrice[];
  /** Multiplies them, for fast mode. */
  factor?: number | undefined;
  /** The relative that they are taken from, which makes them an estimate. */
  like?: string | undefined;
}

interface Tariff {
  appliesAt: (time: number) => boolean;
  rates: Rates | undefined;
  like: string | undefined;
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

  price(reply: Reply): PricedReply {
    const { rates, like } = this.tariffAt(reply.model, reply.time) ?? {};
    if (!rates) return { reply, usd: undefined, estimate: undefined };
    const prompt = reply.input + reply.cacheRead + reply.cacheWrite;
    const millionths =
      reply.input * tierOf(rates.input, prompt) +
      reply.output * tierOf(rates.output, prompt) +
      reply.cacheRead * tierOf(rates.cacheRead, prompt) +
      (reply.cacheWrite - reply.cacheWrite1h) * tierOf(rates.cacheWrite, prompt) +
      reply.cacheWrite1h * tierOf(rates.cacheWrite1h, prompt);
    const usd = millionths / 1e6;
    return like === undefined
      ? { reply, usd, estimate: undefined }
      : { reply, usd: undefined, estimate: { usd, like } };
  }

  private tariffAt(model: string, time: number): Tariff | undefined {
    const tariffs = this.tariffs.get(model) ?? this.learn(model);
    return tariffs.findLast(({ appliesAt }) => appliesAt(time)) ?? tariffs[0];
  }

  private learn(model: string): Tariff[] {
    const listing = this.listingOf(model);
    const isListed = listing.conditions.length > 0 && listing.like === undefined;
    const own = this.overrideOf(model, isListed);
    // A relative's cache rates must not mix with the user's own.
    const applies = own ? isListed : listing.conditions.length > 0;
    const conditions: ConditionalPrice[] = applies ? listing.conditions : [{ prices: {} }];
    const tariffs = conditions.map(({ constraint, prices }) => ({
      appliesAt: testOf(constraint),
      rates: ratesOf(scaled(prices, listing.factor), own),
      like: own ? undefined : listing.like,
    }));
    this.tariffs.set(model, tariffs);
    return tariffs;
  }

  /** A gateway's listed price is its own, and is replaced only under its own name. */
  private overrideOf(model: string, isListed: boolean): PriceOverrides[string] | undefined {
    const name = model.toLowerCase();
    const [standard, mode] = name.endsWith(FAST_SUFFIX)
      ? [name.slice(0, -FAST_SUFFIX.length), FAST_SUFFIX]
      : [name, ''];
    const spellings = [
      standard,
      standard.replace(/[-@]\d{8}$/, ''),
      ...(isListed ? [] : [plainName(standard)]),
    ];
    const overrides = new Map(Object.entries(this.overrides));
    return spellings.map((spelling) => overrides.get(spelling + mode)).find(Boolean);
  }
}

function scaled(prices: ModelPrice, factor = 1): ListedRates {
  const times = (rate: Rate): Rate =>
    typeof rate === 'number'
      ? rate * factor
      : {
          base: rate.base * factor,
          tiers: rate.tiers.map(({ start, price }) => ({ start, price: price * factor })),
        };
  return Object.fromEntries(
    Object.entries(prices).map(([key, rate]) => [key, rate && times(rate)]),
  );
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
function ratesOf(listed: ListedRates, own?: PriceOverrides[string]): Rates | undefined {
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
