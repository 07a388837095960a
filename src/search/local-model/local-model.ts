import { existsSync } from 'node:fs';
import { changeMark } from '../../base/private-files.js';
import { installedModelPath } from '../../config/embeddings.js';
import { ModelFile } from './model-file.js';
import { rowsOf } from './pieces.js';
import { addTo, direction } from './vectors.js';

const HUMP = /([a-z])([A-Z])/g;
const ASCII_WORD = /[a-z\d]+/g;
/** Longer ones are hashes and encoded data. */
const LONGEST_ASCII_WORD = 32;
const CACHED_WORDS = 20_000;

/** The installed model: a vector for each piece of a word, and for a text the sum of its pieces'. */
export class LocalModel {
  private readonly byWord = new Map<string, Float32Array>();

  private constructor(
    private readonly file: ModelFile,
    /** Differs once another is installed. */
    readonly id: string,
  ) {}

  /** Undefined when `work` was not run, since no model is installed or it cannot be read. */
  static use<Result>(
    work: (model: LocalModel) => Result,
    onProblem?: (problem: string) => void,
  ): Result | undefined {
    const model = LocalModel.open(onProblem);
    try {
      return model && work(model);
    } finally {
      model?.close();
    }
  }

  /** As `use`, for a caller that closes it. */
  static open(onProblem?: (problem: string) => void): LocalModel | undefined {
    const path = installedModelPath();
    if (!existsSync(path)) return undefined;
    const id = changeMark(path);
    try {
      return new LocalModel(new ModelFile(path), id);
    } catch {
      onProblem?.(`${path} cannot be used until you run "backstory embeddings install" again`);
      return undefined;
    }
  }

  get dimensions(): number {
    return this.file.header.dimensions;
  }

  /** Of length 1, so that `dot` gives the cosine. All zeros for a text with no word that it knows. */
  embed(text: string, weightOf?: (word: string) => number): Float32Array {
    const sum = new Float32Array(this.dimensions);
    for (const word of this.wordsOf(text)) addTo(sum, this.vectorOf(word), weightOf?.(word));
    return direction(sum);
  }

  /** An identifier gives its parts. Without spaces, a "word" is a whole clause. */
  private wordsOf(text: string): string[] {
    const lower = text.replace(HUMP, '$1 $2').toLowerCase();
    // Patterns with Unicode classes take milliseconds to compile, which a hook feels.
    const words = /[\u0080-\uffff]/.test(lower)
      ? this.unicodeWords(lower)
      : lower.match(ASCII_WORD);
    return (words ?? []).filter((word) => word.length <= LONGEST_ASCII_WORD || /\W/.test(word));
  }

  private unicodeWords(text: string): string[] | null {
    const folded = this.file.header.isUnaccented
      ? text.normalize('NFKD').replace(/[\u0300-\u036f]/g, '')
      : text.normalize('NFKC');
    return folded.match(new RegExp(String.raw`[\p{L}\p{M}\p{N}]+`, 'gu'));
  }

  private vectorOf(word: string): Float32Array {
    const known = this.byWord.get(word);
    if (known) return known;
    const vector = new Float32Array(this.dimensions);
    const pieces = this.file.pieces(/\W/.test(word) ? 'all' : 'ascii');
    for (const row of rowsOf(pieces, word)) {
      const { values, scale } = this.file.row(row);
      addTo(vector, values, scale);
    }
    if (this.byWord.size >= CACHED_WORDS) this.byWord.clear();
    this.byWord.set(word, vector);
    return vector;
  }

  close(): void {
    this.file.close();
  }
}
