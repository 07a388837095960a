/** Which lessons a tool call brings. Hooks and `drift` both ask here. */
import { matchesPath } from '../../base/glob/path-pattern.js';
import { mayUseOtherNames, textOf, type Command } from '../../shell/dialect.js';
import { doesWork } from '../../shell/kinds/work.js';
import { matchesForCalls, matchesForContent, matchesForEdit } from './cues.js';
import { mayBreak } from './guards.js';
import { type Match, matchesForPath } from './select.js';
import type { ShellAction } from './shell-action.js';
import { RecallTable } from './table.js';

/** Paths are from the repository's root. */
export interface ToolUse {
  command?: string;
  shell?: string;
  reads: readonly string[];
  writes: readonly string[];
  /** The text that it writes. */
  content?: string;
}

export interface Triggered extends Match {
  /** A person asked that the call be stopped for it, once. */
  holds?: boolean;
}

/** Where one simple command may end. Only the parser can tell, and it is slow to load. */
const MAY_END_CALL = /[;|&\n]+/;
/** A redirection to a file, or an edit in place. */
const WRITES = /^(?:>|-i)/;
const COMMAND_READ = 2000;

/** The named triggers first. `readShell` is called only for a command that may bring a lesson which `isDue`. */
export async function triggeredBy(
  table: RecallTable,
  use: ToolUse,
  readShell: (command: Command) => ShellAction | Promise<ShellAction>,
  isDue: (match: Triggered) => boolean,
): Promise<Triggered[]> {
  const { command, shell, reads, writes, content } = use;
  const { hasPaths, hasCues } = table.about;
  const holding = (hasPaths && writes.length > 0 && table.get('holding')) || [];
  const named = (paths: readonly string[]) =>
    hasPaths ? paths.flatMap((path) => matchesForPath(table, path)) : [];
  const inferred = !hasCues
    ? []
    : [
        ...[...reads, ...writes].flatMap((path) => matchesForName(table, path)),
        ...(content ? matchesForContent(table, content) : []),
        ...writes.flatMap((path) => matchesForEdit(table, path)),
      ];
  const all = [
    ...named(writes).map((match) => ({ ...match, holds: holding.includes(match.note) })),
    ...named(reads),
    ...(command === undefined ? [] : await forCommand(table, { command, shell }, readShell, isDue)),
    ...inferred,
  ];
  return all.filter(isDue);
}

async function forCommand(
  table: RecallTable,
  command: Command,
  readShell: (command: Command) => ShellAction | Promise<ShellAction>,
  isDue: (match: Triggered) => boolean,
): Promise<Triggered[]> {
  const { hasCommands, hasCues } = table.about;
  const likely = (hasCommands ? (table.get('commands') ?? []) : [])
    .filter(mayBreak(command, ''))
    .map((each) => ({ ...each, score: 1, why: `comes with ${each.pattern}` }))
    .filter(isDue);
  const roughCalls = textOf(command)
    .slice(0, COMMAND_READ)
    .split(MAY_END_CALL)
    .map((call): string[] => call.match(/[^\s'"()]+/g) ?? [])
    .filter(mayDoWork);
  const mayHaveCues =
    hasCues && (mayUseOtherNames(command) || matchesForCalls(table, roughCalls).some(isDue));
  if (likely.length === 0 && !mayHaveCues) return [];
  const shell = await readShell(command);
  return [
    ...likely.filter(({ pattern }) => shell.matches(pattern)),
    ...(mayHaveCues ? matchesForCalls(table, shell.calls) : []),
  ];
}

function matchesForName(table: RecallTable, path: string): Match[] {
  return [...new Set(['', ...path.split('/')])]
    .flatMap((name) => table.get(`named ${name}`) ?? [])
    .filter(([, pattern]) => matchesPath(pattern, path))
    .map(([note]) => ({ note, score: 1, why: `names ${path}` }));
}

/** Most calls only look around, and those bring no plain lesson. */
function mayDoWork([program = '', ...args]: readonly string[]): boolean {
  const writes = args.some((arg) => WRITES.test(arg));
  return writes || doesWork({ program, args, captured: false });
}
