import { createHash } from 'node:crypto';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { asArray, asObject, asString, type JsonObject } from '../../base/json.js';
import { readIfPresent } from '../../base/private-files.js';
import type { Transcript } from '../adapter.js';
import { documentIn, openingOf } from '../json-file.js';
import { candidatesIn, filesIn } from '../jsonl/files.js';
import { directoryNamedIn } from '../jsonl/named-directory.js';
import { peekTranscript, recordsIn } from '../jsonl/transcript-file.js';

export function geminiHome(): string {
  return join(asString(process.env.GEMINI_CLI_HOME) ?? homedir(), '.gemini');
}

export function findTranscripts(source: string): Transcript[] {
  const layout = { below: ['.gemini/tmp', 'tmp'], levels: 2 };
  const paths = ['.jsonl', '.json'].flatMap((ending) =>
    candidatesIn(source, { ...layout, ending }),
  );
  return [...new Set(paths)].flatMap((path) => {
    const header = headerOf(path);
    const id = asString(header.sessionId);
    if (!id || !asString(header.projectHash) || header.kind === 'subagent') return [];
    return hasConversation(path) ? { id, path, cwd: directoryOf(path) } : [];
  });
}

export function subagentFiles({ path, id }: Transcript): string[] {
  return filesIn(join(dirname(path), basename(id)), '.jsonl', 2);
}

/** Older versions wrote a session as one JSON document. */
export function isDocument(path: string): boolean {
  if (!path.endsWith('.json')) return false;
  return basename(path).startsWith('session-') || /"projectHash"\s*:/.test(openingOf(path));
}

/** The header and then the messages, whichever way they are stored. */
export function recordsOf(path: string): Iterable<JsonObject> {
  if (!isDocument(path)) return recordsIn(path);
  const { messages, ...header } = readJson(path);
  return [header, ...asArray(messages).map(asObject)];
}

/** The transcript has only a hash of this. The files around it usually spell it out. */
export function directoryOf(path: string): string | undefined {
  const project = dirname(dirname(path));
  const marked = readIfPresent(join(project, '.project_root'))?.trim();
  if (marked) return marked;

  const { projectHash, directories } = headerOf(path);
  const isIt = (folder: string) =>
    createHash('sha256').update(folder).digest('hex') === projectHash;
  const { projects } = readJson(join(project, '..', '..', 'projects.json'));
  const listed = Object.keys(asObject(projects)).find(isIt) ?? asString(asArray(directories)[0]);
  return listed ?? peek(path, (record) => directoryNamedIn(record, isIt));
}

function headerOf(path: string): JsonObject {
  return path.endsWith('.json') && !isDocument(path) ? {} : (peek(path, (record) => record) ?? {});
}

/** Every start leaves a file, even one that is followed by no prompt. */
function hasConversation(path: string): boolean {
  return peek(path, ({ type }) => type === 'gemini' || undefined) ?? false;
}

function peek<Found>(path: string, pick: (record: JsonObject) => Found | undefined) {
  if (!isDocument(path)) return peekTranscript(path, pick);
  return [...recordsOf(path)].map(pick).find((found) => found !== undefined);
}

function readJson(path: string): JsonObject {
  return asObject(documentIn(path));
}
