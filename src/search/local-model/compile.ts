/** Makes a model's table of token vectors into one whose rows can simply be added up. */
import { groupBy } from '../../base/groups.js';
import { modelBytes } from './model-file.js';
import { pieceTableOf, rowsOf, WORD_START, type PieceTable } from './pieces.js';
import type { TokenTable } from './safetensors.js';
import type { Vocabulary } from './tokenizer-file.js';
import { addTo, direction, dot, meanOf, scaled } from './vectors.js';

type RowAt = (row: number) => Float32Array;

export interface ModelParts {
  name: string;
  vocabulary: Vocabulary;
  table: TokenTable;
  /** Words that any talk about a program has. What their vectors share tells no subject. */
  usualWords: readonly string[];
}

/** A piece with this share of all text counts half, as in smooth inverse frequency. */
const HALVING_SHARE = 1e-4;
const MAIN_DIRECTIONS = 3;
const SAMPLED_ROWS = 10_000;
const ITERATIONS = 20;
/** With fewer pieces, a model only spells a script out, and any two texts in it look alike. */
const PIECES_OF_A_KNOWN_SCRIPT = 1000;
const LATIN = 'Latin';

export function compileModel(parts: ModelParts): Buffer {
  const { name, vocabulary, table } = parts;
  const { rows, dimensions, values } = table;
  if (vocabulary.pieces.some(({ row }) => row < 0 || row >= rows)) {
    throw new Error('it has fewer rows than the tokenizer has tokens');
  }
  if (!values.every(Number.isFinite)) throw new Error('it holds values that are not numbers');
  const scripts = [...groupBy(vocabulary.pieces, ({ text }) => scriptOf(text))]
    .filter(([script, { length }]) => script === LATIN || length >= PIECES_OF_A_KNOWN_SCRIPT)
    .map(([, pieces]) => pieces);
  const known = scripts.flat();
  const inAscii = known.filter(({ text }) => !/\W/.test(text.replace(WORD_START, '')));
  const tables = { ascii: pieceTableOf(inAscii), all: pieceTableOf(known) };
  const rowAt: RowAt = (row) => values.slice(row * dimensions, (row + 1) * dimensions);
  const vectorOf = table.isStatic ? rowAt : forAdding(rowAt, parts, scripts, tables.ascii);
  const header = { name, dimensions, rows, isUnaccented: vocabulary.isUnaccented };
  return modelBytes(header, tables, vectorOf);
}

/**
 * An encoder leaves it to its later layers to ignore frequent pieces, and all that the pieces of one
 * language share. In a sum, those would outweigh the subject.
 */
function forAdding(
  rowAt: RowAt,
  { vocabulary, table, usualWords }: ModelParts,
  scripts: readonly Vocabulary['pieces'][],
  pieceTable: PieceTable,
): RowAt {
  const sampleOf = (pieces: Vocabulary['pieces']) => {
    const step = Math.ceil(pieces.length / SAMPLED_ROWS);
    return pieces.filter((_, at) => at % step === 0).map(({ row }) => row);
  };
  const sample = sampleOf(vocabulary.pieces);
  const mean = meanOf(sample.map(rowAt), table.dimensions);
  const shared: Float32Array[] = [];
  const ownPart: RowAt = (row) => {
    const vector = rowAt(row);
    addTo(vector, mean, -1);
    for (const each of shared) addTo(vector, each, -dot(vector, each));
    return vector;
  };
  const weights = new Float32Array(table.rows);
  for (const { row, share } of vocabulary.pieces) {
    weights[row] = HALVING_SHARE / (HALVING_SHARE + share);
  }
  const vectorOf: RowAt = (row) => scaled(direction(ownPart(row)), weights[row] ?? 0);
  const leaveOutMeanOf = (vectors: readonly Float32Array[]) =>
    shared.push(direction(meanOf(vectors, table.dimensions)));

  for (let count = 0; count < MAIN_DIRECTIONS; count++) {
    shared.push(mainDirection(sample.map(ownPart), mean));
  }
  if (scripts.length > 1) {
    for (const pieces of scripts) leaveOutMeanOf(sampleOf(pieces).map(ownPart));
  }
  const wordVector = (word: string) =>
    direction(meanOf(rowsOf(pieceTable, word).map(vectorOf), table.dimensions));
  leaveOutMeanOf(usualWords.map(wordVector));
  return vectorOf;
}

/** The first principal component, by power iteration. */
function mainDirection(vectors: readonly Float32Array[], start: Float32Array): Float32Array {
  let main = direction(start);
  for (let round = 0; round < ITERATIONS; round++) {
    const next = new Float32Array(main.length);
    for (const vector of vectors) addTo(next, vector, dot(vector, main));
    main = direction(next);
  }
  return main;
}

/** Most scripts have a block of 128 characters each, which then stands for the name. */
function scriptOf(piece: string): string {
  const letters = piece.replace(WORD_START, '');
  if (/^[\p{sc=Latin}\d]/u.test(letters)) return LATIN;
  if (/^[\p{sc=Hiragana}\p{sc=Katakana}ー]/u.test(letters)) return 'Kana';
  if (/^\p{sc=Han}/u.test(letters)) return 'Han';
  if (/^\p{sc=Hangul}/u.test(letters)) return 'Hangul';
  return letters === '' ? LATIN : String(letters.charCodeAt(0) >> 7);
}
