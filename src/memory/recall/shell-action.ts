/** The part of guards and triggers that needs the shell parser. Hooks load it as a bundle of its own. */
import { textOf, type Command } from '../../shell/dialect.js';
import { fileChanges } from '../../shell/files/changes.js';
import { doesWork } from '../../shell/kinds/work.js';
import { parseCommand } from '../../shell/parse.js';
import { commandLine, type Locate, matchesCommand } from '../../shell/patterns/command-pattern.js';
import { withWrapped } from '../../shell/wrapped-commands.js';

export interface ShellAction {
  matches: (pattern: string) => boolean;
  /** As written, from where the command starts. */
  writes: string[];
  /** The words of each simple command that does more than look around, and then the files and variables that are set. */
  calls: string[][];
}

const VARIABLE = /(?<=^|[;&|] *)[A-Z][A-Z\d_]+=\S*/g;

export function readShellAction(command: Command, locate?: Locate): ShellAction {
  const segments = parseCommand(command);
  const line = commandLine(textOf(command), segments, locate);
  // A guard also counts what might not run.
  const certain = withWrapped(segments).map((segment) => ({ ...segment, conditional: false }));
  const writes = fileChanges(certain).map(({ path }) => path);
  const calls = segments
    .filter(doesWork)
    .map(({ written, spellings, path, args }) => (spellings ? [path, ...args] : written));
  return {
    matches: (pattern) => matchesCommand(pattern, line),
    writes,
    calls: [...calls, ['', ...writes, ...(textOf(command).match(VARIABLE) ?? [])]],
  };
}
