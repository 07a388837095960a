import { posix, win32 } from 'node:path';
import { isObject, type JsonObject } from '../../base/json.js';
import { isWindowsPath } from '../../base/portable-paths.js';

const PATH = /(?<=^|\s)(?:\/|[A-Za-z]:[\\/]|\\\\)[^\n]+/g;
const LONGEST_PATH = 4096;

/**
 * Some agents keep only a hash or a slug of where a session ran. The paths that a record mentions
 * lead back to it: this finds the first folder above any of them that `matches`.
 */
export function directoryNamedIn(
  record: JsonObject,
  matches: (directory: string) => boolean,
): string | undefined {
  for (const text of stringsIn(record)) {
    for (const [path] of text.matchAll(PATH)) {
      if (path.length > LONGEST_PATH) continue;
      const system = isWindowsPath(path) ? win32 : posix;
      for (let folder = path; folder !== system.dirname(folder); folder = system.dirname(folder)) {
        if (matches(folder)) return folder;
      }
    }
  }
  return undefined;
}

function* stringsIn(record: JsonObject): Generator<string> {
  const waiting: unknown[] = [record];
  // The list grows as it is walked, so that no nesting can overflow the stack.
  for (const value of waiting) {
    if (typeof value === 'string') yield value;
    else if (isObject(value) || Array.isArray(value)) {
      for (const inner of Object.values(value)) waiting.push(inner);
    }
  }
}
