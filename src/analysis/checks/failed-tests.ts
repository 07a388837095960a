/** What a failed run says of which tests failed, so that a narrower run can clear it. */
import { distinct } from '../../base/groups.js';
import { lineStarting } from '../../shell/output-text.js';
import { COMPILE_ERROR, FAILED_TEST, TESTS_FAILED } from '../commands/signals.js';
import { plainPath, type TestSelection } from './test-selection.js';

export interface FailedTests {
  /** The files or packages that hold them, as printed. */
  places: string[];
  /** The lines that name them. */
  lines: string[];
}

/** The run never came to a test: a mistyped path, a wrong flag, a missing program. */
const NOTHING_RAN = lineStarting(
  /No tests? (?:files )?found|Error: No test files found|ERROR: (?:file or directory )?not found: /,
  /(?:={1,80} )?no tests ran in |The following filters did not match|error: no test target named/,
  /no Go files in |stat \S{1,300}: directory not found|Could not open input file|Cannot open file "/,
  /npm (?:ERR!|error) Missing script|error: Script not found|ERR_PNPM_(?:NO_SCRIPT|RECURSIVE_EXEC_FIRST_FAIL {1,2}Command)/,
  /g?make: \*\*\* No rule to make target|\S{1,200}: No module named /,
  /(?:\S{0,40}sh|\(eval\)):.{0,200}(?:command not found|: not found$)/,
  /.{0,100}(?:[Uu]nknown option|[Uu]nrecognized (?:option|arguments)|flag provided but not defined|unexpected argument)\b/,
);
/** The system stopped the runner, as a sandbox does. */
const CRASH = /\b(?:SIG(?:ABRT|KILL|SEGV)|E(?:PERM|ACCES|ADDRINUSE|NOTFOUND|ROFS))\b/;
const FAILED_PLACE = lineStarting(
  /(?:FAIL|FAILED|ERROR|rspec)[\t ]{1,3}(?:\|\S{1,40}\| {1,2})?(?<place>[\w@./-]{1,300}[./][\w-]{1,100})/,
);
const FAILURE_COUNT = /\b([1-9]\d{0,6}) (?:failed|failures?|failing|fail|errors?)\b/g;
const FAILING_COUNT = new RegExp(FAILURE_COUNT.source);
const FILE_COUNT = /Test (?:Files|Suites):? +(\d+) failed/;
/** A stored output holds only so many lines, so a longer list may be cut short. */
const MOST_NAMED = 5;

export function ranNoTests(output: string): boolean {
  if (FAILED_TEST.test(output)) return false;
  if (NOTHING_RAN.test(output)) return !FAILING_COUNT.test(output);
  return (CRASH.test(output) || COMPILE_ERROR.test(output)) && !TESTS_FAILED.test(output);
}

/** Undefined unless the output names all of them. */
export function failedTestsIn(output: string): FailedTests | undefined {
  const all = output.split('\n');
  const lines = distinct(all.filter((line) => FAILED_TEST.test(line)));
  const places = distinct(all.map((line) => FAILED_PLACE.exec(line)?.groups?.place)).map(plainPath);
  const counts = Array.from(output.matchAll(FAILURE_COUNT), ([, count]) => Number(count));
  const hasAllLines = lines.length <= MOST_NAMED && lines.length >= Math.max(0, ...counts);
  const hasAllPlaces = hasAllLines || Number(FILE_COUNT.exec(output)?.[1]) === places.length;
  if (!hasAllPlaces || places.length > MOST_NAMED) return undefined;
  // A package that did not build has no test to name.
  return { places, lines: hasAllLines && lines.length >= places.length ? lines : [] };
}

/** Whether these runs, between them, include each of the tests that failed. */
export function includeAll(
  runs: readonly TestSelection[],
  { places, lines }: FailedTests,
): boolean {
  const paths = runs.flatMap((run) => (run.names.length === 0 ? run.paths : []));
  const names = runs.flatMap((run) => [...run.names, ...run.paths.map(lastPartOf)]);
  const holds = (path: string, place: string) =>
    `/${place}/`.includes(`/${path}/`) || path.endsWith(`/${place}`);
  const isNamed = (line: string) => names.some((name) => namesTest(name, line));
  if (places.length > 0 && places.every((place) => paths.some((path) => holds(path, place))))
    return true;
  return lines.length > 0 && lines.every(isNamed);
}

/** A phrase, or a whole identifier such as `TestAdds`. A shorter word could be anything in the line. */
function namesTest(name: string, line: string): boolean {
  if (name.includes(' ')) return line.includes(name);
  return /^[Tt]est[A-Z_]/.test(name) && line.split(/[^\w.]+/).includes(name) && !name.includes('.');
}

/** `tests/a.py::test_b` names one test. */
function lastPartOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}
