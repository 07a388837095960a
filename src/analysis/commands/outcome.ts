import { ownComplaints } from '../../shell/complaints.js';
import type { CommandKind } from '../../events/schema.js';
import { checkKinds, commandKinds, type CheckKind } from '../../shell/kinds/classify.js';
import { mayReplay } from '../../shell/kinds/replays.js';
import { plainText } from '../../shell/output-text.js';
import type { Segment } from '../../shell/segment.js';
import { discoverChecks, type Discovery, type Evidence } from './discovered-checks.js';
import { errorLine } from './error-line.js';
import { hidesAction, isAnswer, isQuestion, isReliable } from './exit-status.js';
import { PrintedOutput, type Check, type Verdict } from './printed-output.js';
import * as signals from './signals.js';
import { endsInFailure, FAILING_SUMMARY } from './test-summaries.js';

export type Verdicts = Partial<Record<CheckKind, Verdict>>;

export interface CommandRun extends Evidence {
  exit: number | null;
}

export interface Outcome {
  failed: boolean;
  verdicts?: Verdicts;
  error?: string;
}

/** Ended by a person or a supervisor, which says nothing about the code. */
const INTERRUPTED = [130, 137, 143];
const MAX_CHECKS = 50;
const CLOSING_LENGTH = 4000;

export function judgeCommand(run: CommandRun, discovery = discoverChecks(run)): Outcome {
  const { segments, exit, output } = run;
  const checks = findChecks(run, discovery);
  const exitedBadly = exit !== null && exit !== 0;
  const mayHideFailure = checks.length === 0 && segments.some(hidesAction);
  if (!exitedBadly && !mayHideFailure && checks.every((check) => check.verdict === 'passed')) {
    return outcome(false, checks);
  }

  const printed = new PrintedOutput(plainText(output), segments);
  readVerdicts(checks, segments, printed, exit);
  const statusFailed = exitedBadly && !isAnswer(exit, segments, printed);
  if (statusFailed && !INTERRUPTED.includes(exit)) blameStatus(checks, segments, printed);
  for (const check of checks) if (check.isDiscovered) reconsider(check, checks, printed);
  const failed =
    statusFailed ||
    checks.some(hasFailed) ||
    (mayHideFailure && printed.shows(signals.GAVE_UP)) ||
    (checks.some((check) => check.isDiscovered) && printed.shows(signals.TASK_FAILED));
  return outcome(failed, checks, failed ? errorLine(printed.text) : undefined);
}

/** A task that failed, with no word from its tests, may have stopped before them. */
export function kindsOfRun(
  run: CommandRun,
  discovery: Discovery,
  { verdicts }: Outcome,
): CommandKind[] {
  const kinds = commandKinds(run.segments, run.rules, discovery.checks);
  const stoppedEarly =
    !verdicts?.test && !discovery.byOutput && Object.values(verdicts ?? {}).includes('failed');
  if (!stoppedEarly || commandKinds(run.segments, run.rules).includes('test')) return kinds;
  return kinds.filter((kind) => kind !== 'test');
}

function findChecks({ segments, rules, exit, output }: CommandRun, discovery: Discovery): Check[] {
  const checks = segments.flatMap((segment, index) => {
    const discovered = discovery.checks.get(segment);
    return (discovered ?? checkKinds(segment, rules)).map((kind): Check => {
      const verdict = exit === 0 && segment.decisive ? 'passed' : undefined;
      return { kind, segment, index, verdict, isDiscovered: discovered !== undefined };
    });
  });
  // Pester, and many a script, exit with 0 whatever the tests did.
  const last = checks.findLast(({ kind }) => kind === 'test');
  if (last?.verdict) {
    const hasFailures =
      last.segment === discovery.byOutput
        ? FAILING_SUMMARY.test(plainText(output))
        : endsInFailure(plainText(output.slice(-CLOSING_LENGTH)));
    if (hasFailures && !mayReplay(segments)) last.verdict = 'failed';
  }
  return checks.slice(-MAX_CHECKS);
}

/** A task of many steps may fail in any of them, so it takes a check's own words to convict it. */
function reconsider(check: Check, checks: readonly Check[], printed: PrintedOutput): void {
  const said = printed.printedVerdict(check);
  if (!hasFailed(check) || said === 'failed') return;
  if (check.kind === 'build' && printed.shows(signals.COMPILE_ERROR)) return;
  if (check.kind === 'test' && said === 'passed') {
    const isExplained = printed.shows(signals.LINT_FAILED) || printed.shows(signals.BUILD_FAILED);
    check.verdict = isExplained ? 'passed' : undefined;
  } else if (checks.some((other) => other !== check && other.segment === check.segment)) {
    check.verdict = undefined;
  }
}

