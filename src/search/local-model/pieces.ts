/** Cuts words into the pieces that a model has vectors for. */

/** Stands before a piece that starts a word. */
export const WORD_START = '▁';
const LONGEST_PIECE = 20;
/** Worse than any piece, so that only a character which the model lacks is passed over. */
const UNKNOWN_SCORE = -100;
/** Two numbers a slot: a piece's hash, and its row counted from 1. */
const SLOT_WIDTH = 2;
const FIRST_HASH = 0x811c9dc5 | 0;

export interface Piece {
  text: string;
  row: number;
  /** A word is cut where the scores of its pieces add up to most. */
  score: number;
}

/** A hash table in flat arrays, which a hook can use as they lie in the file. */
export interface PieceTable {
  slots: Int32Array;
  /** By row. */
  scores: Float32Array;
}

/** It keeps no text. Where two pieces have one hash, a few in 250,000, the first is kept. */
export function pieceTableOf(pieces: readonly Piece[], rows: number): PieceTable {
  const capacity = 2 ** Math.ceil(Math.log2(2 * pieces.length));
  const slots = new Int32Array(capacity * SLOT_WIDTH);
  const scores = new Float32Array(rows);
  for (const { text, row, score } of pieces) {
    let hash = FIRST_HASH;
    for (let at = 0; at < text.length; at++) hash = extended(hash, text.charCodeAt(at));
    const slot = slotOf(slots, hash);
    if (slots[slot + 1] === 0) slots.set([hash, row + 1], slot);
    scores[row] = score;
  }
  return { slots, scores };
}

/** The rows of the best way to cut a word. */
export function rowsOf({ slots, scores }: PieceTable, word: string): number[] {
  const text = WORD_START + word;
  const best = [{ score: 0, start: 0, row: -1 }];
  const offer = (start: number, end: number, row: number, gain: number) => {
    const score = (best[start]?.score ?? 0) + gain;
    if (score > (best[end]?.score ?? -Infinity)) best[end] = { score, start, row };
  };
  for (let start = 0; start < text.length; start++) {
    offer(start, start + 1, -1, UNKNOWN_SCORE);
    let hash = FIRST_HASH;
    for (let end = start + 1; end <= Math.min(text.length, start + LONGEST_PIECE); end++) {
      hash = extended(hash, text.charCodeAt(end - 1));
      const row = (slots[slotOf(slots, hash) + 1] ?? 0) - 1;
      if (row >= 0) offer(start, end, row, scores[row] ?? 0);
    }
  }
  const rows: number[] = [];
  for (let end = text.length; end > 0; end = best[end]?.start ?? 0) rows.push(best[end]?.row ?? -1);
  return rows.filter((row) => row >= 0).reverse();
}

/** FNV-1a. */
function extended(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x01000193);
}

/** The slot that has this hash, or the free one where it belongs. */
function slotOf(slots: Int32Array, hash: number): number {
  const mask = slots.length - 1;
  let slot = ((hash ^ (hash >>> 15)) * SLOT_WIDTH) & mask;
  while (slots[slot + 1] && slots[slot] !== hash) slot = (slot + SLOT_WIDTH) & mask;
  return slot;
}
