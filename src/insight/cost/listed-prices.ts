import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import type * as GenaiPrices from '@pydantic/genai-prices';
import type { Repository } from '../../git/repository.js';
import { CacheFile } from '../../store/cache-file.js';
import type { Listing } from './prices.js';

const BEDROCK_ID = /^([a-z-]+\.)?anthropic\./;

/**
 * Finds a model's prices in the data that the package bundles. Loading that takes a third of a whole
 * report's time, so its answers are kept for as long as the installed file stays the same.
 */
export function listedPrices(repository: Repository): (model: string) => Listing {
  const path = require.resolve('@pydantic/genai-prices');
  const { ino, size, ctimeMs } = statSync(path);
  const file = new CacheFile<[string, Listing][]>(repository, 'prices', {
    source: `${ino} ${size} ${ctimeMs}`,
  });
  const known = new Map(file.read());
  return (model) => {
    let listing = known.get(model);
    if (!listing) {
      listing = lookUp(createRequire(path)(path) as typeof GenaiPrices, model);
      file.write([...known.set(model, listing)]);
    }
    return listing;
  };
}

/** Gateways write `<provider>/<model>`. */
function lookUp({ calcPrice }: typeof GenaiPrices, model: string): Listing {
  const providerId = BEDROCK_ID.test(model) ? 'aws' : undefined;
  const prices = calcPrice({}, model.slice(model.lastIndexOf('/') + 1), { providerId })?.model
    .prices;
  if (!prices) return [];
  return Array.isArray(prices) ? prices : [{ prices }];
}
