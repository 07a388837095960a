import { asTyped, isNotebook, isTelling, keyOf } from '../../events/line-key.js';
import type { EventOf, SessionEvent } from '../../events/schema.js';
import { inPlaceEdit } from '../../shell/files/writes.js';
import { parseCommand } from '../../shell/parse.js';
import type { SessionRecord } from '../../store/index/record.js';

/** One event in which a session put text into files. */
export type Writing = Patch | Substitution | Script | Effect;

interface Source {
  record: SessionRecord;
  event: string;
  time: number;
}

export interface Patch extends Source {
  kind: 'patch';
  path: string;
  hunks: string;
  /** A redirect gives the whole file, and does not tell which lines were there before. */
  overwrites: boolean;
}

/** `sed -i` and its like. */
export interface Substitution extends Source {
  kind: 'substitution';
  path: string;
  /** The keys of what it put in. */
  replacements: string[];
}

/** It is taken to write the files that it names. */
export interface Script extends Source {
  kind: 'script';
  /** Its whole text, as one key. */
  text: string;
}

/** What a command was seen to leave in a file. */
export interface Effect extends Source {
  kind: 'effect';
  path: string;
  /** Of the keys of its lines. */
  checksums: ReadonlySet<string>;
}

/** A line as a patch left it: one that it added, or one of their context. */
export interface PatchLine {
  key: string;
  isAdded: boolean;
  isTelling: boolean;
}

const WRITES_FILES =
  /\.write|write_?(text|file|lines)|\bopen\([^)]*['"][wa]|\b(git apply|patch|sed|perl|awk|ed)\b/i;
const SUBSTITUTION = /(?:^|[;\s\d$/])s([/|#@,])(?:\\.|(?!\1)[^\\])*\1((?:\\.|(?!\1)[^\\])*)\1/g;
const BACK_REFERENCE_OR_BREAK = /\\[\dn]|\$\d|(?<!\\)&/;
const LINE_OF_JSON_PATCH = /^(?:[@\\]|.?\s*(?:["[\]{}]|$))/;
const LONGEST_SED_SCRIPT = 2000;
const SHORTEST_REPLACEMENT = 4;
/** It agrees with no text, so nothing is followed from one hunk into the next. */
const HUNK_BREAK: PatchLine = { key: '\n', isAdded: false, isTelling: false };

/** Which stored lines `writingsOf` can use, so that the others need not be parsed. */
export function mayWrite(line: string): boolean {
  if (line.includes('"kind":"edit"') || line.includes('"kind":"commit"')) return true;
  if (!line.includes('"kind":"command"')) return false;
  return line.includes('"wrote":') || WRITES_FILES.test(line.replaceAll('\\', ''));
}

export function writingsOf(record: SessionRecord, events: readonly SessionEvent[]): Writing[] {
  const commands = new Map(
    events.flatMap((event) => (event.kind === 'command' ? [[event.id, event]] : [])),
  );
  const patched = new Set(
    events.flatMap((event) => (event.kind === 'edit' && event.patch ? commandIdOf(event) : [])),
  );
  return events.flatMap((event): Writing | Writing[] => {
    const source = { record, event: event.id, time: Date.parse(event.at) };
    if (event.kind === 'command') {
      const effects = (event.wrote ?? []).map(({ path, lines }): Effect => {
        return { kind: 'effect', path, checksums: new Set(lines.split(' ')), ...source };
      });
      if (event.failed || patched.has(event.id) || !WRITES_FILES.test(event.command))
        return effects;
      const text = keyOf(event.command.replace(/\\[nrt]/g, ''));
      return [{ kind: 'script', text, ...source }, ...effects];
    }
    if (event.kind !== 'edit') return [];
    const { path, patch, tool, op } = event;
    const overwrites = tool === undefined && op === 'write';
    if (patch)
      return { kind: 'patch', path, hunks: withCellsAsTyped(path, patch), overwrites, ...source };
    const command = commands.get(commandIdOf(event));
    if (!command) return [];
    return { kind: 'substitution', path, replacements: replacementsOf(command), ...source };
  });
}

/** Each patch is held against every file that it may concern. */
const linesByPatch = new WeakMap<Patch, readonly PatchLine[]>();

export function linesOf(patch: Patch): readonly PatchLine[] {
  const lines = linesByPatch.get(patch) ?? readLines(patch);
  linesByPatch.set(patch, lines);
  return lines;
}

function readLines({ hunks }: Patch): PatchLine[] {
  return hunks
    .split('\n')
    .filter((line) => !/^[-\\]/.test(line))
    .map((line) => {
      if (line.startsWith('@@')) return HUNK_BREAK;
      const key = keyOf(line.slice(1));
      return { key, isAdded: line.startsWith('+'), isTelling: isTelling(key) };
    });
}

export function hunksOf(patch: Patch): PatchLine[][] {
  const hunks: PatchLine[][] = [];
  for (const line of linesOf(patch)) {
    if (line === HUNK_BREAK) hunks.push([]);
    else hunks.at(-1)?.push(line);
  }
  return hunks;
}

/** A notebook is edited by cell, or as the JSON that it is stored in. */
function withCellsAsTyped(path: string, patch: string): string {
  if (!isNotebook(path)) return patch;
  const lines = patch.split('\n');
  if (!lines.every((line) => LINE_OF_JSON_PATCH.test(line))) return patch;
  const typed = asTyped(
    path,
    lines.map((line) => line.slice(1)),
  );
  return lines.map((line, at) => line.charAt(0) + (typed[at] ?? '')).join('\n');
}

/** What the patch took out, as one key. */
export function removedBy({ hunks }: Patch): string {
  const removed = hunks.split('\n').filter((line) => line.startsWith('-'));
  return keyOf(removed.map((line) => line.slice(1)).join(''));
}

/** An edit that a command made has that command's id, and a number. */
function commandIdOf({ id }: EventOf<'edit'>): string {
  return id.replace(/:\d+$/, '');
}

function replacementsOf({ command }: EventOf<'command'>): string[] {
  const scripts = parseCommand(command).flatMap((segment) => inPlaceEdit(segment)?.scripts ?? []);
  return scripts
    .flatMap(({ value }) => [...value.slice(0, LONGEST_SED_SCRIPT).matchAll(SUBSTITUTION)])
    .flatMap(([, , replacement = '']) => replacement.split(BACK_REFERENCE_OR_BREAK))
    .map(keyOf)
    .filter(({ length }) => length >= SHORTEST_REPLACEMENT);
}
