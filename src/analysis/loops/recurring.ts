import { listed } from '../../base/text.js';
import type { EventOf, SessionEvent } from '../../events/schema.js';
import { rounded, sumOf } from '../../insight/counting.js';
import { stepsOf } from '../../insight/retro/effort.js';
import { failureLoopsIn, type Fix } from './failure-loops.js';
import { signatureOf } from './signature.js';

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

type Run = EventOf<'command'>;

interface Streak {
  runs: Run[];
  pass?: Run;
}

const CHECKS = ['test', 'build', 'lint'] as const;

export function recurringFailures(events: readonly SessionEvent[]): RecurringFailure[] {
  const fixes = failureLoopsIn(events).flatMap(({ fix, error }) =>
    fix ? { fix, signature: failureIdentity(error) } : [],
  );
  const steps = stepsOf(events);
  return streaksIn(events).flatMap(({ runs, pass }) => {
    const [first, last] = [runs[0], runs.at(-1)];
    if (!first || !last || !isLoop({ runs, pass }, events)) return [];
    const known = fixes.find(
      ({ fix, signature }) =>
        fix.at >= last.at &&
        fix.at <= (pass?.at ?? '~') &&
        signature === failureIdentity(last.error),
    );
    const end = known?.fix.at ?? pass?.at ?? last.at;
    const during = steps.filter(({ event }) => event.at > first.at && event.at <= end);
    const fix = known ? fixText(known.fix) : pass && changesBetween(events, last, pass);
    const minutes = rounded(sumOf(during, ({ ms }) => ms) / 60_000);
    return {
      command: first.command,
      attempts: runs.length,
      error: first.error ?? '',
      fix: fix ?? null,
      minutes,
      event: first.id,
      at: first.at,
    };
  });
}

/** What made each error go away, by its identity, whether or not it took several attempts. */
export function fixesIn(events: readonly SessionEvent[]): Map<string | undefined, string> {
  return new Map(
    failureLoopsIn(events).flatMap(({ fix, error }) =>
      fix ? [[failureIdentity(error), fixText(fix)] as const] : [],
    ),
  );
}

/** A test's name alone, as in "FAIL: TestTotal", is too short for a signature and still one failure. */
export function failureIdentity(error = ''): string | undefined {
  const words = error.replace(/[\d.]+m?s\b|\d+/g, '').match(/[A-Za-z_][\w/.-]+/g) ?? [];
  const isSpecific = words.some(
    (word) => !/^(exit|code|status|error|fail(ed|ure)?|command|with|tests?|issues?)$/i.test(word),
  );
  return isSpecific ? (signatureOf(error) ?? words.join(' ')) : undefined;
}

/** Failures with one error, up to the run that shows it gone. */
function streaksIn(events: readonly SessionEvent[]): Streak[] {
  const streaks: Streak[] = [];
  const open = new Map<string, Streak>();
  for (const run of events.filter((event) => event.kind === 'command')) {
    for (const [key, streak] of open) {
      if (!streak.runs.some((failed) => clears(run, failed))) continue;
      streak.pass = run;
      open.delete(key);
    }
    const identity = run.failed ? failureIdentity(run.error) : undefined;
    if (identity === undefined) continue;
    const key = `${run.subagent ?? ''} ${identity}`;
    const streak = open.get(key) ?? { runs: [] };
    if (streak.runs.push(run) === 1) streaks.push(streak);
    open.set(key, streak);
  }
  return streaks;
}

function clears(run: Run, failed: Run): boolean {
  if (run.subagent !== failed.subagent) return false;
  const checks = CHECKS.filter((check) => failed.verdicts?.[check] === 'failed');
  return checks.length > 0
    ? checks.every((check) => run.verdicts?.[check] === 'passed')
    : !run.failed && run.command === failed.command;
}

/** Running a failure once more to read it is no loop. Meeting it again after an attempt at a fix is. */
function isLoop({ runs, pass }: Streak, events: readonly SessionEvent[]): boolean {
  const [from = '', to = ''] = [runs[0]?.at, runs.at(-1)?.at];
  const isAttempt = (event: SessionEvent) =>
    event.at > from &&
    event.at < to &&
    (event.kind === 'edit' || (event.kind === 'command' && event.kinds.includes('install')));
  const isCheck = runs.some(
    ({ verdicts }) => verdicts && Object.values(verdicts).includes('failed'),
  );
  if (isCheck && events.some(isAttempt)) return runs.length >= 2;
  // Any other command may be a probe, whose failure is its answer.
  if (!isCheck) return runs.length >= (pass && events.some(isAttempt) ? 2 : 3);
  return runs.length >= 3 && new Set(runs.map(({ command }) => command)).size === 1;
}

function fixText({ variant, steps, edits }: Fix): string {
  const parts = [
    edits.length > 0 && `changed ${listed(edits, 3)}`,
    steps.length > 0 &&
      `ran ${listed(
        steps.map(({ command }) => command),
        2,
      )}`,
    variant && `used ${variant}`,
  ].filter(Boolean);
  return parts.length > 0 ? parts.join('; ') : 'it passed with no change';
}

function changesBetween(events: readonly SessionEvent[], last: Run, pass: Run): string {
  const paths = events.flatMap((event) =>
    event.kind === 'edit' && event.at >= last.at && event.at <= pass.at ? event.path : [],
  );
  return paths.length > 0
    ? `changed ${listed([...new Set(paths)], 3)}`
    : `passed as ${pass.command}`;
}
