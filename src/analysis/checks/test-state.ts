/** Whether the tests ran, passed and are fresh. Every command that says so takes it from here. */
import { lookUp, put, type Table } from '../../base/table.js';
import { byTime, type EventOf, type SessionEvent } from '../../events/schema.js';
import type { CheckKind } from '../../shell/kinds/classify.js';
import { changesCode } from './code-changes.js';
import { failedTestsIn, includeAll, ranNoTests, type FailedTests } from './failed-tests.js';
import { covers, testSelection, type TestSelection } from './test-selection.js';

type Run = EventOf<'command'>;

interface JudgedRun extends TestSelection {
  event: string;
  at: string;
  /** `aborted`: it failed before it came to any test. `hidden`: nothing shows how it ended. */
  result: 'passed' | 'failed' | 'aborted' | 'hidden';
  failedTests?: FailedTests;
}

/** What must be known of the events so far, in whatever order they came. Plain JSON. */
export interface TestTally {
  lastChange?: { event: string; at: string };
  lastRun?: { event: string; at: string };
  /** The latest verdict on each selection of tests, and apart from that its latest run without one. */
  runs: Table<JudgedRun>;
}

export interface TestState {
  outcome: 'passed' | 'failed' | 'unknown' | 'not-run';
  /** The tests ran after the last change to code. */
  isFresh: boolean;
  /** The ids of the events behind this answer. Without `lastChange`, nothing called for tests. */
  lastChange?: string;
  lastRun?: string;
  /** The latest failure that no later run has cleared. */
  failure?: string;
}

export function emptyTestTally(): TestTally {
  return { runs: {} };
}

export function addToTestTally(tally: TestTally, event: SessionEvent): void {
  const { id, at } = event;
  const isLatest = (known: { at: string } | undefined) => at >= (known?.at ?? '');
  if (event.kind === 'edit' && isLatest(tally.lastChange) && changesCode(event)) {
    tally.lastChange = { event: id, at };
  }
  if (event.kind !== 'command' || !event.kinds.includes('test')) return;
  if (isLatest(tally.lastRun)) tally.lastRun = { event: id, at };

  const result = resultOf(event);
  if (result === undefined) return;
  const selection = testSelection(event);
  const key = JSON.stringify([selection, result === 'hidden' || result === 'aborted']);
  if (isLatest(lookUp(tally.runs, key))) {
    const failedTests = result === 'failed' ? failedTestsIn(event.output ?? '') : undefined;
    put(tally.runs, key, { ...selection, event: id, at, result, failedTests });
  }
}

/** Undefined when another check failed first, so that the tests never started. */
function resultOf({ verdicts = {}, output = '' }: Run): JudgedRun['result'] | undefined {
  if (verdicts.test === 'failed' && ranNoTests(output)) return 'aborted';
  if (verdicts.test) return verdicts.test;
  return Object.values(verdicts).includes('failed') || ranNoTests(output) ? undefined : 'hidden';
}

export function testStateOf({ lastChange, lastRun, runs }: TestTally): TestState {
  const changedAt = lastChange?.at ?? '';
  return {
    ...(lastRun ? outcomeOf(Object.values(runs), changedAt) : { outcome: 'not-run' }),
    isFresh: lastRun !== undefined && lastRun.at >= changedAt,
    lastChange: lastChange?.event,
    lastRun: lastRun?.event,
  };
}

export function testStateIn(events: readonly SessionEvent[]): TestState {
  const tally = emptyTestTally();
  for (const event of events) addToTestTally(tally, event);
  return testStateOf(tally);
}

export function runsOf<Event extends SessionEvent>(events: readonly Event[], kind: CheckKind) {
  return events.filter(
    (event): event is Event & Run => event.kind === 'command' && event.kinds.includes(kind),
  );
}

/**
 * A failure stands until later runs pass that include the tests that failed. It turns unknown when
 * they ran again with a hidden outcome, or when the code changed and only other tests ran since.
 * A pass turns unknown when the code changed and the runs since then were hidden.
 */
function outcomeOf(
  runs: readonly JudgedRun[],
  changedAt: string,
): Pick<TestState, 'outcome' | 'failure'> {
  const passes: JudgedRun[] = [];
  const hidden: JudgedRun[] = [];
  let doubted: string | undefined;
  for (const run of runs.toSorted(byTime).reverse()) {
    if (run.result === 'passed') passes.push(run);
    else if (run.result === 'hidden') hidden.push(run);
    else if (isRepeatedBy(passes, run)) continue;
    else if (isRepeatedBy(hidden, run)) doubted ??= run.event;
    else {
      const mayBeFixed = passes.length + hidden.length > 0 && changedAt > run.at;
      return { outcome: mayBeFixed ? 'unknown' : 'failed', failure: run.event };
    }
  }
  if (doubted) return { outcome: 'unknown', failure: doubted };
  const isFresh = ({ at }: JudgedRun) => at >= changedAt;
  const isKnown = passes.some(isFresh) || (passes.length > 0 && !hidden.some(isFresh));
  return { outcome: isKnown ? 'passed' : 'unknown' };
}

function isRepeatedBy(later: readonly JudgedRun[], failure: JudgedRun): boolean {
  if (failure.result === 'aborted') return later.length > 0;
  if (later.some((run) => covers(run, failure))) return true;
  return failure.failedTests !== undefined && includeAll(later, failure.failedTests);
}
