import { wordSet } from './arguments.js';
import { checkKinds, type CheckKind, type CommandRules } from './classify.js';
import { ownComplaints } from './complaints.js';
import { errorLine } from './error-line.js';
import { plainText } from './output-text.js';
import { outputRedirect, type Segment } from './segment.js';
import * as signals from './signals.js';

export type Verdict = 'passed' | 'failed';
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

/** One kind of check that one segment makes. */
interface Check {
  kind: CheckKind;
  segment: Segment;
  index: number;
  verdict?: Verdict | undefined;
}

const SIGNALS = {
  test: { failed: signals.TESTS_FAILED, passed: signals.TESTS_PASSED },
  build: { failed: signals.BUILD_FAILED, passed: signals.BUILD_PASSED },
  lint: { failed: signals.LINT_FAILED, passed: signals.LINT_PASSED },
};

/** They answer "no" with status 1. */
const QUESTIONS = wordSet(`grep egrep fgrep rg ag ack diff cmp test [ [[ (( which type command pgrep
  pkill lsof`);
const GIT_QUESTIONS = wordSet('grep diff check-ignore merge-base config show-ref rev-parse');
/** They fail rarely, and never without saying so. */
const RELIABLE =
  wordSet(`cd pushd popd echo printf export set source . true sleep pwd mkdir rm cp mv
  cat ls tail head tee sort wc date exit`);
const VIEWERS = wordSet('cat tail head grep rg sed less');
/** Ended by a person or a supervisor, which says nothing about the code. */
const INTERRUPTED = [130, 137, 143];

export function judgeCommand(run: CommandRun): Outcome {
  const { segments, exit } = run;
  const checks = segments.flatMap((segment, index) =>
    checkKinds(segment, run.rules).map((kind): Check => ({ kind, segment, index })),
  );
  const exitedBadly = exit !== null && exit !== 0;
  if (!exitedBadly && checks.length === 0) return { failed: false };
  if (exit === 0 && checks.every((check) => check.segment.decisive)) {
    for (const check of checks) check.verdict = 'passed';
    return { failed: false, verdicts: byKind(checks) };
  }

  const text = plainText(run.output);
  readVerdicts(checks, run, text);
  const answeredNo = exit === 1 && isAnswer(segments, text);
  if (exitedBadly && !answeredNo && !INTERRUPTED.includes(exit)) blameExit(checks, segments, text);
  passEarlierChecks(checks, segments);

  const verdicts = byKind(checks);
  const failed = (exitedBadly && !answeredNo) || Object.values(verdicts).includes('failed');
  const outcome: Outcome = { failed };
  if (Object.keys(verdicts).length > 0) outcome.verdicts = verdicts;
  const error = failed ? errorLine(text) : undefined;
  if (error) outcome.error = error;
  return outcome;
}

/** A kind has failed if any of its checks has, and has passed if the last of them has. */
function byKind(checks: readonly Check[]): Verdicts {
  const latest = new Map<CheckKind, Verdict | undefined>();
  for (const { kind, verdict } of checks) {
    if (latest.get(kind) !== 'failed') latest.set(kind, verdict);
  }
  return Object.fromEntries([...latest].filter(([, verdict]) => verdict));
}

/** Whether what a check printed could be in the output, directly or through a log. */
function isVisible({ segment, index }: Check, segments: readonly Segment[]): boolean {
  const log = outputRedirect(segment)?.target.value;
  if (log === undefined) return true;
  const errorsToo = segment.redirects.some(
    ({ operator, descriptor }) => descriptor === 2 || operator.startsWith('&'),
  );
  const shownLater = (later: Segment) => VIEWERS.has(later.program) && later.args.includes(log);
  return !errorsToo || segments.slice(index + 1).some(shownLater);
}

function readVerdicts(checks: readonly Check[], run: CommandRun, text: string): void {
  const found = new Map<RegExp, boolean>();
  const shows = (pattern: RegExp) => {
    if (!found.has(pattern)) found.set(pattern, pattern.test(text));
    return found.get(pattern) === true;
  };
  const open: Check[] = [];
  for (const check of checks) {
    const { failed, passed } = SIGNALS[check.kind];
    if (run.exit === 0 && check.segment.decisive) check.verdict = 'passed';
    else if (!isVisible(check, run.segments)) continue;
    else if (shows(failed)) check.verdict = 'failed';
    else if (shows(passed) || shows(signals.ALL_PASSED)) check.verdict = 'passed';
    else open.push(check);
  }
  if (checks.some(hasFailed) || checks.length === 0 || !shows(signals.SOMETHING_FAILED)) return;
  // Checks before one that passed are cleared; of the rest, the first to run met the trouble.
  passEarlierChecks(checks, run.segments);
  const culprit = open.find((check) => !check.verdict);
  if (culprit) culprit.verdict = 'failed';
}

function hasFailed(check: Check): boolean {
  return check.verdict === 'failed';
}

/** Whether status 1 only means that a search found nothing, or that a comparison differed. */
function isAnswer(segments: readonly Segment[], text: string): boolean {
  const last = segments.findLast((segment) => !isReliable(segment));
  if (!last) return false;
  const isQuestion =
    QUESTIONS.has(last.program) ||
    (last.program === 'git' && GIT_QUESTIONS.has(last.args[0] ?? ''));
  if (!isQuestion || ownComplaints(segments, text) !== '') return false;
  // In `make && grep …` the status may be make's, and then make will have said why.
  const others = segments.some((it) => it !== last && it.decisive && mayFailAloud(it));
  return !others || !(signals.SOMETHING_FAILED.test(text) || signals.EXCEPTION.test(text));
}

function isReliable(segment: Segment): boolean {
  return RELIABLE.has(segment.program) || segment.captured;
}

function mayFailAloud(segment: Segment): boolean {
  return !isReliable(segment) && !QUESTIONS.has(segment.program);
}

/** Gives a bad exit status that the output has not explained to the only check that can own it. */
function blameExit(checks: readonly Check[], segments: readonly Segment[], text: string): void {
  if (checks.length === 0 || checks.some(hasFailed)) return;
  const reliable = segments.filter(isReliable);
  const names = reliable.map((segment) => segment.program);
  const complaints = ownComplaints(reliable, text).split(/[:\n] ?/);
  if (names.some((name) => complaints.includes(name))) return;

  const suspects = segments.filter((segment) => segment.decisive && !isReliable(segment));
  const lastPassed = checks.findLast((check) => check.verdict === 'passed')?.segment;
  const remaining = suspects.slice(suspects.findIndex((segment) => segment === lastPassed) + 1);
  // A runner can pass its tests and still fail, as on a coverage threshold.
  const candidates = remaining.length > 0 ? remaining : suspects.slice(-1);
  const blamed = checks.filter((check) => candidates.includes(check.segment));
  const allAreChecks = candidates.every((it) => blamed.some((check) => check.segment === it));
  if (allAreChecks && new Set(blamed.map((check) => check.kind)).size === 1) {
    for (const check of blamed) check.verdict = 'failed';
  }
}

/** In `a && b`, any verdict on `b` shows that `a` succeeded. */
function passEarlierChecks(checks: readonly Check[], segments: readonly Segment[]): void {
  let later: Check | undefined;
  for (const check of checks.toReversed()) {
    if (!check.verdict && later && later.index > check.index) {
      const between = segments.slice(check.index, later.index);
      const chained = between.every(({ after }) => after === '&&' || after === '|');
      const sameFailure = later.kind === check.kind && hasFailed(later);
      if (chained && check.segment.after === '&&' && !sameFailure) check.verdict = 'passed';
    }
    if (check.verdict) later = check;
  }
}
