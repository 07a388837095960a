/** The one runner of checks, for `doctor`, `check` and `audit`. */
import { BackstoryError, messageOf } from '../base/errors.js';

export interface Diagnostic {
  status: 'ok' | 'warn' | 'fail';
  message: string;
  /** The next step. Null when none is needed or known. */
  fix: string | null;
}

export interface CheckResult extends Diagnostic {
  name: string;
}

export interface Check<Subject, Found extends Diagnostic = Diagnostic> {
  /** Programs read this in JSON, and give it to `--skip`, so it never changes. */
  name: string;
  /** `earlier` is what the checks before this one found. */
  run(subject: Subject, earlier: readonly CheckResult[]): Found[] | Promise<Found[]>;
}

/** Runs them in order. One that throws has failed, and stops no other. */
export async function runChecks<Subject, Found extends Diagnostic>(
  checks: readonly Check<Subject, Found>[],
  subject: Subject,
): Promise<(CheckResult | (CheckResult & Found))[]> {
  const results: CheckResult[] = [];
  for (const check of checks) {
    const { name } = check;
    try {
      for (const found of await check.run(subject, results)) results.push({ name, ...found });
    } catch (error) {
      results.push({ name, ...failureOf(error) });
    }
  }
  return results;
}

/** With `strict`, a warning counts as a failure. */
export function passes(results: readonly Diagnostic[], strict = false): boolean {
  return results.every(({ status }) => status === 'ok' || (status === 'warn' && !strict));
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
