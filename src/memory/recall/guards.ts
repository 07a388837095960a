import { alternativesOf } from '../../model/glob/choices.js';
import { commandWords, isTextPattern } from '../../model/memory/command-words.js';
import { lastPart, withoutLeadingDot } from '../../model/memory/command-words.js';
import type { Guard } from '../../model/memory/fields.js';
import { matchesPath, mayMatchPath } from '../../model/memory/path-pattern.js';
import type { ShellAction } from './shell-action.js';

/** What an agent is about to do, or did. Paths are from the repository's root. */
export interface Action {
  writes: readonly string[];
  shell?: ShellAction;
}

type Patterns = Pick<Guard, 'commands' | 'paths'>;

/** In `$'\x6epm'`, a word is not spelled as it is run. */
const ESCAPED_LETTER = /\\[0-7xuUc]/;

export function breaks(guard: Patterns, { writes, shell }: Action): boolean {
  if (guard.commands.some((pattern) => shell?.matches(pattern))) return true;
  return guard.paths.some((pattern) => writes.some((path) => matchesPath(pattern, path)));
}

/**
 * Gives a test that is false only for a guard that the command cannot break, which spares loading
 * the shell parser for most commands.
 */
export function mayBreak(command: string, cwd: string): (guard: Patterns) => boolean {
  if (command.includes("$'") && ESCAPED_LETTER.test(command)) return () => true;
  const written = folded(`${command} ${cwd}`);
  // The one program whose usual name is no part of its other name.
  const text = written.includes('PY.TEST') ? `${written} PYTEST` : written;
  const isThere = (piece: string) => text.includes(folded(piece));
  return ({ commands, paths }) =>
    commands.some((pattern) => mayMatchCommand(pattern, isThere)) ||
    paths.some((pattern) => mayMatchPath(pattern, isThere));
}

function mayMatchCommand(pattern: string, isThere: (piece: string) => boolean): boolean {
  if (isTextPattern(pattern)) return pattern.split(/[\s*]+/).every(isThere);
  const { program = '*', operands, flags } = commandWords(pattern);
  const mayName = (word: string) => mayMatchPath(`/${withoutLeadingDot(word)}`, isThere);
  const mayRun = (path: string) => {
    const name = lastPart(path);
    // A program may be run by its name alone.
    return (name !== '' && isThere(name)) || mayName(path);
  };
  return (
    alternativesOf(program).some(mayRun) &&
    operands.every(mayName) &&
    flags.every((flag) => !flag.startsWith('--') || flag.split('*').every(isThere))
  );
}

/** Without letter case, and without what a shell takes out of a word. */
function folded(text: string): string {
  return text
    .toLowerCase()
    .toUpperCase()
    .replace(/['"\\$\n]/g, '');
}
