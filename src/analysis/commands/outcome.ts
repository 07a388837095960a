import { ownComplaints } from '../../shell/complaints.js';
import { checkKinds, type CheckKind } from '../../shell/kinds/classify.js';
import type { CommandRules } from '../../shell/kinds/rules.js';
import { plainText } from '../../shell/output-text.js';
import type { Segment } from '../../shell/segment.js';
import { errorLine } from './error-line.js';
import { hidesAction, isAnswer, isQuestion, isReliable } from './exit-status.js';
import { PrintedOutput, type Check, type Verdict } from './printed-output.js';
import * as signals from './signals.js';

export type Verdicts = Partial<Record<CheckKind, Verdict>>;

export interface CommandRun {
  segments: readonly Segment[];
  rules?: CommandRules | undefined;
  exit: number | null;
  output: string;
}

export interface Outcome {
  failed: boolean;
  verdicts?: Verdicts;
  error?: string;
}

/** Ended by a person or a supervisor, which says nothing about the code. */
const INTERRUPTED = [130, 137, 143];
const MAX_CHECKS = 50;

export function judgeCommand({ segments, rules, exit, output }: CommandRun): Outcome {
  const checks = findChecks(segments, rules, exit);
  const exitedBadly = exit !== null && exit !== 0;
  const mayHideFailure = checks.length === 0 && segments.some(hidesAction);
  if (!exitedBadly && !mayHideFailure && checks.every((check) => check.verdict)) {
    return outcome(false, checks);
  }

  const printed = new PrintedOutput(plainText(output), segments);
  readVerdicts(checks, segments, printed, exit);
  const statusFailed = exitedBadly && !isAnswer(exit, segments, printed);
  if (statusFailed && !INTERRUPTED.includes(exit)) blameStatus(checks, segments, printed);
  const failed =
    statusFailed || checks.some(hasFailed) || (mayHideFailure && printed.shows(signals.GAVE_UP));
  return outcome(failed, checks, failed ? errorLine(printed.text) : undefined);
}

function findChecks(
  segments: readonly Segment[],
  rules: CommandRules | undefined,
  exit: number | null,
): Check[] {
  const checks: Check[] = [];
  segments.forEach((segment, index) => {
    const verdict = exit === 0 && segment.decisive ? 'passed' : undefined;
    for (const kind of checkKinds(segment, rules)) checks.push({ kind, segment, index, verdict });
  });
  return checks.slice(-MAX_CHECKS);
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
  const speakers = ownComplaints(reliable, printed.text).split(/[:\n] ?/);
  if (reliable.some(({ program }) => speakers.includes(program))) return;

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
