import { REMOTE_DATA_JSON_URL } from '@pydantic/genai-prices';
import { readFile } from 'node:fs/promises';
import { BackstoryError } from '../../base/errors.js';
import { httpFetch, whyFetchFailed } from '../../base/http.js';
import { writePrivateFile } from '../../base/private-files.js';
import { downloadedPricesFile, PRICES_VARIABLE, pricesSource } from '../../config/environment.js';
import { providersIn } from './price-data.js';

const DEADLINE_MS = 30_000;
const NEXT_STEP = `The prices in use are unchanged. ${PRICES_VARIABLE} can name a mirror or a file.`;

/** Saves today's prices for every repository of this user, and says for how many models. */
export async function updatePrices(): Promise<number> {
  const source = pricesSource() ?? REMOTE_DATA_JSON_URL;
  // A mirror's address may hold a token.
  const name = isAddress(source) ? new URL(source).host : source;
  const text = await read(source).catch((error: unknown) => {
    const cause = whyFetchFailed(error).replaceAll(source, name);
    throw new BackstoryError(`Prices could not be read from ${name}: ${cause}.`, NEXT_STEP);
  });
  const providers = providersIn(text);
  if (providers.length === 0) {
    throw new BackstoryError(
      `What ${name} holds is no price list in the format of genai-prices.`,
      NEXT_STEP,
    );
  }
  writePrivateFile(downloadedPricesFile(), JSON.stringify(providers));
  return providers.flatMap(({ models }) => models).length;
}

function isAddress(source: string): boolean {
  return /^https?:\/\//i.test(source) && URL.canParse(source);
}

async function read(source: string): Promise<string> {
  if (!isAddress(source)) return readFile(source, 'utf8');
  const response = await httpFetch(source, { signal: AbortSignal.timeout(DEADLINE_MS) });
  const text = await response.text();
  if (!response.ok) throw new Error(`it answered with status ${response.status}`);
  return text;
}
