import * as genai from '@pydantic/genai-prices';
import { expect, test } from 'vitest';
import { PriceCatalog } from '../../src/insight/cost/price-catalog.js';
import { providersIn } from '../../src/insight/cost/price-data.js';
import { PriceList } from '../../src/insight/cost/prices.js';

const bundled = new PriceCatalog(genai, { providers: [], isNewer: false });

function priceOf(model, overrides = {}, catalog = bundled) {
  const tokens = { input: 100_000, output: 0, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0 };
  const prices = new PriceList((name) => catalog.listingOf(name), overrides);
  const { usd, estimate } = prices.price({ model, time: Date.parse('2026-11-01'), ...tokens });
  return { usd, estimate };
}

test.each([
  ['anthropic/claude-4.5-sonnet-20250929', 'claude-sonnet-4-5'],
  ['claude-sonnet-4-5@20250929', 'claude-sonnet-4-5'],
  ['anthropic--claude-4.5-sonnet', 'claude-sonnet-4-5'],
  ['openrouter,anthropic/claude-sonnet-4.5:thinking', 'claude-sonnet-4-5'],
  ['gemini-claude-sonnet-4-5-thinking', 'claude-sonnet-4-5'],
  ['Claude Sonnet 4.5', 'claude-sonnet-4-5'],
  ['claude-opus-5-5[1m]', 'claude-opus-5-5'],
  ['gpt-5.2-codex-xhigh', 'gpt-5.2'],
  ['azure/gpt-5.1(high)', 'gpt-5.1'],
  ['z-ai/glm-4.6', 'glm-4.6'],
  ['GLM-4.6:cloud', 'glm-4.6'],
  ['accounts/fireworks/models/glm-4p6', 'glm-4.6'],
])('%s is %s', (spelling, model) => {
  expect(priceOf(model).usd).toBeGreaterThan(0);
  expect(priceOf(spelling)).toEqual(priceOf(model));
});

test.each([
  ['claude-opus-4-99', 'claude-opus-4-8'],
  ['us.anthropic.claude-sonnet-4-99-20270101-v1:0', 'claude-sonnet-4-6'],
  ['gpt-5.99-mini', 'gpt-5.4-mini'],
  ['gpt-5.3-codex-unheard', 'gpt-5.3-codex'],
])('%s is estimated from %s', (model, like) => {
  expect(priceOf(model)).toEqual({ usd: undefined, estimate: { usd: priceOf(like).usd, like } });
});

test.each(['claude-opus-5-6', 'gpt-6.3-astra'])(
  "%s, an agent's default, is not left out",
  (model) => {
    const { usd, estimate } = priceOf(model);
    expect(usd ?? estimate?.usd).toBeGreaterThan(0);
  },
);

test.each(['house-model', 'house-model-2', 'unknown', 'ollama/qwen3-coder', 'qwen3-coder:30b'])(
  '%s has neither a price nor an estimate',
  (model) => expect(priceOf(model)).toEqual({ usd: undefined, estimate: undefined }),
);

test('fast mode has its own price, or an estimate, and never the standard one', () => {
  expect(priceOf('claude-opus-4-6-20260205-fast').usd).toBe(3);
  expect(priceOf('gpt-5.5-fast').usd).toBe(1.25);
  expect(priceOf('grok-4-fast').usd).toBe(0.02);
  expect(priceOf('claude-opus-4-99-fast').estimate).toEqual({
    usd: 1,
    like: 'claude-opus-4-8-fast',
  });
  expect(priceOf('claude-sonnet-4-5-fast').usd).toBeUndefined();
});

test("the user's price replaces an estimate, under any spelling", () => {
  const own = { 'claude-opus-4-99': { input: 7, output: 1 } };
  expect(priceOf('anthropic/claude-opus-4.99', own)).toEqual({ usd: 0.7, estimate: undefined });
  expect(priceOf('claude-opus-4-99-fast', own).usd).toBeUndefined();
});

test('downloaded prices win until the package is newer, and fill its gaps even then', () => {
  const listed = (id) => ({ id, match: { equals: id }, prices: { input_mtok: 9, output_mtok: 9 } });
  const models = [
    listed('gpt-5'),
    listed('gpt-99'),
    { ...listed('gpt-98'), match: { regex: '(' } },
  ];
  const providers = providersIn(JSON.stringify([{ id: 'openai', models }]));
  const usd = (isNewer) => {
    const catalog = new PriceCatalog(genai, { providers, isNewer });
    return ['gpt-5', 'gpt-99', 'gpt-98'].map((model) => priceOf(model, {}, catalog).usd);
  };
  expect(usd(true)).toEqual([0.9, 0.9, undefined]);
  expect(usd(false)).toEqual([0.125, 0.9, undefined]);
});

test("all of the package's own data is understood", async () => {
  const providers = await genai.waitForUpdate();
  const count = (list) => list.flatMap(({ models }) => models).length;
  expect(count(providersIn(JSON.stringify(providers)))).toBe(count(providers));
});
