/**
 * All that hooks need of the memory, in one file that is quick to consult: a hash table, with each
 * bucket's offset and then its rows as JSON. It is derived, and built again whenever its
 * stamp is out of date.
 */
import { fstatSync, openSync, readFileSync, readSync } from 'node:fs';
import { bucketOf } from '../../base/bucket.js';
import { writePrivateFile } from '../../base/private-files.js';
import type { Embeddings } from '../../config/embeddings.js';
import type { Guard, LearningKind } from '../../store/memory/fields.js';
import type { Scope } from '../../store/memory/learning.js';
import type { Clues } from './guards.js';

export interface Note {
  id: string;
  kind: LearningKind;
  text: string;
  author: string;
  scope: Scope;
  expires: string | null;
  when?: string | null;
  /** It names a command or a file, and will come for that. A prompt need not bring it on a guess. */
  awaitsAction?: boolean;
  /** Only the person whose correction it words is given it, since nobody has accepted it yet. */
  onTrial?: boolean;
  /** The team reviews what steers its agents, and has not reviewed this. */
  unreviewed?: boolean;
}

export interface SavedLesson {
  id: string;
  text: string;
  onTrial: boolean;
  /** It has a guard or a hold, of which one line would not tell. */
  needsReview: boolean;
}

/** Notes are referred to by number. Lower numbers matter more. */
export interface Rows {
  stamp: string;
  about: {
    budget: number;
    notes: number;
    /** Differs whenever the notes' words or their order do. */
    wording?: string;
    hasSignatures: boolean;
    hasPaths: boolean;
    hasCommands?: boolean;
    hasCues?: boolean;
    /** Absent where there is no memory, and so the settings were not read. */
    asksAgent?: boolean;
    quiet?: boolean;
    embeddings?: Embeddings;
  };
  guards: (Guard & { note: number; clues: Clues })[];
  /** Rules that hold everywhere. */
  standing: number[];
  /** Other lessons, whose mistakes recur most. */
  recurring: number[];
  commands: { note: number; pattern: string; clues: Clues; holds: boolean }[];
  /** Those that hold a change to their paths. */
  holding: number[];
  /** What plain lessons name: identifiers, paths as in `path`, and anything else with its weight. */
  identifiers: [note: number, name: string][];
  [name: `named ${string}`]: [note: number, pattern: string][];
  [cue: `cue ${string}`]: [note: number, weight: number][];
  /** The drafts that this user's agent saved in a session, by its slug. */
  [slug: `saved ${string}`]: SavedLesson[];
  [note: `note ${number}`]: Note;
  /** How much the term says about each note that has it. */
  [term: `term ${string}`]: { notes: number[]; weights: number[]; tagged: number[] };
  /** By the pattern's last name without a wildcard, which is empty when it has none. */
  [name: `path ${string}`]: [note: number, pattern: string][];
  [signature: `error ${string}`]: number[];
}

const BUCKETS = 4096;
const OFFSET_BYTES = 4;
const HEADER_BYTES = (BUCKETS + 1) * OFFSET_BYTES;
const EMPTY: Rows['about'] = { budget: 2000, notes: 0, hasSignatures: false, hasPaths: false };

type ReadBytes = (start: number, end: number) => Buffer;

export class RecallTable {
  readonly stamp: string | undefined;
  readonly about: Rows['about'];

  private constructor(
    private readonly readBytes: ReadBytes,
    private readonly size: number,
  ) {
    const end = readBytes(HEADER_BYTES - OFFSET_BYTES, HEADER_BYTES).readUInt32LE();
    if (end !== size) throw new Error('the recall table is damaged');
    this.stamp = this.get('stamp');
    this.about = this.get('about') ?? EMPTY;
  }

  /** Undefined when the file is absent, was cut short or has another layout. */
  static read(path: string): RecallTable | undefined {
    try {
      return RecallTable.inMemory(readFileSync(path));
    } catch {
      return undefined;
    }
  }

  /** As `read`, but it reads only what is asked for. The file stays open until the process ends. */
  static open(path: string): RecallTable | undefined {
    try {
      const file = openSync(path, 'r');
      const readBytes: ReadBytes = (start, end) => {
        const bytes = Buffer.allocUnsafe(end - start);
        return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, start));
      };
      return new RecallTable(readBytes, fstatSync(file).size);
    } catch {
      return undefined;
    }
  }

  static of(stamp: string, rows: Iterable<[string, unknown]>): RecallTable {
    const buckets = Array.from({ length: BUCKETS }, (): [string, unknown][] => []);
    for (const [key, value] of [...rows, ['stamp', stamp] as const]) {
      buckets[bucketOf(key, BUCKETS)]?.push([key, value]);
    }
    const parts = buckets.map((bucket) => Buffer.from(JSON.stringify(bucket)));
    const header = Buffer.alloc(HEADER_BYTES);
    let offset = HEADER_BYTES;
    header.writeUInt32LE(offset);
    for (const [bucket, part] of parts.entries()) {
      offset += part.length;
      header.writeUInt32LE(offset, (bucket + 1) * OFFSET_BYTES);
    }
    return RecallTable.inMemory(Buffer.concat([header, ...parts]));
  }

  private static inMemory(bytes: Buffer): RecallTable {
    return new RecallTable((start, end) => bytes.subarray(start, end), bytes.length);
  }

  /** A table that cannot be saved is still good for this once. */
  save(path: string): this {
    try {
      writePrivateFile(path, this.readBytes(0, this.size));
    } catch {
      // A read-only or full disk only makes the next hook slower.
    }
    return this;
  }

  get<Key extends keyof Rows>(key: Key): Rows[Key] | undefined {
    const position = bucketOf(key, BUCKETS) * OFFSET_BYTES;
    const offsets = this.readBytes(position, position + 2 * OFFSET_BYTES);
    const bucket = this.readBytes(offsets.readUInt32LE(), offsets.readUInt32LE(OFFSET_BYTES));
    const rows = JSON.parse(bucket.toString()) as [string, Rows[Key]][];
    return rows.find(([each]) => each === key)?.[1];
  }

  /** Undefined once it has expired. */
  note(number: number): Note | undefined {
    const note = this.get(`note ${number}`);
    return note?.expires && note.expires <= new Date().toISOString() ? undefined : note;
  }
}
