import type { Guard } from '../../model/memory/fields.js';
import { matchesPath } from '../../model/memory/path-pattern.js';
import type { ShellAction } from './shell-action.js';

/** What an agent is about to do, or did. Paths are from the repository's root. */
export interface Action {
  writes: readonly string[];
  shell?: ShellAction;
}

export function breaks(guard: Guard, { writes, shell }: Action): boolean {
  if (guard.commands.some((pattern) => shell?.matches(pattern))) return true;
  return guard.paths.some((pattern) => writes.some((path) => matchesPath(pattern, path)));
}

/** False only when no guard can match, which spares loading the shell parser for most commands. */
export function mayBreak({ commands, paths }: Guard, command: string, cwd: string): boolean {
  const text = `${command} ${cwd}`.toLowerCase().replace(/['"\\]/g, '');
  const holds = (pieces: string[]) => pieces.every((piece) => text.includes(piece.toLowerCase()));
  const wordsOf = (pattern: string) =>
    pattern
      .split(/[\s*]+/)
      .filter((word) => !/^-[^-]/.test(word))
      .map((word) => word.slice(word.lastIndexOf('/') + 1));
  const namesOf = (pattern: string) => pattern.replace(/\{.*\}/, '*').split(/[/*]+/);
  return commands.map(wordsOf).some(holds) || paths.map(namesOf).some(holds);
}
