import type * as GenaiPrices from '@pydantic/genai-prices';
import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { changeMark, readIfPresent } from '../../base/private-files.js';
import { downloadedPricesFile } from '../../config/environment.js';
import type { Repository } from '../../git/repository.js';
import { CacheFile } from '../../store/cache-file.js';
import { PriceCatalog } from './price-catalog.js';
import { providersIn } from './price-data.js';
import type { Listing } from './prices.js';

/**
 * Finds a model's prices in the data that the package bundles, and in what was downloaded. Loading
 * those takes a third of a whole report's time, so the answers are kept while both stay the same.
 */
export function listedPrices(repository: Repository): (model: string) => Listing {
  const path = require.resolve('@pydantic/genai-prices');
  const file = new CacheFile<[string, Listing][]>(repository, 'prices', {
    source: [path, downloadedPricesFile()].map(changeMark).join(' '),
  });
  const known = new Map(file.read());
  let catalog: PriceCatalog | undefined;
  return (model) => {
    let listing = known.get(model);
    if (!listing) {
      listing = (catalog ??= openCatalog(path)).listingOf(model);
      file.write([...known.set(model, listing)]);
    }
    return listing;
  };
}

function openCatalog(packagePath: string): PriceCatalog {
  const downloadedAt = statSync(downloadedPricesFile(), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return new PriceCatalog(createRequire(packagePath)(packagePath) as typeof GenaiPrices, {
    providers: providersIn(readIfPresent(downloadedPricesFile()) ?? '[]'),
    isNewer: downloadedAt > statSync(packagePath).ctimeMs,
  });
}
