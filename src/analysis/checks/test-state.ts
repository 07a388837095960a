/** Whether the tests ran, passed and are fresh. Every command that says so takes it from here. */
import { lookUp, put, type Table } from '../../base/table.js';
import { byTime, type EventOf, type SessionEvent } from '../../events/schema.js';
import type { CheckKind } from '../../shell/kinds/classify.js';
import { changesCode } from './code-changes.js';
import { covers, testSelection, type TestSelection } from './test-selection.js';

type Run = EventOf<'command'>;

interface JudgedRun extends TestSelection {
  event: string;
  at: string;
  passed: boolean;
}

/** What must be known of the events so far, in whatever order they came. Plain JSON. */
export interface TestTally {
  lastChange?: { event: string; at: string };
  lastRun?: { event: string; at: string };
  /** The latest verdict on each selection of tests. */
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

  const verdict = event.verdicts?.test;
  if (verdict === undefined) return;
  const selection = testSelection(event.command);
  const key = JSON.stringify(selection);
  if (isLatest(lookUp(tally.runs, key))) {
    put(tally.runs, key, { ...selection, event: id, at, passed: verdict === 'passed' });
  }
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
 * A failure stands until a later run passes that includes its tests. If only other tests passed
 * since, the outcome is still a failure, or unknown when the code has changed in between.
 */
function outcomeOf(
  runs: readonly JudgedRun[],
  changedAt: string,
): Pick<TestState, 'outcome' | 'failure'> {
  const passes: JudgedRun[] = [];
  for (const run of runs.toSorted(byTime).reverse()) {
    if (run.passed) passes.push(run);
    else if (!passes.some((pass) => covers(pass, run))) {
      const mayBeFixed = passes.length > 0 && changedAt > run.at;
      return { outcome: mayBeFixed ? 'unknown' : 'failed', failure: run.event };
    }
  }
  return { outcome: passes.length > 0 ? 'passed' : 'unknown' };
}
