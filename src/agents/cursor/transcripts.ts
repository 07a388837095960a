/** Cursor's transcripts have no ids, results or tokens, and a time only on some prompts. */
import { readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, sep } from 'node:path';
import { asArray, asObject, asString, asTime, type JsonObject } from '../../base/json.js';
import type { Observation } from '../../events/observation.js';
import type { Transcript } from '../adapter.js';
import { unknownRecord } from '../gaps.js';
import { candidatesIn, isFile, isFolder } from '../jsonl/files.js';
import { directoryNamedIn } from '../jsonl/named-directory.js';
import { peekTranscript, recordsIn } from '../jsonl/transcript-file.js';
import { observeToolCall } from './tool-calls.js';

const FOLDER = 'agent-transcripts';
const QUERY = /<user_query>([^]*)<\/user_query>/;
const TIMESTAMP = /^\s*<timestamp>([^<]*)<\/timestamp>/;
const ROLES: unknown[] = ['user', 'assistant'];
const BLOCKS: unknown[] = ['text', 'thinking', 'image', 'tool_use', 'tool_result'];
/** Stands where the model's thinking was. */
const HIDDEN = /\[REDACTED\]\s*$/;

export function cursorHome(): string {
  return join(homedir(), '.cursor');
}

export function findTranscripts(source: string): Transcript[] {
  const layout = { below: ['.cursor/projects', 'projects'], ending: '.jsonl', levels: 3 };
  return candidatesIn(source, layout)
    .filter((path) => basename(dirname(path)) !== 'subagents' && isCursors(path))
    .map((path) => ({ id: basename(path, '.jsonl'), path, cwd: directoryOf(path) }));
}

/** Where the CLI, and then the editor, keep a session. */
export function transcriptPathOf(root: string, id: string): string | undefined {
  const folder = join(cursorHome(), 'projects', slugOf(root), FOLDER);
  return [join(folder, `${id}.jsonl`), join(folder, id, `${id}.jsonl`)].find(isFile);
}

/** Events are numbered by their place in the file, which is only ever appended to. */
export function* readTranscript({ id, path, cwd }: Transcript): Generator<Observation[]> {
  const { birthtimeMs, mtimeMs } = statSync(path);
  let clock = Math.floor(Math.min(birthtimeMs || mtimeMs, mtimeMs));
  let line = 0;
  for (const record of recordsIn(path)) {
    const found: Observation[] = [];
    line++;
    if (!ROLES.includes(record.role) && record.type !== 'turn_ended') {
      const origin = { id: `line ${line}`, at: new Date(clock).toISOString() };
      yield [unknownRecord(origin, record.type ?? record.role)];
      continue;
    }
    for (const [position, block] of blocksOf(record).entries()) {
      const text = asString(block.text) ?? '';
      clock = (record.role === 'user' ? statedTime(text) : undefined) ?? clock + 1;
      const at = new Date(clock).toISOString();
      const origin = { id: `${id.slice(0, 8)}:${line}:${position}`, at };
      const words = record.role === 'user' ? typedText(text) : text.replace(HIDDEN, '').trim();

      if (block.type === 'tool_use') {
        const [tool = 'unknown', input] = [asString(block.name), asObject(block.input)];
        found.push(observeToolCall({ origin, tool, input, cwd }));
      } else if (block.type === 'text' && words !== '') {
        found.push({ ...origin, kind: record.role === 'user' ? 'prompt' : 'reply', text: words });
      } else if (!BLOCKS.includes(block.type)) found.push(unknownRecord(origin, block.type));
    }
    yield found;
  }
}

function blocksOf(record: JsonObject): JsonObject[] {
  const { content } = asObject(record.message);
  return typeof content === 'string'
    ? [{ type: 'text', text: content }]
    : asArray(content).map(asObject);
}

/** Attached files and rules come in tags of their own, around the query. */
function typedText(text: string): string {
  const query = QUERY.exec(text)?.[1] ?? (text.trimStart().startsWith('<') ? '' : text);
  return query.trim();
}

/** As in "Thursday, Apr 30, 2026, 10:15 AM (UTC+2)". */
function statedTime(text: string): number | undefined {
  const time = asTime(TIMESTAMP.exec(text)?.[1]?.replace(/[()]/g, ''));
  return time === undefined ? undefined : Date.parse(time);
}

function isCursors(path: string): boolean {
  const first = peekTranscript(path, (record) => record) ?? {};
  return first.role === 'user' && first.type === undefined && blocksOf(first).length > 0;
}

function slugOf(directory: string): string {
  const slug = directory.replace(/[^A-Za-z0-9]+/g, '-').replace(/^-|-$/g, '');
  // A drive's letter comes in either case.
  return slug.replace(/^[A-Z](?=-|$)/, (letter) => letter.toLowerCase());
}

/** The folder above the transcripts is named after the directory, and that name is ambiguous. */
function directoryOf(path: string): string | undefined {
  const folders = path.split(sep);
  const slug = folders.includes(FOLDER) && slugOf(folders[folders.lastIndexOf(FOLDER) - 1] ?? '');
  if (!slug) return undefined;
  const isIt = (directory: string) => slugOf(directory) === slug;
  const top = process.platform === 'win32' ? `${slug.charAt(0)}:${sep}` : sep;
  return peekTranscript(path, (record) => directoryNamedIn(record, isIt)) ?? onDisk(top, slug);
}

function onDisk(folder: string, slug: string): string | undefined {
  if (slugOf(folder) === slug) return folder;
  const leadsThere = (path: string) => `${slug}-`.startsWith(`${slugOf(path)}-`) && isFolder(path);
  try {
    return readdirSync(folder)
      .filter((name) => slugOf(name) !== '')
      .map((name) => join(folder, name))
      .filter(leadsThere)
      .map((path) => onDisk(path, slug))
      .find((found) => found !== undefined);
  } catch {
    // Somebody else's folder is not the one.
    return undefined;
  }
}
