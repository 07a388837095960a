import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { BackstoryError } from '../base/errors.js';
import { isObject, parseJson, type JsonObject } from '../base/json.js';
import { isFile } from './jsonl/files.js';
import { recordsIn, startsWithRecord } from './jsonl/transcript-file.js';

const OPENING_BYTES = 4096;
const MAX_DOCUMENT_MIB = 256;

export class DocumentTooLarge extends BackstoryError {
  override name = 'DocumentTooLarge';

  constructor(path: string) {
    super(
      `${path} is larger than ${MAX_DOCUMENT_MIB} MiB, the limit for a session in one JSON document.`,
    );
  }
}

/** Enough of a file to tell its format by. Empty when it cannot be read. */
export function openingOf(path: string): string {
  try {
    const file = openSync(path, 'r');
    try {
      const buffer = Buffer.alloc(OPENING_BYTES);
      return buffer.toString('utf8', 0, readSync(file, buffer));
    } finally {
      closeSync(file);
    }
  } catch {
    return '';
  }
}

/** The JSON that is a whole file. Undefined when it is missing, or is no JSON. */
export function documentIn(path: string): unknown {
  if (!isFile(path)) return undefined;
  if (statSync(path).size > MAX_DOCUMENT_MIB * 1024 * 1024) throw new DocumentTooLarge(path);
  return parseJson(new TextDecoder().decode(readFileSync(path)));
}

/** The one object that a file holds, or else those on its lines. None when it cannot be read. */
export function* objectsIn(path: string): Generator<JsonObject> {
  if (openingOf(path) === '') return;
  const whole = startsWithRecord(path) ? undefined : documentIn(path);
  yield* isObject(whole) ? [whole] : recordsIn(path);
}
