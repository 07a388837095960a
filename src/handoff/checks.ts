import { runsOf, testStateIn } from '../analysis/checks/test-state.js';
import { distinct } from '../base/groups.js';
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

export function testsOf(events: readonly SessionEvent[]): Tests {
  const { outcome, isFresh, failure } = testStateIn(events);
  const runs = KINDS.flatMap((kind) => {
    const all = runsOf(events, kind);
    const standing = kind === 'test' ? all.find(({ id }) => id === failure) : undefined;
    return distinct([standing, all.at(-1)]).map((run) => runOf(kind, run));
  });
  return { state: outcome, outdated: outcome !== 'not-run' && !isFresh, runs };
}

function runOf(kind: CheckRun['kind'], run: EventOf<'command'>): CheckRun {
  const result = run.verdicts?.[kind] ?? 'unknown';
  const told = result === 'failed' ? (run.output ?? run.error) : undefined;
  const output = told && excerpt(told, OUTPUT_LENGTH);
  return { kind, command: oneLine(run.command, COMMAND_LENGTH), result, output };
}
