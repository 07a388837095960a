/** One occasion of what may be a recurring mistake. Plain JSON, so that it can be cached. */
export interface Sighting {
  kind: 'lint' | 'path' | 'error';
  /** The same for every occasion of one mistake, whoever made it. */
  key: string;
  event: string;
  at: string;
  /** The rule, the path that is missing, or the error line. */
  subject: string;
  /** What ran, as `callName` gives it. */
  call?: string;
  /** The word of the command that the error blames. */
  culprit?: string;
  /** For a lint rule: what the linter said, and of which file. */
  message?: string;
  file?: string;
  /** For an error: what it blames. Without one, it is a mistake only if something cured it. */
  fault?: Fault;
  cure?: Cure;
}

export type Fault = 'usage' | 'shell' | 'git' | 'http' | 'setup';

/** What made it go away. */
export interface Cure {
  /** As an instruction, such as "run `npm ci` first". */
  advice: string;
  /** The same for cures that differ only in spelling. */
  key: string;
  /** The error itself, or its kind, accounts for it. Otherwise one occasion may be chance. */
  isExplained: boolean;
}
