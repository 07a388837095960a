import { closeSync, openSync, readFileSync, readSync } from 'node:fs';
import { isObject, parseJson, type JsonObject } from '../model/json.js';
import { recordsIn } from './jsonl/transcript-file.js';

const OPENING_BYTES = 4096;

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

/** The one object that a file holds, or else those on its lines. None when it cannot be read. */
export function objectsIn(path: string): JsonObject[] {
  try {
    const whole = parseJson(new TextDecoder().decode(readFileSync(path)));
    return isObject(whole) ? [whole] : [...recordsIn(path)];
  } catch {
    return [];
  }
}
