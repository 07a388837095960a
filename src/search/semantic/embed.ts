import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { asArray, asObject } from '../../base/json.js';
import type { Embeddings } from '../../config/embeddings.js';

/** One vector a text, from an OpenAI-compatible endpoint. It uses no proxy and follows no redirect. */
export async function embed(
  { url, model }: Embeddings,
  input: readonly string[],
  signal: AbortSignal,
): Promise<Int8Array[]> {
  const answer = await new Promise((resolve, reject) => {
    const headers = { 'content-type': 'application/json' };
    request(url, { method: 'POST', headers, signal, agent: false }, (response) => {
      if (response.statusCode === 200) return void json(response).then(resolve, reject);
      response.destroy();
      reject(new Error(`it answered with status ${response.statusCode ?? 0}`));
    })
      .on('error', reject)
      .end(JSON.stringify({ model, input }));
  });
  const vectors = asArray(asObject(answer).data)
    .map(asObject)
    .sort((a, b) => Number(a.index) - Number(b.index))
    .map(({ embedding }) => asArray(embedding));
  if (vectors.length === input.length && vectors.every(isVector)) return vectors.map(inBytes);
  throw new Error('its answer does not hold an embedding for each text');
}

export function cosine(a: Int8Array, b: Int8Array): number {
  let [product, squaresOfA, squaresOfB] = [0, 0, 0];
  for (let position = 0; position < a.length; position++) {
    const x = a[position] ?? 0;
    const y = b[position] ?? 0;
    product += x * y;
    squaresOfA += x * x;
    squaresOfB += y * y;
  }
  return product / Math.sqrt(squaresOfA * squaresOfB) || 0;
}

function isVector(values: readonly unknown[]): values is number[] {
  return values.length > 0 && values.every(Number.isFinite);
}

/** Only the direction matters, and a byte a dimension keeps the cache quick to read. */
function inBytes(vector: readonly number[]): Int8Array {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return Int8Array.from(vector, (value) => Math.round((127 * value) / largest));
}
