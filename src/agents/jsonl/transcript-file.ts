import { createHash } from 'node:crypto';
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { asTime, isObject, parseJson, type JsonObject } from '../../base/json.js';
import type { Observation } from '../../events/observation.js';
import type { ReadProgress } from '../adapter.js';
import { damagedLine, unknownRecord } from '../gaps.js';
import { isCompressed } from './compressed.js';
import { readCompressedLines, readLines } from './lines.js';

/**
 * `restart` means that a new parser, begun at this record, would see all that this one will.
 * The next flush starts there, so a parser's state, which is unredacted, is never saved.
 */
export type RecordOutcome = 'read' | 'restart' | 'unknown';

export interface RecordParser {
  read(record: JsonObject, offset: number, found: Observation[]): RecordOutcome;
  /** What can be told only once all that is there has been read. */
  finish?(): Observation[];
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

    let time = stats.mtime.toISOString();
    const parser = createParser(time);
    const isPacked = isCompressed(file);
    let restart = cursor?.restart ?? 0;
    // The last line may still be being written, so damage counts once a record follows it.
    const damaged: number[] = [];
    const damage = () => damaged.splice(0).map((at) => damagedLine({ id: `@${at}`, at: time }));

    const batches = isPacked ? readCompressedLines(file) : readLines(file, { start: restart, end });
    for (const lines of batches) {
      const found: Observation[] = [];
      for (const { text, offset } of lines) {
        progress.bytes += text?.length ?? 0;
        const record = text === undefined ? undefined : parseJson(text);
        if (!isObject(record)) {
          if (text?.trim() === '') continue;
          progress[text === undefined ? 'oversized' : 'torn']++;
          damaged.push(offset);
          continue;
        }
        time = asTime(record.timestamp) ?? time;
        if (damaged.length > 0) for (const gap of damage()) found.push(gap);
        const outcome = parser.read(record, offset, found);
        if (outcome === 'restart') restart = offset;
        if (outcome === 'unknown') {
          // Another copy of the file has the same place and stated time, and another file has not.
          const id = `${offset} ${asTime(record.timestamp) ?? ''}`;
          found.push(unknownRecord({ id, at: time }, record.type));
        }
      }
      yield found;
    }
    const last = [...(isPacked ? damage() : []), ...(parser.finish?.() ?? [])];
    if (last.length > 0) yield last;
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
    for (const lines of openingLines(file)) {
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
    const [lines] = openingLines(file);
    return isObject(parseJson(lines?.[0]?.text ?? ''));
  } finally {
    closeSync(file);
  }
}

/** Every record of a JSONL file, in bounded memory. */
export function* recordsIn(path: string): Generator<JsonObject> {
  const file = openSync(path, 'r');
  try {
    const whole = { start: 0, end: fstatSync(file).size };
    for (const lines of isCompressed(file) ? readCompressedLines(file) : readLines(file, whole)) {
      yield* lines.map(({ text = '' }) => parseJson(text)).filter(isObject);
    }
  } finally {
    closeSync(file);
  }
}

function* openingLines(file: number) {
  if (!isCompressed(file)) {
    yield* readLines(file, { start: 0, end: OPENING_BYTES }, 16 * 1024);
    return;
  }
  for (const lines of readCompressedLines(file)) {
    yield lines;
    if (lines.some(({ offset }) => offset > OPENING_BYTES)) return;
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
