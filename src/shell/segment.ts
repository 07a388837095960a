/** A word or a heredoc's body, with its quotes removed and its expansions as written. */
export interface Word {
  value: string;
  /** False when the shell would expand it: a variable, a substitution, a glob. */
  literal: boolean;
  /** Its place in the whole command. In a script that had to be unescaped, that script's place. */
  start: number;
  end: number;
}

export interface Redirect {
  operator: '>' | '>>' | '<' | '<>' | '<&' | '>&' | '>|' | '&>' | '&>>';
  descriptor?: number | undefined;
  target: Word;
}

/** A new line counts as `;`. */
export type Joiner = ';' | '&&' | '||' | '|' | '&';

/** The program of a last segment that stands for what was too long or too deep to read. */
export const UNREAD = '…';

/**
 * One simple command. A cmdlet stands as the POSIX command that does the same, except in `written`
 * and `spellings`. Segments are listed in the order in which they would start.
 */
export interface Segment {
  /** The base name of what runs once the wrappers are gone; empty for a bare redirect. */
  program: string;
  /** The program as written, such as `./scripts/test.sh`. */
  path: string;
  /** For git, these start at the subcommand. */
  args: string[];
  /** `args` again, with what else is known of each. */
  words: Word[];
  /** Every word as written, wrappers included and leading assignments left out. */
  written: string[];
  /** Only in PowerShell: the command with its cmdlet and parameters in full, or its path in slashes. */
  spellings?: string[][];
  /** Outermost first, such as `['sudo', 'xargs']`. */
  wrappers: string[];
  /** Those of enclosing groups come first. */
  redirects: Redirect[];
  /** The heredoc or here-string that it reads. */
  heredoc: Word | undefined;
  /** Absent at the start and at the end. */
  before: Joiner | undefined;
  after: Joiner | undefined;
  /** The index of the first segment whose output may reach it by a pipe, or else its own. */
  pipeStart: number;
  /** Where `cd` has led: empty at the start, absent when the way was not literal. */
  directory: string | undefined;
  /** It may not have run, even though the whole command succeeded. */
  conditional: boolean;
  /** The whole command exits 0 only if this ran and did. */
  decisive: boolean;
  /** It is inside a substitution, so its output went to another command. */
  captured: boolean;
  /** It runs in a container or on another host, where paths name other files. */
  remote: boolean;
}

/** The redirect that takes standard output to a file. */
export function outputRedirect(segment: Segment): Redirect | undefined {
  return segment.redirects.findLast(
    ({ operator, descriptor = 1 }) =>
      descriptor === 1 && operator !== '>&' && !operator.startsWith('<'),
  );
}
