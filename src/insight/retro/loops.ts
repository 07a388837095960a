import { failureLoopsIn, type Fix } from '../../analysis/loops/failure-loops.js';
import { listed } from '../../base/text.js';
import type { SessionEvent } from '../../events/schema.js';
import { rounded, sumOf } from '../counting.js';
import { stepsOf } from './effort.js';

/** The same failure, again and again. */
export interface RecurringFailure {
  command: string;
  attempts: number;
  error: string;
  /** What was done between the last failure and the pass. Null when none was seen. */
  fix: string | null;
  minutes: number;
  event: string;
  at: string;
}

export function recurringFailures(events: readonly SessionEvent[]): RecurringFailure[] {
  const steps = stepsOf(events);
  const repeated = failureLoopsIn(events).filter(({ isRepeated }) => isRepeated);
  return repeated.map(({ command, attempts, error = '', fix, event, at, lastAt }) => {
    const during = steps.filter(
      (step) => step.event.at > at && step.event.at <= (fix?.at ?? lastAt),
    );
    const minutes = rounded(sumOf(during, ({ ms }) => ms) / 60_000);
    return { command, attempts, error, fix: fix ? fixText(fix) : null, minutes, event, at };
  });
}

export function fixText({ command, cured, variant, steps, edits }: Fix): string {
  const changed = edits.length > 0 ? `changed ${listed(edits, 3)}` : undefined;
  if (cured === undefined) return changed ?? `passed as ${command}`;
  const commands = steps.map((step) => step.command);
  const parts = [
    changed,
    commands.length > 0 && `ran ${listed(commands, 2)}`,
    variant && `used ${variant}`,
  ].filter(Boolean);
  return parts.length > 0 ? parts.join('; ') : 'it passed with no change';
}
