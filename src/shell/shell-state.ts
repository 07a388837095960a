import { hasShortOption, operands } from './arguments.js';
import { literalPath } from './paths.js';
import type { Segment } from './segment.js';

/** What a subshell inherits and cannot hand back. */
export interface ShellState {
  directory: string | undefined;
  previous: readonly (string | undefined)[];
  errexit: boolean;
  pipefail: boolean;
  /** An `exit 0` may have skipped all that follows. */
  mayHaveExited: boolean;
}

const MAX_REMEMBERED = 8;

/** A shell that was started in `directory` with these options. */
export function newShell(directory: string | undefined, args: readonly string[]): ShellState {
  return {
    directory,
    previous: [],
    errexit: hasShortOption(args, 'e'),
    pipefail: args.includes('pipefail'),
    mayHaveExited: false,
  };
}

export function applyToShell(segment: Segment, shell: ShellState): void {
  const { program, args, words, conditional } = segment;
  if (program === 'set') {
    if (hasShortOption(args, 'e')) shell.errexit = true;
    if (args.includes('+e')) shell.errexit = false;
    if (args.includes('pipefail')) shell.pipefail = !args.includes('+o');
  } else if (program === 'exit') {
    shell.mayHaveExited ||= args[0] === '0';
  } else if (program === 'popd' || (program === 'cd' && args[0] === '-')) {
    shell.directory = shell.previous.at(-1);
    shell.previous = shell.previous.slice(0, -1);
  } else if (program === 'cd' || program === 'pushd') {
    const [target] = operands(words);
    const directory = target ? literalPath(shell.directory, target) : '~';
    shell.previous = [...shell.previous.slice(-MAX_REMEMBERED), shell.directory];
    shell.directory = conditional ? undefined : directory;
  }
}
