import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { asObject, asString, parseJson } from '../base/json.js';
import { listIfPresent, readIfPresent, writePrivateFile } from '../base/private-files.js';
import type { Repository } from '../git/repository.js';
import type { Redact } from '../redact/redactor.js';
import type { BadRecord } from './spool-record.js';

export interface SetAsidePayload {
  path: string;
  at: string;
  problem: string;
}

const KEPT_PAYLOADS = 100;
const KEPT_CHARACTERS = 1_000_000;
const JSON_ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

export function setAsideDirectory(repository: Repository): string {
  return repository.privatePath('rejected');
}

/** Moves a payload that cannot be recorded out of the spool, redacted, for a person to look at. */
export function setAside(repository: Repository, record: BadRecord, redact: Redact): void {
  const directory = setAsideDirectory(repository);
  const { entry, problem, header } = record;
  const payload = redact(decodeEscapes(record.text.slice(0, KEPT_CHARACTERS)));
  const note = { at: new Date(entry.time).toISOString(), event: header?.event, problem, payload };
  writePrivateFile(join(directory, `${entry.stamp}.json`), JSON.stringify(note, null, 2));
  rmSync(entry.path, { force: true });
  for (const name of listIfPresent(directory).slice(0, -KEPT_PAYLOADS)) {
    rmSync(join(directory, name), { force: true });
  }
}

/** Oldest first. */
export function listSetAside(repository: Repository): SetAsidePayload[] {
  const directory = setAsideDirectory(repository);
  return listIfPresent(directory).map((name) => {
    const path = join(directory, name);
    const note = asObject(parseJson(readIfPresent(path) ?? ''));
    return { path, at: asString(note.at) ?? '', problem: asString(note.problem) ?? 'unknown' };
  });
}

/** The payload may not parse, but secrets must still be looked for in decoded text. */
function decodeEscapes(json: string): string {
  return json.replace(/\\(?:u([0-9a-fA-F]{4})|(.))/g, (_, code?: string, letter: string = '') =>
    code ? String.fromCharCode(parseInt(code, 16)) : (JSON_ESCAPES[letter] ?? letter),
  );
}
