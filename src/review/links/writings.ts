import type { EventOf, SessionEvent } from '../../events/schema.js';
import { inPlaceEdit } from '../../shell/files/writes.js';
import { parseCommand } from '../../shell/parse.js';
import type { SessionRecord } from '../../store/index/record.js';
import { isTelling, keyOf } from './line-key.js';

/** One event in which a session put text into files. */
export type Writing = Patch | Substitution | Script;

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
const LONGEST_SED_SCRIPT = 2000;
const SHORTEST_REPLACEMENT = 4;
/** It agrees with no text, so nothing is followed from one hunk into the next. */
const HUNK_BREAK: PatchLine = { key: '\n', isAdded: false, isTelling: false };

/** Which stored lines `writingsOf` can use, so that the others need not be parsed. */
export function mayWrite(line: string): boolean {
  if (line.includes('"kind":"edit"') || line.includes('"kind":"commit"')) return true;
  return line.includes('"kind":"command"') && WRITES_FILES.test(line.replaceAll('\\', ''));
}

export function writingsOf(record: SessionRecord, events: readonly SessionEvent[]): Writing[] {
  const commands = new Map(
    events.flatMap((event) => (event.kind === 'command' ? [[event.id, event]] : [])),
  );
  const patched = new Set(
    events.flatMap((event) => (event.kind === 'edit' && event.patch ? commandIdOf(event) : [])),
  );
  return events.flatMap((event): Writing | [] => {
    const source = { record, event: event.id, time: Date.parse(event.at) };
    if (event.kind === 'command') {
      if (event.failed || patched.has(event.id) || !WRITES_FILES.test(event.command)) return [];
      return { kind: 'script', text: keyOf(event.command.replace(/\\[nrt]/g, '')), ...source };
    }
    if (event.kind !== 'edit') return [];
    const { path, patch, tool, op } = event;
    const overwrites = tool === undefined && op === 'write';
    if (patch) return { kind: 'patch', path, hunks: patch, overwrites, ...source };
    const command = commands.get(commandIdOf(event));
    if (!command) return [];
    return { kind: 'substitution', path, replacements: replacementsOf(command), ...source };
  });
}

export function linesOf({ hunks }: Patch): PatchLine[] {
  return hunks
    .split('\n')
    .filter((line) => !/^[-\\]/.test(line))
    .map((line) => {
      if (line.startsWith('@@')) return HUNK_BREAK;
      const key = keyOf(line.slice(1));
      return { key, isAdded: line.startsWith('+'), isTelling: isTelling(key) };
    });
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
