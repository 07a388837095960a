import { BackstoryError, messageOf } from '../base/errors.js';
import type { FlushResult } from '../capture/flush.js';
import type { KnownSession } from '../capture/known-sessions.js';
import type { Repository } from '../git/repository.js';

export interface Diagnostic {
  status: 'ok' | 'warn' | 'fail';
  message: string;
  /** The next step. Null when none is needed or known. */
  fix: string | null;
}

export interface CheckResult extends Diagnostic {
  name: string;
}

/** What checks share. */
export interface Examination {
  repository: Repository;
  /** Records what is waiting, as every reading command does. */
  flush(): Promise<FlushResult>;
  sessions(): Promise<KnownSession[]>;
  /** What the checks before this one found. */
  earlier: readonly CheckResult[];
}

export interface Check {
  /** Programs read this in `doctor --json`, so it never changes. */
  name: string;
  run(examination: Examination): Diagnostic[] | Promise<Diagnostic[]>;
}

export function ok(message: string): Diagnostic {
  return { status: 'ok', message, fix: null };
}

export function warn(message: string, fix: string): Diagnostic {
  return { status: 'warn', message, fix };
}

export function fail(message: string, fix: string): Diagnostic {
  return { status: 'fail', message, fix };
}

export function failureOf(error: unknown): Diagnostic {
  const nextStep = error instanceof BackstoryError ? error.nextStep : undefined;
  return { status: 'fail', message: messageOf(error), fix: nextStep ?? null };
}
