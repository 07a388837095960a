import { boundedLine, lineAt, lineStarting } from '../../shell/output-text.js';
import * as signals from './signals.js';

const LOCATED_FINDING = lineStarting(
  /\d{1,6}:\d{1,6} {2,8}error {2}/,
  /\S{1,300}\.\w{1,6}:\d{1,6}:\d{1,6}:? (?!warning|note)\S/,
  /[A-Z]{1,4}\d{3,4} \S.{0,300}\n {0,9}--> /,
  /\[warn\] \S{1,300}$|[Ww]ould reformat:? |Diff in \S/,
);
const MARKED_TEST = lineStarting(
  /[✖✕×✗✘●] (?!failing tests|Test suite failed|\d{1,7} problem|Console)\S/,
  /\d{1,4}\) \S/,
);
const FAILED_PACKAGE = lineStarting(/FAIL[\t ]{1,3}\S/);
const MISSING = lineStarting(/Cannot find module |Failed to (?:load|resolve) /);
const TROUBLE =
  /\b(?:errors?|fail(?:ed|ure|s)?|cannot|can't|could not|couldn't|unable|invalid|unknown|denied|refused|not found|no such|missing|timed out|unexpected|not a|no \w{1,20} found)\b/i;
const NO_TROUBLE = /\b(?:0|no) (?:errors?|fail)|^\s{0,40}(?:[✓✔]|ok |--- PASS|=== RUN|at )/;
/** A runner's own reason, when it never got as far as the task. */
const RUNNER_REASON = /^(?:npm (?:ERR!|error) (?!code|path|Lifecycle|command)\S|make: \*\*\* No )/;
/** Tox and nox also list the environments that passed. */
const FAILED_ENVIRONMENT = /: (?:FAIL code -?\d|(?:commands )?failed$)/;
/** `program: message` */
const SPOKEN = /^[a-z][\w.-]{0,30}: \S/;
const HINT = /^(?:Run|Try|See|Use) .{0,100}(?:help|details)|^[Uu]sage:/;
const GIT_HINT = /^hint:/;
/** Go heads a package's build errors with its name. */
const UNDER_PACKAGE_NAME = /^# \S{1,300}(?: \[\S{1,300}\])?\n(?=\S)(?!#|FAIL)(.*)/m;
const NEVER_BUILT = lineStarting(/FAIL\t.{1,300} \[(?:build|setup) failed\]/);
/** Logs and searches have this form too, so it counts only beside a check's verdict. */
const FILE_AND_LINE = lineStarting(/\S{1,300}\.\w{1,6}:\d{1,6}: (?!warning|note)\S/);
const FAILED_EXPECTATION = lineStarting(
  /\S{1,300}\.\w{1,6}:\d{1,6}: .{0,300}\b(?:[Ee]xpected|want(?:ed)?|got)\b/,
);
const FINDINGS_BY_RULE = lineStarting(/\* [\w-]{1,40}: [1-9]\d{0,6}$/);
const MAX_TRIES = 50;

function firstLine(text: string, pattern: RegExp, skipsBanners = true): string | undefined {
  let rest = text;
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const match = pattern.exec(rest);
    if (!match) return undefined;
    const line = lineAt(rest, match.index);
    if (!skipsBanners || !signals.RUNNER_BANNER.test(line)) return line;
    rest = rest.slice(match.index + line.length);
  }
  return undefined;
}

/** Python ends a traceback with its cause, after any that it was handling. */
function tracebackCause(text: string): string | undefined {
  const start = text.lastIndexOf('Traceback (most recent call last):\n');
  return start < 0 ? undefined : /\n(\S.*)/.exec(text.slice(start))?.[1];
}

/** What lies behind a verdict that only counts findings or names a package. */
function reasonForVerdict(text: string): string | undefined {
  if (NEVER_BUILT.test(text)) return UNDER_PACKAGE_NAME.exec(text)?.[1];
  if (signals.TESTS_FAILED.test(text)) return firstLine(text, FAILED_EXPECTATION);
  return signals.LINT_FAILED.test(text) ? firstLine(text, FILE_AND_LINE) : undefined;
}

/** Git states the problem, may list paths, and then gives hints. */
function sentenceBeforeHints(lines: readonly string[]): string | undefined {
  const firstHint = lines.findIndex((line) => GIT_HINT.test(line));
  return lines.slice(0, Math.max(0, firstHint)).findLast((line) => /^\S+ \S/.test(line));
}

function lastResort(text: string): string | undefined {
  const lines = text.split('\n').filter((line) => line.trim() !== '' && !NO_TROUBLE.test(line));
  const closing = lines.slice(-200);
  const said = closing.filter((line) => !signals.RUNNER_BANNER.test(line));
  const telling = said.filter((line) => !GIT_HINT.test(line));
  return (
    telling.find((line) => TROUBLE.test(line)) ??
    closing.find((line) => RUNNER_REASON.test(line) || FAILED_ENVIRONMENT.test(line)) ??
    firstLine(text, signals.TESTS_FAILED) ??
    firstLine(text, FINDINGS_BY_RULE) ??
    firstLine(text, signals.LINT_FAILED) ??
    sentenceBeforeHints(said) ??
    telling.findLast((line) => SPOKEN.test(line)) ??
    telling.findLast((line) => !HINT.test(line)) ??
    firstLine(text, signals.TESTS_FAILED, false) ??
    firstLine(text, signals.TASK_FAILED, false) ??
    said[0]
  );
}

/** The line of a failed command's plain output that best says why it failed. */
export function errorLine(text: string): string | undefined {
  const line =
    firstLine(text, signals.FAILED_TEST) ??
    firstLine(text, signals.COMPILE_ERROR) ??
    tracebackCause(text) ??
    (signals.TESTS_FAILED.test(text) ? firstLine(text, MARKED_TEST) : undefined) ??
    firstLine(text, LOCATED_FINDING) ??
    firstLine(text, signals.EXCEPTION) ??
    firstLine(text, MISSING) ??
    firstLine(text, signals.COMPLAINT) ??
    reasonForVerdict(text) ??
    firstLine(text, FAILED_PACKAGE, false) ??
    lastResort(text);
  return line === undefined ? undefined : boundedLine(line.trim());
}
