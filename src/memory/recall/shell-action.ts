/** The part of guards that needs the shell parser. Hooks load it as a bundle of its own. */
import { commandLine, matchesCommand, type Locate } from '../../model/memory/command-pattern.js';
import { fileChanges } from '../../model/shell/changes.js';
import { parseCommand } from '../../model/shell/parse.js';

export interface ShellAction {
  matches: (pattern: string) => boolean;
  /** As written, from where the command starts. */
  writes: string[];
}

export function readShellAction(command: string, locate?: Locate): ShellAction {
  const segments = parseCommand(command);
  const line = commandLine(command, segments, locate);
  // A guard also counts what might not run.
  const certain = segments.map((segment) => ({ ...segment, conditional: false }));
  return {
    matches: (pattern) => matchesCommand(pattern, line),
    writes: fileChanges(certain).map(({ path }) => path),
  };
}
