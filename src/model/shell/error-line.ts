import { boundedLine, lineAt, lineStarting } from './output-text.js';
import * as signals from './signals.js';

const LOCATED_FINDING = lineStarting(
  /\d{1,6}:\d{1,6} {2,8}error {2}/,
  /\S{1,300}\.\w{1,6}:\d{1,6}:\d{1,6}:? (?!warning|note)\S/,
  /[A-Z]{1,4}\d{3,4} \S.{0,300}\n {0,9}--> /,
  /\[warn\] \S{1,300}$|[Ww]ould reformat:? |Diff in \S/,
);
const MARKED_TEST = lineStarting(
  /[✖✕×✗✘●] (?!failing tests|\d{1,7} problem|Console)\S/,
  /\d{1,4}\) \S/,
);
const TROUBLE =
  /\b(?:errors?|fail(?:ed|ure|s)?|cannot|can't|could not|couldn't|unable|invalid|unknown|denied|refused|not found|no such|missing|timed out|unexpected|not a|no \w{1,20} found)\b/i;
const NO_TROUBLE = /\b(?:0|no) (?:errors?|fail)|^\s{0,40}(?:[✓✔]|ok |--- PASS|=== RUN|at )/;
const MAX_TRIES = 50;

function firstLine(text: string, pattern: RegExp): string | undefined {
  let rest = text;
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const match = pattern.exec(rest);
    if (!match) return undefined;
    const line = lineAt(rest, match.index);
    if (!signals.RUNNER_BANNER.test(line)) return line;
    rest = rest.slice(match.index + line.length);
  }
  return undefined;
}

/** Python ends a traceback with its cause, after any that it was handling. */
function tracebackCause(text: string): string | undefined {
  const start = text.lastIndexOf('Traceback (most recent call last):\n');
  return start < 0 ? undefined : /\n(\S.*)/.exec(text.slice(start))?.[1];
}

function lastResort(text: string): string | undefined {
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  const closing = lines.slice(-200);
  const telling = closing.filter((line) => !signals.RUNNER_BANNER.test(line));
  const isTrouble = (line: string) => TROUBLE.test(line) && !NO_TROUBLE.test(line);
  return (
    telling.find(isTrouble) ??
    closing.find((line) =>
      /^(?:npm (?:ERR!|error) (?!code|path|Lifecycle)|g?make.*No rule)/.test(line),
    ) ??
    telling.at(-1)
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
    firstLine(text, signals.COMPLAINT) ??
    firstLine(text, signals.TESTS_FAILED) ??
    lastResort(text);
  return line === undefined ? undefined : boundedLine(line.trim());
}
