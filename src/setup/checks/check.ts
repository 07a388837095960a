import type { FlushResult } from '../../capture/flush.js';
import { BackstoryError, messageOf } from '../../git/errors.js';
import type { Repository } from '../../git/repository.js';
import type { KnownSession } from '../transcripts.js';

export interface Finding {
  status: 'ok' | 'warn' | 'fail';
  message: string;
  /** The next step. Null when none is needed or known. */
  fix: string | null;
}

export interface CheckResult extends Finding {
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
  run(examination: Examination): Finding[] | Promise<Finding[]>;
}

export function ok(message: string): Finding {
  return { status: 'ok', message, fix: null };
}

export function warn(message: string, fix: string): Finding {
  return { status: 'warn', message, fix };
}

export function fail(message: string, fix: string): Finding {
  return { status: 'fail', message, fix };
}

export function failureOf(error: unknown): Finding {
  const nextStep = error instanceof BackstoryError ? error.nextStep : undefined;
  return { status: 'fail', message: messageOf(error), fix: nextStep ?? null };
}
