/** Ranks by words and by the installed model together. */
import { distinct } from '../../base/groups.js';
import { termsOf } from '../../base/terms.js';
import type { OnProgress } from '../catch-up.js';
import { SOURCE_WEIGHTS, type Passage, type PassageSource } from '../passages.js';
import type { Admits, Ranked } from '../rank.js';
import { rarity, scoreEntry, type Query } from '../scoring.js';
import type { EntryVectors, SearchIndex } from '../search-index.js';
import type { LocalModel } from './local-model.js';
import { dotsWith, pack } from './packed.js';
import { addTo, direction, lengthOf } from './vectors.js';

export interface ModelRequest {
  model: LocalModel;
  words: string;
  query: Query;
  limit: number;
  admits: Admits;
  /** How many of each kind are compared as a whole. */
  newest: number;
  onProgress?: OnProgress;
}

/** These are matched letter for letter. */
const NOT_PROSE: readonly PassageSource[] = ['command', 'error', 'files'];
/** Of the entries that are nearest as a whole, so many are compared passage by passage. */
const READ_CLOSELY = 100;
/** Against the best score by words, which counts 1. */
const MEANING_WEIGHT = 3;
/** A best score below this share of the query's weight is a stray word, and counts less than 1. */
const FAIR_MATCH = 0.25;
/** What shares no word with the query needs a passage this near. */
const RELATED = 0.25;
/** The weights of a query's words: of one that is only grammar, and of one that nothing has. */
const STOP_WORD_WEIGHT = 0.5;
const UNSEEN_WORD_WEIGHT = 6;
/** Among a handful of passages no word is rare. */
const IMAGINED_PASSAGES = 500;
const TERMS_WEIGHED = 24;
const PROGRESS_EVERY = 100;

/** Best first. */
export async function withModel(
  index: SearchIndex,
  byWords: readonly Ranked[],
  request: ModelRequest,
): Promise<Ranked[]> {
  const { model, words, query } = request;
  const target = model.embed(words, (word) => weightOf(index, word));
  if (lengthOf(target) === 0) return [...byWords];

  const known = new Map(byWords.map((each) => [each.id, each]));
  const ids = distinct([...known.keys(), ...(await nearestAsAWhole(index, target, request))]);
  const bestByWords = Math.max(byWords[0]?.score ?? 0, FAIR_MATCH * wholeWeight(index, words));
  const ranked = ids.flatMap((id): Ranked | [] => {
    const vectors = index.vectors(id) ?? embedEntry(index, model, id);
    const cosines = dotsWith(target, vectors.passages);
    const nearest = cosines.reduce((a, b) => Math.max(a, b), 0);
    if (!known.has(id) && nearest < RELATED) return [];
    const [whole = 0] = dotsWith(target, vectors.whole);
    const meaning = Math.max(0, (nearest + whole) / 2);
    const { score, passage } =
      known.get(id) ?? scoreEntry(index.terms(id), query, index.meanLength);
    return {
      id,
      score: score / bestByWords + MEANING_WEIGHT * meaning,
      passage:
        score > 0 ? passage : (proseIn(index.passages(id))[cosines.indexOf(nearest)]?.at ?? 0),
    };
  });
  return ranked.sort((a, b) => b.score - a.score || b.id - a.id);
}

/** A word that is all over this project tells little about one of its sessions. */
function weightOf(index: SearchIndex, word: string): number {
  return Math.max(STOP_WORD_WEIGHT, ...termsOf(word).map((term) => rarityOf(index, term)));
}

function wholeWeight(index: SearchIndex, words: string): number {
  const terms = distinct(termsOf(words)).slice(0, TERMS_WEIGHED);
  const rarities = terms.map((term) => rarity(index.holders(term) || 1, index.passageCount));
  return rarities.reduce((sum, each) => sum + each, STOP_WORD_WEIGHT);
}

function rarityOf(index: SearchIndex, term: string): number {
  const holders = index.holders(term);
  return holders > 0 ? rarity(holders, index.passageCount + IMAGINED_PASSAGES) : UNSEEN_WORD_WEIGHT;
}

async function nearestAsAWhole(index: SearchIndex, target: Float32Array, request: ModelRequest) {
  const { model, limit, admits, newest, onProgress } = request;
  const entries = (['learning', 'session'] as const).flatMap((kind) =>
    index.wholeVectors(kind, newest),
  );
  const total = entries.filter(([, whole]) => !whole).length;
  let done = 0;
  const compared = entries.map(([id, stored]) => {
    if (!stored && done++ % PROGRESS_EVERY === 0) onProgress?.({ done: done - 1, total });
    const [cosine = 0] = dotsWith(target, stored ?? embedEntry(index, model, id).whole);
    return { id, cosine };
  });

  const admitted: number[] = [];
  for (const { id } of compared.sort((a, b) => b.cosine - a.cosine)) {
    if (admitted.length >= Math.max(READ_CLOSELY, limit)) break;
    if (await admits(index.subject(id))) admitted.push(id);
  }
  return admitted;
}

function embedEntry(index: SearchIndex, model: LocalModel, id: number): EntryVectors {
  const whole = new Float32Array(model.dimensions);
  const passages = proseIn(index.passages(id)).map(({ source, text }) => {
    const vector = model.embed(text);
    addTo(whole, vector, SOURCE_WEIGHTS[source]);
    return pack(vector);
  });
  const vectors = { whole: pack(direction(whole)), passages: Buffer.concat(passages) };
  index.putVectors(id, vectors);
  return vectors;
}

function proseIn(passages: readonly Passage[]) {
  return passages
    .map((passage, at) => ({ ...passage, at }))
    .filter(({ source }) => !NOT_PROSE.includes(source));
}
