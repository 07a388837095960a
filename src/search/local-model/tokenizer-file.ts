/** Reads a `tokenizer.json` of either kind as one kind: pieces with scores. */
import * as z from 'zod/mini';
import { WORD_START, type Piece } from './pieces.js';

export interface Vocabulary {
  /** `share` is about how much of all text a piece makes up. */
  pieces: (Piece & { share: number })[];
  /** Its pieces have no accents. */
  isUnaccented: boolean;
}

const tokenizerSchema = z.object({
  model: z.union([
    z.object({ vocab: z.array(z.tuple([z.string(), z.number()])) }),
    z.object({ vocab: z.record(z.string(), z.int()), continuing_subword_prefix: z.literal('##') }),
  ]),
});

/** BERT's vocabulary has special tokens and characters first, and then words by their frequency. */
const FIRST_WORD = 'the';
const TOP_WORD_SHARE = 0.1;
const CHARACTER_SHARE = 1e-3;
/** Makes a longer start decide between two cuts into as many pieces, as WordPiece does. */
const LONGER_START = 0.01;

export function vocabularyOf(tokenizer: unknown): Vocabulary {
  const vocab = tokenizerSchema.safeParse(tokenizer).data?.model.vocab;
  if (!vocab) throw new Error('it describes neither a Unigram nor a WordPiece tokenizer');
  const pieces = Array.isArray(vocab) ? unigramPieces(vocab) : wordPieces(vocab);
  if (pieces.length === 0) throw new Error('its vocabulary is empty');
  return { pieces, isUnaccented: !pieces.some(({ text }) => text.includes('é')) };
}

function unigramPieces(vocab: readonly [string, number][]): Vocabulary['pieces'] {
  return vocab.map(([text, score], row) => ({ text, row, score, share: Math.exp(score) }));
}

function wordPieces(vocab: Record<string, number>): Vocabulary['pieces'] {
  const firstWord = vocab[FIRST_WORD] ?? 0;
  return Object.entries(vocab).map(([token, row]) => {
    const share = row < firstWord ? CHARACTER_SHARE : TOP_WORD_SHARE / (row - firstWord + 2);
    if (token.startsWith('##')) return { text: token.slice(2), row, score: -1, share };
    return { text: WORD_START + token, row, score: LONGER_START * token.length - 1, share };
  });
}
