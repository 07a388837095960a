import { matchesPath } from '../../base/glob/path-pattern.js';
import { mayUseOtherNames, textOf, type Command } from '../../shell/dialect.js';
import type { Guard } from '../../store/memory/fields.js';
import type { ShellAction } from './shell-action.js';

/** What an agent is about to do, or did. Paths are from the repository's root. */
export interface Action {
  writes: readonly string[];
  shell?: ShellAction;
}

/** A command that breaks a guard has every piece of text of one of these lists, once it is `folded`. */
export type Clues = string[][];

/** In `$'\x6epm'`, a word is not spelled as it is run. */
const ESCAPED_LETTER = /\\[0-7xuUc]/;

export function breaks(guard: Omit<Guard, 'action'>, { writes, shell }: Action): boolean {
  if (guard.commands.some((pattern) => shell?.matches(pattern))) return true;
  return guard.paths.some((pattern) => writes.some((path) => matchesPath(pattern, path)));
}

/**
 * Gives a test that is false only for a guard that the command cannot break, which spares loading
 * the shell parser for most commands.
 */
export function mayBreak(given: Command, cwd: string): (guard: { clues?: Clues }) => boolean {
  if (mayUseOtherNames(given)) return () => true;
  const command = textOf(given);
  if (command.includes("$'") && ESCAPED_LETTER.test(command)) return () => true;
  const written = folded(`${command} ${cwd}`);
  // `py` and `py.test` are the only names that lack the program's usual one.
  const text = /PY\b/.test(written) ? `${written} PYTEST PYTHON` : written;
  // While the settings are broken, an earlier release's table may be in use, and that has no clues.
  return ({ clues = [[]] }) =>
    clues.some((pieces) => pieces.every((piece) => text.includes(piece)));
}

/** Without letter case, and without what a shell takes out of a word. */
export function folded(text: string): string {
  return text
    .toLowerCase()
    .toUpperCase()
    .replace(/['"\\$\n]/g, '');
}
