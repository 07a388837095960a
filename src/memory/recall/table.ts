/**
 * All that hooks need of the memory, in one file that is quick to consult: sorted lines of a key, a
 * tab and JSON. It is derived, and built again whenever its stamp is out of date.
 */
import { readFileSync } from 'node:fs';
import type { Embeddings } from '../../config/embeddings.js';
import { unlessMissing, writePrivateFile } from '../../git/private-files.js';
import type { Guard, LearningKind } from '../../model/memory/fields.js';
import type { Scope } from '../../model/memory/learning.js';

export interface Note {
  id: string;
  kind: LearningKind;
  text: string;
  author: string;
  scope: Scope;
  expires: string | null;
}

/** Notes are referred to by number. Lower numbers matter more. */
export interface Rows {
  about: {
    budget: number;
    notes: number;
    hasSignatures: boolean;
    hasPaths: boolean;
    embeddings?: Embeddings;
  };
  guards: (Guard & { note: number })[];
  /** Rules that hold everywhere. */
  standing: number[];
  [note: `note ${number}`]: Note;
  /** How much the term says about each note that has it. */
  [term: `term ${string}`]: [note: number, weight: number][];
  /** By the pattern's last name without a wildcard, which is empty when it has none. */
  [name: `path ${string}`]: [note: number, pattern: string][];
  [signature: `error ${string}`]: number[];
}

const NEWLINE = 0x0a;
const TAB = 0x09;
/** Sorts after every key. */
const END_ROW = '~\tnull\n';
const EMPTY: Rows['about'] = { budget: 2000, notes: 0, hasSignatures: false, hasPaths: false };

export class RecallTable {
  readonly stamp: string;
  readonly about: Rows['about'];
  private readonly firstRow: number;

  constructor(readonly bytes: Buffer) {
    this.firstRow = bytes.indexOf(NEWLINE) + 1;
    this.stamp = bytes.toString('utf8', 0, Math.max(0, this.firstRow - 1));
    this.about = this.get('about') ?? EMPTY;
  }

  /** Undefined when the file is absent or was cut short. */
  static read(path: string): RecallTable | undefined {
    const bytes = unlessMissing(() => readFileSync(path));
    const isWhole = bytes?.subarray(-END_ROW.length).toString() === END_ROW;
    return bytes && isWhole ? new RecallTable(bytes) : undefined;
  }

  static of(stamp: string, rows: Iterable<[string, unknown]>): RecallTable {
    const lines = [...rows].map(([key, value]) =>
      Buffer.from(`${key}\t${JSON.stringify(value)}\n`),
    );
    lines.sort((a, b) => a.compare(b));
    return new RecallTable(
      Buffer.concat([Buffer.from(`${stamp}\n`), ...lines, Buffer.from(END_ROW)]),
    );
  }

  /** A table that cannot be saved is still good for this once. */
  save(path: string): this {
    try {
      writePrivateFile(path, this.bytes);
    } catch {
      // A read-only or full disk only makes the next hook slower.
    }
    return this;
  }

  get<Key extends keyof Rows>(key: Key): Rows[Key] | undefined {
    const wanted = Buffer.from(`${key}\t`);
    let [low, high] = [this.firstRow, this.bytes.length];
    while (low < high) {
      const start = this.bytes.lastIndexOf(NEWLINE, ((low + high) >> 1) - 1) + 1;
      const valueStart = this.bytes.indexOf(TAB, start) + 1;
      const end = this.bytes.indexOf(NEWLINE, start);
      if (end < 0 || valueStart <= start) throw new Error('the recall table is damaged');
      const order = wanted.compare(this.bytes, start, valueStart);
      if (order === 0) return JSON.parse(this.bytes.toString('utf8', valueStart, end)) as Rows[Key];
      if (order < 0) high = start;
      else low = end + 1;
    }
    return undefined;
  }

  /** Undefined once it has expired. */
  note(number: number): Note | undefined {
    const note = this.get(`note ${number}`);
    return note?.expires && note.expires <= new Date().toISOString() ? undefined : note;
  }
}
