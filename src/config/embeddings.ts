import { join } from 'node:path';
import { backstoryHome } from './environment.js';
import type { Settings } from './schema.js';

/** A local, OpenAI-compatible endpoint. */
export interface Embeddings {
  url: string;
  model: string;
  /** The least cosine at which two texts count as related. */
  similarity: number;
}

const DEFAULT_SIMILARITY = 0.6;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Takes the user's own settings, the deciding ones first. A mistake leaves it off, and stops nothing. */
export function embeddingsFrom(own: readonly Settings['embeddings'][]): {
  embeddings?: Embeddings;
  problem?: string;
} {
  const setting = (name: 'url' | 'model' | 'similarity') =>
    own.map((each) => each?.[name]?.trim()).find((value) => value !== undefined);
  const [given, model] = [setting('url'), setting('model')];
  if (!given) return {};
  const off = (reason: string) => ({ problem: `Semantic ranking is off: embeddings.${reason}.` });

  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (url?.protocol !== 'http:' || !LOOPBACK.test(url.hostname)) {
    return off('url must start with http://localhost, http://127.0.0.1 or http://[::1]');
  }
  if (!model) return off('model is not set');
  const similarity = Number(setting('similarity') ?? DEFAULT_SIMILARITY);
  if (!(similarity > 0 && similarity <= 1)) return off('similarity must be above 0, and at most 1');

  // A name could be made to resolve to another machine.
  if (url.hostname === 'localhost') url.hostname = '127.0.0.1';
  const base = url.pathname.replace(/\/+$/, '') || '/v1';
  url.pathname = base.endsWith('/embeddings') ? base : `${base}/embeddings`;
  return { embeddings: { url: url.href, model, similarity } };
}

/** The model that `embeddings install` has compiled. That it is there is the only switch. */
export function installedModelPath(): string {
  return join(backstoryHome(), 'embeddings', 'model');
}

export function modelHub(): string {
  return (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
}
