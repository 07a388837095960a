/** The part of guards that needs the shell parser. Hooks load it as a bundle of its own. */
import { fileChanges } from '../../shell/files/changes.js';
import { parseCommand } from '../../shell/parse.js';
import { commandLine, matchesCommand, type Locate } from '../../shell/patterns/command-pattern.js';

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
