/** Cuts words into the pieces that a model has vectors for. */

/** Stands before a piece that starts a word. */
export const WORD_START = '▁';
const LONGEST_PIECE = 20;
/** Worse than any piece, so that only a character which the model lacks is passed over. */
const UNKNOWN_SCORE = -100;
/** Scores are stored as whole numbers. */
const SCORE_STEPS = 1000;
/** Three numbers a slot: a piece's hash, its row counted from 1, and its score. */
const SLOT_WIDTH = 3;
const SLOTS_PER_PIECE = 1.5;
const FIRST_HASH = 0x811c9dc5 | 0;

export interface Piece {
  text: string;
  row: number;
  /** A word is cut where the scores of its pieces add up to most. */
  score: number;
}

/** A hash table in a flat array, which a hook can use as it lies in the file. */
export type PieceTable = Int32Array;

/** It keeps no text. Where two pieces have one hash, a few in 250,000, the first is kept. */
export function pieceTableOf(pieces: readonly Piece[]): PieceTable {
  const slots = new Int32Array((Math.ceil(SLOTS_PER_PIECE * pieces.length) + 1) * SLOT_WIDTH);
  for (const { text, row, score } of pieces) {
    let hash = FIRST_HASH;
    for (let at = 0; at < text.length; at++) hash = extended(hash, text.charCodeAt(at));
    const slot = slotOf(slots, hash);
    if (slots[slot + 1] === 0) slots.set([hash, row + 1, score * SCORE_STEPS], slot);
  }
  return slots;
}

/** The rows of the best way to cut a word. */
export function rowsOf(slots: PieceTable, word: string): number[] {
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
      const slot = slotOf(slots, hash);
      const row = (slots[slot + 1] ?? 0) - 1;
      if (row >= 0) offer(start, end, row, (slots[slot + 2] ?? 0) / SCORE_STEPS);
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
  let slot = ((hash >>> 2) % (slots.length / SLOT_WIDTH)) * SLOT_WIDTH;
  while (slots[slot + 1] && slots[slot] !== hash) slot = (slot + SLOT_WIDTH) % slots.length;
  return slot;
}