/** A kind has failed if any of its checks has, and has passed if the last of them has. */
function outcome(failed: boolean, checks: readonly Check[], error?: string): Outcome {
  const result: Outcome = { failed };
  for (const { kind, verdict } of checks) {
    const isLast = checks.findLast((check) => check.kind === kind)?.verdict === verdict;
    if (!verdict || result.verdicts?.[kind] === 'failed') continue;
    if (verdict === 'failed' || isLast) (result.verdicts ??= {})[kind] = verdict;
  }
  if (error) result.error = error;
  return result;
}

function hasFailed(check: Check): boolean {
  return check.verdict === 'failed';
}

function readVerdicts(
  checks: readonly Check[],
  segments: readonly Segment[],
  printed: PrintedOutput,
  exit: number | null,
): void {
  for (const check of checks) check.verdict ??= printed.echoedVerdict(check);
  const read = checks.filter((check) => !check.verdict && printed.isVisible(check));
  for (const check of read) {
    const silent = exit === 0 && printed.wasSilent(check);
    check.verdict = silent ? 'passed' : printed.printedVerdict(check);
  }
  followChains(checks, segments);
  if (read.length === 0 || checks.some(hasFailed)) return;

  // Trouble that names no check belongs to the first that is not known to have passed.
  const open = read.find((check) => !check.verdict);
  if (open) {
    if (printed.shows(signals.SOMETHING_FAILED)) open.verdict = 'failed';
    return;
  }
  // A task can pass its tests and still fail, as on a coverage threshold.
  const last = read.at(-1);
  const isCheck = (segment: Segment) => checks.some((check) => check.segment === segment);
  const onlyChecks = segments.every((it) => isReliable(it) || isQuestion(it) || isCheck(it));
  if (last && onlyChecks && printed.shows(signals.TASK_FAILED)) last.verdict = 'failed';
}

/** Whether `later` runs only if `earlier` succeeds. */
function guards(earlier: Check, later: Check, segments: readonly Segment[]): boolean {
  if (earlier.index >= later.index || earlier.segment.after !== '&&') return false;
  return segments
    .slice(earlier.index, later.index)
    .every(({ after, captured }) => after === '&&' || after === '|' || captured);
}

/** In `a && b`, a verdict on `b` shows that `a` passed, and a failure of `a` that `b` never ran. */
function followChains(checks: readonly Check[], segments: readonly Segment[]): void {
  for (const earlier of checks) {
    const guarded = checks.filter(
      (later) => later.verdict && later.kind !== earlier.kind && guards(earlier, later, segments),
    );
    // Build and lint errors turn up in other tools' output; a test runner's summary does not.
    if (guarded.some((later) => !hasFailed(earlier) || later.kind === 'test')) {
      earlier.verdict = 'passed';
    } else if (hasFailed(earlier)) {
      for (const later of guarded) later.verdict = undefined;
    }
  }
}

/** Gives a bad status that the output has not explained to the only check that can own it. */
function blameStatus(
  checks: readonly Check[],
  segments: readonly Segment[],
  printed: PrintedOutput,
) {
  if (checks.length === 0 || checks.some(hasFailed)) return;
  const reliable = segments.filter(isReliable);
  const speakers = ownComplaints(reliable, printed.text).split(/ ?[:\n] ?/);
  const names = reliable.flatMap(({ program, spellings }) => [program, spellings?.[0]?.[0]]);
  if (speakers.some((speaker) => names.includes(speaker))) return;

  const suspects = segments.filter((segment) => segment.decisive && !isReliable(segment));
  const lastPassed = checks.findLast((check) => check.verdict === 'passed')?.segment;
  const remaining = suspects.slice(suspects.findIndex((segment) => segment === lastPassed) + 1);
  const candidates = remaining.length > 0 ? remaining : suspects.slice(-1);
  const blamed = checks.filter((check) => candidates.includes(check.segment));
  const allAreChecks = candidates.every((it) => blamed.some((check) => check.segment === it));
  if (allAreChecks && new Set(blamed.map((check) => check.kind)).size === 1) {
    for (const check of blamed) check.verdict = 'failed';
  }
}
