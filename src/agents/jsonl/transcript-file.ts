import { createHash } from 'node:crypto';
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { isObject, parseJson, type JsonObject } from '../../base/json.js';
import type { Observation } from '../../events/observation.js';
import type { ReadProgress } from '../adapter.js';
import { readLines } from './lines.js';

/**
 * `restart` means that a new parser, begun at this record, would see all that this one will.
 * The next flush starts there, so a parser's state, which is unredacted, is never saved.
 */
export type RecordOutcome = 'read' | 'restart' | 'unknown';

export interface RecordParser {
  read(record: JsonObject, offset: number, found: Observation[]): RecordOutcome;
}

const SAMPLE_BYTES = 4096;
const OPENING_BYTES = 8 * 1024 * 1024;

/** Reads what a JSONL transcript has gained since `progress` last saw it. */
export function* readTranscriptFile(
  path: string,
  createParser: (modifiedAt: string) => RecordParser,
  progress: ReadProgress,
  upTo = Infinity,
): Generator<Observation[]> {
  const file = openSync(path, 'r');
  try {
    const stats = fstatSync(file);
    const end = Math.min(stats.size, upTo);
    const saved = progress.cursors[path];
    const cursor = saved && saved.check === sampleHash(file, saved.end) ? saved : undefined;
    if (cursor && cursor.end >= end) return;

    const parser = createParser(stats.mtime.toISOString());
    let restart = cursor?.restart ?? 0;
    for (const lines of readLines(file, { start: restart, end })) {
      const found: Observation[] = [];
      for (const { text, offset } of lines) {
        progress.bytes += text?.length ?? 0;
        const record = text === undefined ? undefined : parseJson(text);
        if (!isObject(record)) {
          if (text === undefined) progress.oversized++;
          else if (text.trim() !== '') progress.torn++;
          continue;
        }
        const outcome = parser.read(record, offset, found);
        if (outcome === 'restart') restart = offset;
        if (outcome === 'unknown') progress.unknown++;
      }
      yield found;
    }
    progress.cursors[path] = { restart, end, check: sampleHash(file, end) };
  } finally {
    closeSync(file);
  }
}

/** The first answer that `pick` finds among a transcript's opening records. */
export function peekTranscript<Found>(
  path: string,
  pick: (record: JsonObject) => Found | undefined,
): Found | undefined {
  const file = openSync(path, 'r');
  try {
    for (const lines of readLines(file, { start: 0, end: OPENING_BYTES }, 16 * 1024)) {
      for (const { text = '' } of lines) {
        const record = parseJson(text);
        const found = isObject(record) ? pick(record) : undefined;
        if (found !== undefined) return found;
      }
    }
    return undefined;
  } finally {
    closeSync(file);
  }
}

/** Whether the first line is a whole object. */
export function startsWithRecord(path: string): boolean {
  const file = openSync(path, 'r');
  try {
    const [lines] = readLines(file, { start: 0, end: OPENING_BYTES }, 16 * 1024);
    return isObject(parseJson(lines?.[0]?.text ?? ''));
  } finally {
    closeSync(file);
  }
}

/** Every record of a JSONL file, in bounded memory. */
export function* recordsIn(path: string): Generator<JsonObject> {
  const file = openSync(path, 'r');
  try {
    for (const lines of readLines(file, { start: 0, end: fstatSync(file).size })) {
      yield* lines.map(({ text = '' }) => parseJson(text)).filter(isObject);
    }
  } finally {
    closeSync(file);
  }
}

/** Hashes both ends of the part already read: enough to notice a rewrite, at a fixed cost. */
function sampleHash(file: number, end: number): string {
  const hash = createHash('sha256');
  const sample = Buffer.alloc(Math.min(SAMPLE_BYTES, end));
  for (const position of [0, end - sample.length]) {
    hash.update(sample.subarray(0, readSync(file, sample, 0, sample.length, position)));
  }
  return hash.digest('hex').slice(0, 16);
}
