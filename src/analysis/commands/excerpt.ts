import { boundedLine, lineStarting, lineTest, plainText } from '../../shell/output-text.js';
import { errorLine } from './error-line.js';
import * as signals from './signals.js';
import { FAILING_SUMMARY, PASSING_SUMMARY, summariesIn } from './test-summaries.js';

const FAILURE_BUDGET = 1500;
const CLOSING_BUDGET = 350;
const SUCCESS_BUDGET = 200;
const CLOSING_LINES = 5;
const MAX_FINDINGS = 30;
const MAX_SUMMARIES = 3;
const GAP = '…';

const signalsFailure = lineTest(
  signals.TESTS_FAILED,
  signals.SOMETHING_FAILED,
  signals.LINT_FAILED,
  signals.EXCEPTION,
  signals.COMPLAINT,
);
const signalsPass = lineTest(
  signals.TESTS_PASSED,
  signals.SUITE_PASSED,
  signals.LINT_PASSED,
  signals.BUILD_PASSED,
  signals.ALL_PASSED,
  lineStarting(/[#ℹ] pass \d|Test (?:Files|Suites)\b|Ran \d{1,7} tests? in|OK$/),
);
const ROUTINE =
  /^\s{0,40}(?:[✓✔] |ok\s|\? {3}|--- PASS|PASS\b|=== (?:RUN|PAUSE|CONT|NAME)|at .{0,300}node:)/;

/** Lines of an output, chosen in order of worth until a budget is spent. */
class Selection {
  private readonly chosen = new Set<number>();
  private size = 0;

  constructor(private readonly lines: readonly string[]) {}

  /** False when the line does not fit. The first line always does. */
  add(index: number, budget: number): boolean {
    const line = this.lines[index];
    if (line === undefined || this.chosen.has(index) || line.trim() === '') return true;
    const size = this.size + boundedLine(line).length + 1;
    if (size > budget && this.chosen.size > 0) return false;
    this.chosen.add(index);
    this.size = size;
    return true;
  }

  toString(): string {
    const kept: string[] = [];
    this.lines.forEach((line, index) => {
      if (this.chosen.has(index)) kept.push(boundedLine(line.trimEnd()));
      else if (kept.at(-1) !== GAP && line.trim() !== '') kept.push(GAP);
    });
    return kept.join('\n');
  }
}

/** The part of a command's output that is worth keeping, in whole lines. */
export function tellingOutput(
  output: string,
  { failed, isCheck }: { failed: boolean; isCheck: boolean },
): string {
  const text = plainText(output).trimEnd();
  if (text.length <= (failed ? FAILURE_BUDGET : SUCCESS_BUDGET)) return text.replace(/^\n+/, '');
  if (failed) return failureExcerpt(text);
  return isCheck ? verdictExcerpt(text) : openingExcerpt(text);
}

function openingExcerpt(text: string): string {
  const lines = text.trimStart().split('\n', SUCCESS_BUDGET);
  const selection = new Selection(lines);
  lines.every((_, index) => selection.add(index, SUCCESS_BUDGET));
  const excerpt = selection.toString();
  const hasMore = lines.length === SUCCESS_BUDGET && !excerpt.endsWith(GAP);
  return hasMore ? `${excerpt}\n${GAP}` : excerpt;
}

/** The lines of the test runners' summaries, from the last summary to the first. */
function summaryLines(text: string, pattern: RegExp): number[] {
  const lineOf = (offset: number) => text.slice(0, offset).split('\n').length - 1;
  return summariesIn(text, pattern)
    .slice(-MAX_SUMMARIES)
    .reverse()
    .flatMap(({ start, end }) => {
      const first = lineOf(start);
      return text
        .slice(start, end)
        .split('\n')
        .map((_, offset) => first + offset);
    });
}

/** Other verdicts come last, so only the closing lines are read for them. */
function verdictExcerpt(text: string): string {
  const lines = text.split('\n');
  const closing = [...lines.keys()].slice(-60).reverse();
  const verdicts = [
    ...summaryLines(text, PASSING_SUMMARY),
    ...closing.filter((index) => signalsPass(lines[index] ?? '')),
  ];
  const selection = new Selection(lines);
  (verdicts.length > 0 ? verdicts : closing).every((index) => selection.add(index, SUCCESS_BUDGET));
  return selection.toString();
}

function failureExcerpt(text: string): string {
  const lines = text.split('\n');
  const selection = new Selection(lines);
  const addTelling = (index: number, budget: number) =>
    ROUTINE.test(lines[index] ?? '') || selection.add(index, budget);
  const addContext = (index: number, offsets: readonly number[]) => {
    for (const offset of offsets) addTelling(index + offset, FAILURE_BUDGET);
  };

  const error = errorLine(text);
  const cause = lines.findIndex((line) => boundedLine(line.trim()) === error);
  selection.add(cause, FAILURE_BUDGET);
  const closingBudget = Math.min((error?.length ?? 0) + CLOSING_BUDGET, FAILURE_BUDGET);
  for (let back = 1; back <= CLOSING_LINES; back++) addTelling(lines.length - back, closingBudget);
  const failing = summaryLines(text, FAILING_SUMMARY);
  for (const index of failing.length > 0 ? failing : summaryLines(text, PASSING_SUMMARY)) {
    selection.add(index, FAILURE_BUDGET);
  }
  if (cause >= 0) addContext(cause, [1, -1, 2, 3]);

  const findings: number[] = [];
  for (let index = 0; index < lines.length && findings.length < MAX_FINDINGS; index++) {
    if (signalsFailure(lines[index] ?? '')) findings.push(index);
  }
  for (const index of findings) selection.add(index, FAILURE_BUDGET - CLOSING_BUDGET);
  for (const index of findings) addContext(index, [1, -1, 2, 3, 4, -2, 5, 6]);
  if (findings.length === 0) {
    [...lines.keys()].reverse().every((index) => addTelling(index, FAILURE_BUDGET));
  }
  return selection.toString();
}

/** Whether lines, or the end of one, are missing from a stored output. */
export function isExcerpt(output: string): boolean {
  return output.split('\n').some((line) => line.endsWith(GAP));
}
