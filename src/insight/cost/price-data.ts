/** The part of genai-prices' published data that is used here. */
import type { MatchLogic, Provider } from '@pydantic/genai-prices';
import * as z from 'zod/mini';
import { asArray, asObject, asString, parseJson } from '../../base/json.js';

const dollars = z.number().check(z.nonnegative());
const tiers = z.array(z.object({ start: z.int().check(z.nonnegative()), price: dollars }));
const rate = z.optional(z.union([dollars, z.object({ base: dollars, tiers })]));
const rates = z.object({
  input_mtok: rate,
  output_mtok: rate,
  cache_read_mtok: rate,
  cache_write_mtok: rate,
  cache_write_1h_mtok: rate,
});
const time = z.string().check(z.regex(/^(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:Z|[+-]\d\d:\d\d)$/));
/** The published data leaves out the type. */
const constraint = z.union([
  z.object({ type: z._default(z.literal('start_date'), 'start_date'), start_date: z.iso.date() }),
  z.object({
    type: z._default(z.literal('time_of_date'), 'time_of_date'),
    start_time: time,
    end_time: time,
  }),
]);
const match: z.ZodMiniType<MatchLogic> = z.lazy(() =>
  z.union([
    z.object({ or: z.array(match) }),
    z.object({ and: z.array(match) }),
    z.object({ equals: z.string() }),
    z.object({ contains: z.string() }),
    z.object({ starts_with: z.string() }),
    z.object({ ends_with: z.string() }),
    z.object({ regex: z.string().check(z.refine(isRegex)) }),
  ]),
);
const when = z.record(z.string(), z.string()).check(z.refine((it) => Object.keys(it).length > 0));
const model = z.object({
  id: z.string(),
  match,
  prices: z.union([
    z.array(z.object({ constraint: z.optional(constraint), prices: rates })).check(z.minLength(1)),
    rates,
  ]),
  price_variants: z.optional(z.array(z.object({ when, prices: rates }))),
});

function isRegex(source: string): boolean {
  try {
    return new RegExp(source) instanceof RegExp;
  } catch {
    return false;
  }
}

/** A model in a form that is not understood is passed over, so that it spoils no other. */
export function providersIn(text: string): Provider[] {
  return asArray(parseJson(text.replace(/^\uFEFF/, ''))).flatMap((entry) => {
    const id = asString(asObject(entry).id);
    const models = asArray(asObject(entry).models).flatMap(
      (each) => model.safeParse(each).data ?? [],
    );
    return id !== undefined && models.length > 0 ? [{ id, name: id, api_pattern: '', models }] : [];
  });
}
