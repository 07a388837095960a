import type { EventOf, SessionEvent } from '../../model/events.js';
import { parseCommand } from '../../model/shell/parse.js';
import { inPlaceEdit } from '../../model/shell/writes.js';
import type { SessionRecord } from '../../store/index/record.js';
import { isTelling, keyOf } from './line-key.js';

/** One event in which a session put text into files. */
export interface Writing {
  record: SessionRecord;
  event: string;
  time: number;
  /** Undefined for a script, which is taken to write the files that it names. */
  path: string | undefined;
  /** The keys of the lines as it left them, context included, and which of those it added. */
  keys: string[];
  isAdded: boolean[];
  added: Set<string>;
  tellingLines: number;
  /** For a script, its whole text as one key. */
  script?: string;
  /** For `sed -i` and its like, the keys of what it put in. */
  replacements?: string[];
}

const WRITES_FILES =
  /\.write|write_?(text|file|lines)|\bopen\([^)]*['"][wa]|\b(git apply|patch|sed|perl|awk|ed)\b/i;
const SUBSTITUTION = /(?:^|[;\s\d$/])s([/|#@,])(?:\\.|(?!\1).)*\1((?:\\.|(?!\1).)*)\1/g;
const LONGEST_SED_SCRIPT = 2000;
const SHORTEST_REPLACEMENT = 4;

/** Which stored lines `writingsOf` can use, so that the others need not be parsed. */
export function mayWrite(line: string): boolean {
  if (line.includes('"kind":"edit"') || line.includes('"kind":"commit"')) return true;
  return line.includes('"kind":"command"') && WRITES_FILES.test(line.replaceAll('\\', ''));
}

export function writingsOf(record: SessionRecord, events: readonly SessionEvent[]): Writing[] {
  const commands = new Map(
    events.flatMap((event) => (event.kind === 'command' ? [[event.id, event]] : [])),
  );
  return events.flatMap((event): Writing | [] => {
    const base = {
      record,
      event: event.id,
      time: Date.parse(event.at),
      keys: [],
      isAdded: [],
      added: new Set<string>(),
      tellingLines: 0,
    };
    if (event.kind === 'command' && !event.failed && WRITES_FILES.test(event.command)) {
      return { ...base, path: undefined, script: keyOf(event.command.replace(/\\[nt]/g, '')) };
    }
    if (event.kind !== 'edit') return [];
    if (event.patch) return { ...base, path: event.path, ...linesOf(event.patch) };
    // An edit that a command made has that command's id, and a number.
    const command = commands.get(event.id.replace(/:\d+$/, ''));
    return command ? { ...base, path: event.path, replacements: replacementsOf(command) } : [];
  });
}

function linesOf(patch: string): Pick<Writing, 'keys' | 'isAdded' | 'added' | 'tellingLines'> {
  const lines = patch.split('\n').filter((line) => !/^[-\\]/.test(line));
  // A hunk's header stays as a line that matches nothing, so that no run spans two hunks.
  const keys = lines.map((line) => (line.startsWith('@@') ? '\0' : keyOf(line.slice(1))));
  const isAdded = lines.map((line) => line.startsWith('+'));
  return {
    keys,
    isAdded,
    added: new Set(keys.filter((_, position) => isAdded[position])),
    tellingLines: lines.filter((line) => line.startsWith('+') && isTelling(line.slice(1))).length,
  };
}

function replacementsOf({ command }: EventOf<'command'>): string[] {
  const scripts = parseCommand(command).flatMap((segment) => inPlaceEdit(segment)?.scripts ?? []);
  return scripts
    .flatMap(({ value }) => [...value.slice(0, LONGEST_SED_SCRIPT).matchAll(SUBSTITUTION)])
    .flatMap(([, , replacement = '']) => replacement.split(/\\[\dn]|\$\d|(?<!\\)&/))
    .map(keyOf)
    .filter(({ length }) => length >= SHORTEST_REPLACEMENT);
}
