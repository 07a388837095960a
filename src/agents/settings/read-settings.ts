import { parse } from 'jsonc-parser';
import { readIfPresent } from '../../git/private-files.js';
import { asObject, type JsonObject } from '../../model/json.js';

/** What can be made out of a JSON file that may have comments. Empty when it is missing. */
export function readSettings(path: string): JsonObject {
  return asObject(parse(readIfPresent(path)?.trim() ?? ''));
}
