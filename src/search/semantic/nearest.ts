import { messageOf } from '../../base/errors.js';
import { inGroupsOf } from '../../base/groups.js';
import { shortHash } from '../../base/hash.js';
import { shorten } from '../../base/text.js';
import type { Embeddings } from '../../config/embeddings.js';
import { cosine, embed } from './embed.js';
import { KEY_LENGTH, readVectors, writeVectors } from './vector-file.js';

export interface NearestRequest {
  embeddings: Embeddings;
  /** Keeps the embeddings of `texts`, and of nothing else. */
  path: string;
  words: string;
  texts: readonly (readonly [id: number, text: string])[];
  deadlineMs: number;
}

export interface Nearest {
  /** Those that are similar enough, nearest first. */
  ids: number[];
  /** Why some or all of the texts were not compared. */
  problem?: string;
}

/** Few, so that even a short deadline sees some of them done and kept. */
const TEXTS_AT_ONCE = 8;
const TEXT_LENGTH = 1000;
const FUSION_DAMPING = 60;

/** Ranks texts by meaning. It does not fail: ranking by words must go on without it. */
export async function nearest(request: NearestRequest): Promise<Nearest> {
  const { embeddings, path, words, texts, deadlineMs } = request;
  const signal = AbortSignal.timeout(deadlineMs);
  let problem: string | undefined;
  const tryToEmbed = (input: readonly string[]) => {
    const clipped = input.map((text) => shorten(text, TEXT_LENGTH));
    return embed(embeddings, clipped, signal).catch((error: unknown) => {
      problem = signal.aborted ? `it was not done after ${deadlineMs} ms` : messageOf(error);
      return [];
    });
  };
  const items = texts
    .filter(([, text]) => text !== '')
    .map(([id, text]) => ({ id, text, key: shortHash(text, KEY_LENGTH) }));
  const [target] = items.length > 0 && words.trim() !== '' ? await tryToEmbed([words]) : [];
  if (!target) return { ids: [], problem };

  const file = { path, model: embeddings.model, dimensions: target.length };
  const stored = readVectors(file);
  const wanted = new Set(items.map(({ key }) => key));
  const vectors = new Map([...stored].filter(([key]) => wanted.has(key)));
  const kept = vectors.size;
  const missing = items.filter(({ key }) => !vectors.has(key));
  for (const group of inGroupsOf(TEXTS_AT_ONCE, missing)) {
    const made = await tryToEmbed(group.map(({ text }) => text));
    if (made.length === 0) break;
    for (const [position, { key }] of group.entries()) {
      const vector = made[position];
      if (vector?.length === target.length) vectors.set(key, vector);
    }
  }
  if (kept < stored.size || kept < vectors.size) writeVectors(file, vectors);

  const similar = items.flatMap(({ id, key }) => {
    const vector = vectors.get(key);
    const similarity = vector ? cosine(target, vector) : -1;
    return similarity >= embeddings.similarity ? { id, similarity } : [];
  });
  return { ids: similar.sort((a, b) => b.similarity - a.similarity).map(({ id }) => id), problem };
}

/** Reciprocal rank fusion, best first. What leads every ranking scores 1. */
export function fuse(...rankings: (readonly number[])[]): { id: number; score: number }[] {
  const scores = new Map<number, number>();
  for (const ranking of rankings) {
    for (const [position, id] of ranking.entries()) {
      const share = FUSION_DAMPING / (FUSION_DAMPING + position) / rankings.length;
      scores.set(id, (scores.get(id) ?? 0) + share);
    }
  }
  return [...scores].map(([id, score]) => ({ id, score })).sort((a, b) => b.score - a.score);
}
