import { parse } from 'jsonc-parser';
import { asObject, type JsonObject } from '../../base/json.js';
import { readIfPresent } from '../../base/private-files.js';

/** What can be made out of a JSON file that may have comments. Empty when it is missing. */
export function readSettings(path: string): JsonObject {
  return asObject(parse(readIfPresent(path)?.trim() ?? ''));
}
