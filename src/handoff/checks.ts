import type { Summary } from '../analysis/summary/schema.js';
import { oneLine } from '../base/text.js';
import type { EventOf, SessionEvent } from '../events/schema.js';
import { excerpt } from './excerpt.js';

const KINDS = ['test', 'build', 'lint'] as const;
const COMMAND_LENGTH = 240;
const OUTPUT_LENGTH = 600;

export interface CheckRun {
  kind: (typeof KINDS)[number];
  command: string;
  result: 'passed' | 'failed' | 'unknown';
  /** The telling part of a failure's output. */
  output?: string;
}

export interface Tests {
  state: 'passed' | 'failed' | 'unknown' | 'not-run';
  /** Code changed after the last run. */
  outdated: boolean;
  /** The last run of each kind, after the last failure of the tests if that still stands. */
  runs: CheckRun[];
}

export function testsOf({ review_hints: hints }: Summary, events: readonly SessionEvent[]): Tests {
  const commands = events.filter((event) => event.kind === 'command');
  const runs = KINDS.flatMap((kind) => {
    const last = commands.findLast(({ kinds }) => kinds.includes(kind));
    const mayStand = kind === 'test' && hints.tests_passed !== true;
    const failure = commands.findLast(({ verdicts }) => mayStand && verdicts?.test === 'failed');
    return [...new Set([failure, last])].flatMap((run) => (run ? runOf(kind, run) : []));
  });
  let state: Tests['state'] = hints.tests_run ? 'unknown' : 'not-run';
  if (hints.tests_passed !== null) state = hints.tests_passed ? 'passed' : 'failed';
  return { state, outdated: hints.tests_run && !hints.tests_after_last_edit, runs };
}

function runOf(kind: CheckRun['kind'], run: EventOf<'command'>): CheckRun {
  const result = run.verdicts?.[kind] ?? 'unknown';
  const told = result === 'failed' ? (run.output ?? run.error) : undefined;
  const output = told && excerpt(told, OUTPUT_LENGTH);
  return { kind, command: oneLine(run.command, COMMAND_LENGTH), result, output };
}
