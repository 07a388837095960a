// What tools print about their own results. Every pattern is tied to the start of a line and has
// bounded repeats, so that a scan is linear and a test's name or log is not taken for a verdict.
import { lineStarting } from '../../shell/output-text.js';
import { FAILING_SUMMARIES, PARTIAL_SUMMARIES, PASSING_SUMMARIES } from './test-summaries.js';

/** Lines that name a failed test. */
const FAILED_TEST_NAMES = [
  /--- FAIL: /, // go
  /=== FAIL: /, // gotestsum
  /FAIL {1,3}\S.{0,300} > /, // vitest
  /● .{1,200} › /, // jest
  /\(fail\) /, // bun
  /not ok \d{1,6}\b(?!.{0,300}# (?:TODO|SKIP))/, // TAP
  /\[-\] \S.{0,300} [\d.]{1,9}m?s \([\d.]{1,9}m?s\|/, // Pester
  /\S{1,2} {1,2}Test (?!run with ).{1,300} failed after [\d.]{1,12} seconds/, // Swift Testing
  /(?:FAILED|ERROR) \S{1,300}\.py(?:::| - |$)/, // pytest
  /\S{1,300}::\S{1,300} FAILED/,
  /(?:FAIL|ERROR): (?:test|setUp|tearDown)\w{0,200} \([\w.]{1,300}\)/, // unittest
  /test \S{1,300} (?:.{0,200} )?\.\.\. FAILED/, // cargo
  /(?:FAIL|TIMEOUT|ABORT|SIG[A-Z]{3,4}) \[ {0,9}[\d.]{1,12}s\]/, // nextest
  /(?=.{1,400} FAILED$)\w.{0,200} > /, // gradle
  /\[ERROR\] (?!Tests run).{1,300}<<< (?:FAILURE|ERROR)!/, // surefire
  /rspec \.?\/?\S{1,300}[:[]\d/,
  /Failed \S{1,300} \[[<\d][^\]\n]{0,20}s\]/, // dotnet
  /\[ {2}FAILED {2}\] \w/, // googletest
  /Test Case '.{1,300}' failed/, // XCTest
  /[\w:]{1,200}#test_.{1,300} \[\S{1,300}:\d{1,6}\]:$/, // minitest
];

export const FAILED_TEST = lineStarting(...FAILED_TEST_NAMES);

/** Beyond the summaries, these count only where tests are known to have run. */
export const TESTS_FAILED = lineStarting(
  ...FAILED_TEST_NAMES,
  ...FAILING_SUMMARIES,
  /FAIL(?:$|\t| {1,3}\S{1,200}[./]\w)/, // go, jest, vitest
  /panic: test timed out/,
  /Errors {2}[1-9]\d{0,6} errors?$/, // vitest's unhandled errors
  /No tests? (?:files )?found, exiting with code 1/,
  /✖ failing tests:|# Unhandled error between tests/,
  /[1-9]\d{0,6} (?:failing|fail|failed)$/, // mocha, bun, Playwright
  /[1-9]\d{0,6} (?:uncaught exceptions?|unhandled rejections?)$/, // ava
  /(?:={1,80} )?(?:\d{1,7} \w{1,12}, ){0,6}[1-9]\d{0,6} (?:failed|errors?)(?:, \d{1,7} \w{1,12}){0,6} in \d/,
  /={3,80} (?:FAILURES|ERRORS) ={3}/,
  /error: [Tt]est (?:run )?failed/,
  /Failed tests:|Execution failed for task '\S{0,200}:(?:test\w{0,60}|\w{1,60}Test)'/, // sbt, gradle
  /FAILURES!|ERRORS!/, // PHPUnit
  /Result: FAIL$/,
  // A project's own harness
  /(?:[\w =/.-]{1,40}:? )?[\d/]{1,15} (?:tests? )?passed[,;/| ]{1,3}[1-9]\d{0,6} (?:tests? )?failed/,
  /(?:[\w =/.-]{1,40}:? )?(?:Passed|PASS(?:ED)?)[:=] {0,9}\d{1,7}[,;|\s]{1,9}(?:Failed|FAIL(?:ED)?)[:=] {0,9}[1-9]/,
);

export const TESTS_PASSED = lineStarting(
  ...PASSING_SUMMARIES,
  /(?:={1,80} )?[1-9]\d{0,6} passed(?:, \d{1,7} \w{1,12}){0,6} in \d/,
  /OK \((?:skipped=|expected failures=)|Result: PASS$/,
  /(?:\S{1,2} )?All (?:\d{1,7} )?tests (?:passed|successful)/,
  // A project's own harness
  /(?:[\w =/.-]{1,40}:? )?[1-9][\d/]{0,14} (?:tests? )?passed[,;/| ]{1,3}0 (?:tests? )?failed/,
  /(?:[\w =/.-]{1,40}:? )?(?:Passed|PASS(?:ED)?)[:=] {0,9}[1-9]\d{0,6}[,;|\s]{1,9}(?:Failed|FAIL(?:ED)?)[:=] {0,9}0\b/,
);

/** Some tests passed, which says nothing of the others in the run. */
export const SUITE_PASSED = lineStarting(
  ...PARTIAL_SUMMARIES,
  /PASS$/, // go
  /[1-9]\d{0,6} (?:passing|pass|passed)(?:$| \()/,
);

export const LINT_FAILED = lineStarting(
  /✖ \d{1,7} problems? \([1-9]/, // eslint, stylelint
  /\d{1,6}:\d{1,6} {2,8}error {2}/,
  /ESLint found too many warnings/,
  /\[warn\] Code style issues/, // prettier
  /[1-9]\d{0,6} issues?:$/, // golangci-lint
  /\S{1,300}:\d{1,6}:\d{1,6}: .{1,400} \([a-z\d]{3,20}\)$/,
  /\S{1,300}:\d{1,6}:\d{1,6}: (?:[A-Z]{1,4}\d{3,4}\b|[CWEF]: )/, // ruff, flake8, pylint, rubocop
  /Found [1-9]\d{0,6} errors?(?:\.$| \(\d{1,7} fixed, [1-9])/, // ruff, biome
  /[Ww]ould reformat:? |Diff in \S{1,300}/, // black, ruff, rustfmt
  /\d{1,7} files? inspected, [1-9]\d{0,6} offenses? detected(?!.{0,40}corrected)/,
  /\S.{0,80}\.{3}Failed$/, // pre-commit
  /Failed: {1,8}(?:\S{1,200}, ){0,20}\S{1,200}#lint\b/, // Turborepo
);

export const LINT_PASSED = lineStarting(
  /0 issues\.$/,
  /Finished .{1,80} target\(s\) in /, // clippy
  /All checks passed!|All matched files use Prettier/,
  /✖ \d{1,7} problems? \(0 errors/,
  /✔ No ESLint warnings or errors/,
  /\d{1,7} files? (?:inspected, no offenses|already formatted|would be left unchanged)/,
  /Found \d{1,7} errors? \(\d{1,7} fixed, 0 remaining/,
);

const TYPE_ERRORS = [
  /(?:\S.{0,300}?(?:\(\d{1,6},\d{1,6}\):|:\d{1,6}:\d{1,6} -) )?error (?:TS|CS|MSB|NU|FS)\d{3,5}/,
  /\S{1,300}\.pyi?:\d{1,6}(?::\d{1,6})?(?::| -) error: /, // mypy, pyright
];

export const BUILD_FAILED = lineStarting(
  ...TYPE_ERRORS,
  /Found [1-9]\d{0,6} errors? in /,
  /Failed: {1,8}(?:\S{1,200}, ){0,20}\S{1,200}#(?:build|typecheck)\b/, // Turborepo
  /Build FAILED|\*\* BUILD FAILED|Failed to compile|error during build/,
  /webpack .{0,30}compiled with [1-9]\d{0,4} errors?/,
);

export const BUILD_PASSED = lineStarting(
  /Finished .{1,80} target\(s\) in /, // cargo
  /Build (?:succeeded|complete)|\*\* BUILD SUCCEEDED/,
  /✓ (?:built in|Compiled successfully)|(?:webpack .{0,30})?[Cc]ompiled successfully/,
  /Success: no issues found|0 errors, \d{1,7} warnings?|Found 0 errors/,
);

/** A compiler's complaints. They stop whichever check ran it. */
const COMPILE_ERRORS = [
  ...TYPE_ERRORS,
  /(?:vet: )?\S{1,300}\.go:\d{1,6}:\d{1,6}: /,
  /\S{1,300}\.\w{1,6}:\d{1,6}(?::\d{1,6})?: (?:fatal )?error: /, // gcc, clang, javac, swiftc
  /error\[E\d{4}\]: /,
  /e: \S{1,300}\.kts?:/,
  /\[ERROR\] \S{1,300}:\[\d/,
  /✘ \[ERROR\] /, // esbuild
  /\*\* \(\w{0,20}(?:Compile|Syntax)Error\)/,
];

export const COMPILE_ERROR = lineStarting(...COMPILE_ERRORS);

/** Lines that say that a task failed, and not why. */
const RUNNER_FAILURES = [
  /g?make(?:\[\d{1,3}\])?: \*\*\* (?!.{0,300}\(ignored\))/,
  /npm (?:ERR!|error)(?: |$)/,
  /ELIFECYCLE|ERR_PNPM_\w/,
  /error Command failed with exit code|error: script ".{1,80}" exited/,
  /error: (?:[Rr]ecipe `|could not compile)/,
  /task: Failed to run task|ERROR task failed|ERROR {1,2}run failed|rake aborted!/,
  /(?:\[\w{1,5}\] )?BUILD FAIL(?:ED|URE)|FAILURE: Build failed|FAILED: Build did NOT/,
  /ninja: build stopped/,
  /[\w.-]{1,80}: FAIL code -?\d|evaluation failed :\(|ERROR: {1,4}[\w.-]{1,80}: commands failed/, // tox
  /nox > (?:Session \S{1,200} failed|\* \S{1,200}: failed)/,
  /NX {1,4}(?:Running|Ran) targets? .{1,200} failed/,
];

/** The shell could not start a program. */
const NOT_STARTED =
  /(?:\S{0,40}sh|\(eval\)):.{0,200}(?:command not found|: not found$)|\S{1,200}: No module named |\S{1,200} ?: The term '.{1,200}' is not recognized |'.{1,200}' is not recognized as an internal /;

/** A failure that does not say which check it belongs to. */
export const SOMETHING_FAILED = lineStarting(...COMPILE_ERRORS, ...RUNNER_FAILURES, NOT_STARTED);

export const TASK_FAILED = lineStarting(...RUNNER_FAILURES);

/** The last words of git, an installer or a script. */
export const GAVE_UP = lineStarting(
  /fatal: |error: (?:failed to push|could not apply|Your local changes|pathspec)|CONFLICT \(/,
  /npm (?:ERR!|error) |ERR_PNPM_\w|ERROR: (?:Could not|No matching|Failed)/,
  /Traceback \(most recent call last\):|Node\.js v\d{1,3}\.\d{1,3}\.\d{1,3}$/,
  NOT_STARTED,
);

/** A success that covers every task that the runner was given. */
export const ALL_PASSED = lineStarting(
  /(?:\[INFO\] )?BUILD SUCCESS/,
  /congratulations :\)/, // tox
  /NX {1,4}Successfully ran /,
  /Tasks: {1,8}(?<tasks>[1-9]\d{0,4}) successful, \k<tasks> total/, // Turborepo
);

export const RUNNER_BANNER = lineStarting(
  ...RUNNER_FAILURES,
  /(?:Error: )?Exit code:? \d|exit status \d|Command failed with exit code/,
  /npm (?:warn|WARN|notice)|> \S|\$ \S|Finished in |Node\.js v\d/,
  /FAIL$|FAIL\t|[-=_*~^#⎯─━{}()[\] ]{1,200}$/,
);

export const EXCEPTION = lineStarting(
  /(?:E {3})?(?:Uncaught |Caused by: |Exception in thread "[^"\n]{1,80}" )?[\w.:]{0,120}(?:Error|Exception)(?: \[\w{1,60}\])?: \S/,
  /panic: |fatal error: |thread '.{1,200}' .{0,20}panicked at /,
);

export const COMPLAINT = lineStarting(
  NOT_STARTED,
  /(?:fatal|error|Error|ERROR|FATAL)(?:\[\w{1,20}\])?: \S/,
  /CONFLICT \(|! \[(?:remote )?rejected\]/,
  /\S.{0,300}: (?:[Nn]o such file or directory|[Pp]ermission denied)/,
);
