/** A failure that a person can act on. Front ends print it without a stack trace. */
export class BackstoryError extends Error {
  override name = 'BackstoryError';

  constructor(
    message: string,
    readonly nextStep?: string,
  ) {
    super(message);
  }
}

/** The request itself was malformed: a bad flag value, an unknown name. */
export class UsageError extends BackstoryError {
  override name = 'UsageError';
}

export class GitError extends BackstoryError {
  override name = 'GitError';

  constructor(
    command: string,
    readonly stderr: string,
  ) {
    super(
      `git ${command} failed: ${stderr.trim() || 'it gave no reason'}`,
      stderr.includes("couldn't write") ? 'Check whether the disk is full.' : undefined,
    );
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function hasCode(error: unknown, code: string): boolean {
  return error instanceof Error && 'code' in error && error.code === code;
}

/** A settings file that cannot be edited safely. */
export class UnusableSettings extends BackstoryError {
  override name = 'UnusableSettings';
}
