// The lines with which test runners sum up. Each is particular enough to show, whatever the command
// was called, that tests ran. The rules for patterns are those of `signals.ts`.
import { lineStarting } from '../../shell/output-text.js';

export const FAILING_SUMMARIES = [
  // JavaScript
  /(?:Tests?|Test Suites|Test Files):? {1,12}(?:\d{1,7} \w{1,10}, ){0,3}[1-9]\d{0,6} failed/, // jest, vitest, Pest
  /[#ℹ] (?:fail|cancelled) {1,3}[1-9]/, // node, tape
  /\d{1,7} pass\n(?:.{0,100} (?:skip|todo|filtered out)\n){0,3}.{0,100}\b[1-9]\d{0,6} fail$/, // bun
  /0 fail\n.{0,100}\b[1-9]\d{0,6} errors?$/,
  /\d{1,7} passing \(.{1,12}\)\n(?:.{0,100} pending\n)?.{0,100}\b[1-9]\d{0,6} failing$/, // mocha
  /[1-9]\d{0,6} tests? failed$/, // ava
  /[1-9]\d{0,6} failed\n.{0,400}:\d{1,6}:\d{1,6} › /, // Playwright
  /FAILED \| \d{1,7} passed/, // deno
  /Total: {1,9}(?<ran>\d{1,7})\n.{0,100}Passed: {1,9}(?!\k<ran>\n)\d{1,7}\n.{0,100}Skipped: {1,9}0$/, // uvu
  /✖ {1,2}\d{1,7} of \d{1,7} failed \(/, // Cypress
  /(?:.{1,80}: Executed \d{1,7} of \d{1,7} \(|TOTAL: )[1-9]\d{0,6} FAILED/, // Karma
  // Python
  /(?:={1,80} )?(?:\d{1,7} \w{1,12}, ){0,6}[1-9]\d{0,6} (?:failed|errors?)(?:, \d{1,7} \w{1,12}){0,6} in \d{1,6}\.\d\ds/,
  /FAILED \((?:failures|errors|unexpected successes)=/, // unittest, shUnit2
  /\d{1,7} (?:features?|scenarios?) passed, (?:[1-9]\d{0,6} failed|0 failed, [1-9]\d{0,6} error)/, // behave
  // Go
  /FAIL\t\S{1,300}[\t ]{1,8}(?:\d{1,6}\.\d{1,3}s|\[(?:build|setup) failed\])/,
  /\{"Time":"[^"\n]{1,50}","Action":"fail"/,
  /DONE \d{1,7} tests?.{0,40} [1-9]\d{0,6} (?:failure|error)/, // gotestsum
  /FAIL! .{0,60}-- \d{1,7} Passed/, // Ginkgo
  // Rust
  /test result: FAILED/,
  /Summary \[.{1,20}\] .{1,120} [1-9]\d{0,6} (?:failed|exec failed|timed out)/, // nextest
  // The JVM
  /(?:Total t|T)ests run: \d{1,7}, {1,2}(?:Passes: \d{1,7}, )?(?:Failures: [1-9]|Failures: 0, Errors: [1-9])/,
  /\d{1,7} tests? completed, [1-9]\d{0,6} failed|> Task \S{0,200}:(?:test\w{0,60}|\w{1,60}Test) FAILED/, // Gradle
  /\[ {1,12}[1-9]\d{0,6} (?:tests|containers) failed {1,12}\]/, // JUnit's console
  /\*\*\* \d{1,7} TESTS? FAILED|(?:Failed|Error): Total \d{1,7}, Failed \d/, // ScalaTest, sbt
  /Ran \d{1,7} tests containing .{1,30}\n(?!0 failures, 0 errors)\d{1,7} failures/, // Clojure
  // .NET
  /Failed! {1,3}- Failed:|Test Run (?:Failed|Aborted)|Test summary: total: \d{1,7}, failed: [1-9]/,
  /Test run summary: Failed!/,
  // The same line in the system's language: failed, passed, skipped and total, in that order.
  /[^\d\n]{1,30}[!！] {0,4}[-–:][^\d\n]{1,30}[1-9]\d{0,6}(?:[,，、][^\d\n:]{1,20}: {1,8}\d{1,7}){3}[,，、]/,
  // Swift
  /Executed \d{1,7} tests?, with (?:\d{1,7} tests? skipped and )?[1-9]\d{0,6} failure|\*\* TEST (?:EXECUTE )?FAILED/,
  /(?:\S{1,2} {1,2})?Test run with \d{1,7} tests? (?:in \d{1,7} suites? )?failed after/,
  // RSpec, Minitest, ExUnit, Jasmine, Bats and others
  /(?:\d{1,7} propert(?:y|ies), )?\d{1,7} (?:examples?|specs?|tests?|doctests?|runs?), (?:\d{1,7} \w{1,12}, ){0,3}[1-9]\d{0,6} (?:failure|error|invalid)/,
  /\d{1,7} scenarios? \([1-9]\d{0,6} failed/, // Cucumber, Behat
  // PHP
  /Tests: \d{1,7}, Assertions: \d{1,9}, (?:Errors|Failures): [1-9]/,
  // PowerShell
  /Tests Passed: \d{1,7},\s{1,3}Failed: [1-9]|(?:BeforeAll \\ AfterAll|Container) failed: [1-9]/,
  // Others
  /not ok \d{1,6}\b(?!.{0,300}# (?:TODO|SKIP|skip))/, // TAP
  /Files=\d{1,7}, Tests=.{1,200}\nResult: FAIL/, // prove
  /\d{1,3}% tests passed, [1-9]/, // CTest
  /\[ {2}FAILED {2}\] \d{1,7} tests?/, // GoogleTest
  /\/\/\S{1,300} {1,200}FAILED in /, // Bazel
  /\d\d:\d\d \+\d{1,7}.{0,20}: Some tests failed/, // Dart
  /Failed: {1,8}(?:\S{1,200}, ){0,20}\S{1,200}#test\b/, // Turborepo
];

export const PASSING_SUMMARIES = [
  // JavaScript
  /Tests?:? {1,12}(?:\d{1,7} (?:skipped|todos?|risky|incomplete|warnings?|deprecated), ){0,4}[1-9]\d{0,6} passed/,
  /[#ℹ] fail {1,3}0$|# pass {1,3}[1-9]\d{0,6}\n{1,2}# ok$/, // node, tape
  /[1-9]\d{0,6} pass\n(?:.{0,100} (?:skip|todo|filtered out)\n){0,3}.{0,100}\b0 fail$/, // bun
  /0 fail\n(?:.{0,100} expect\(\) calls\n)?.{0,100}Ran [1-9]\d{0,6} tests? across/,
  /[1-9]\d{0,6} tests? passed$/, // ava
  /ok \| [1-9]\d{0,6} passed/, // deno
  /Total: {1,9}(?<total>[1-9]\d{0,6})\n.{0,100}Passed: {1,9}\k<total>\n.{0,100}Skipped: /, // uvu
  /✔ {1,2}All specs passed!|TOTAL: [1-9]\d{0,6} SUCCESS/, // Cypress, Karma
  // Python
  /(?:={1,80} )?[1-9]\d{0,6} passed(?:, \d{1,7} (?:subtests )?\w{1,12}){0,6} in \d{1,6}\.\d\ds/,
  /Ran [1-9]\d{0,6} tests?(?: in .{1,20}|\.)\n(?:.{0,100}\n)?(?:.{0,100} )?OK(?: \(.{1,80}\))?$/, // unittest, shUnit2
  /[1-9]\d{0,6} scenarios? passed, 0 failed/, // behave
  // Go
  /DONE [1-9]\d{0,6} tests?/,
  /SUCCESS! .{0,60}-- [1-9]\d{0,6} Passed/, // Ginkgo
  // Rust
  /Summary \[.{1,20}\] \d{1,7} tests? run: \d{1,7} passed/, // nextest
  // The JVM
  /> Task \S{0,200}:(?:test|test\w{1,40}UnitTest|jvmTest)\n(?:.{0,300}\n){0,30}?BUILD SUCCESSFUL/, // Gradle
  /Tests run: [1-9]\d{0,6}, Failures: 0, Errors: 0/,
  /Total tests run: [1-9]\d{0,6}, (?:Passes: \d{1,7}, )?Failures: 0/, // TestNG
  /\[ {1,12}[1-9]\d{0,6} tests successful {1,12}\]\n\[ {1,12}0 tests failed/, // JUnit's console
  /Tests: succeeded [1-9]\d{0,6}, failed 0|Passed: Total [1-9]\d{0,6}, Failed 0/, // ScalaTest, sbt
  /Ran [1-9]\d{0,6} tests containing .{1,30}\n0 failures, 0 errors/, // Clojure
  // .NET
  /Passed! {1,3}- Failed:|Test Run Successful|Test summary: total: [1-9]\d{0,6}, failed: 0/,
  /Test run summary: Passed!/,
  /[^\d\n]{1,30}[!！] {0,4}[-–:][^\d\n]{1,30}0[,，、][^\d\n:]{1,20}: {1,8}[1-9]\d{0,6}(?:[,，、][^\d\n:]{1,20}: {1,8}\d{1,7}){2}[,，、]/,
  // Swift
  /Executed [1-9]\d{0,6} tests?, with (?:\d{1,7} tests? skipped and )?0 failures|\*\* TEST (?:EXECUTE )?SUCCEEDED/,
  /(?:\S{1,2} {1,2})?Test run with [1-9]\d{0,6} tests? (?:in \d{1,7} suites? )?passed after/,
  // RSpec, Minitest, ExUnit, Jasmine, Bats and others
  /(?:\d{1,7} propert(?:y|ies), )?[1-9]\d{0,6} (?:examples?|specs?|tests?|doctests?|runs?), (?:\d{1,7} \w{1,12}, ){0,2}0 failures/,
  /[1-9]\d{0,6} scenarios? \((?:\d{1,7} skipped, )?\d{1,7} passed\)/, // Cucumber, Behat
  // PHPUnit and JUnit 4
  /OK \([1-9]\d{0,6} tests?|OK, but .{1,80}!\nTests: [1-9]/,
  // PowerShell
  /Tests Passed: [1-9]\d{0,6},\s{1,3}Failed: 0/,
  // Others
  /Files=\d{1,7}, Tests=.{1,200}\nResult: PASS/, // prove
  /100% tests passed|\[ {2}PASSED {2}\] [1-9]|All tests passed \(\d{1,9} assertions? in/, // CTest, GoogleTest, Catch2
  /Executed \d{1,7} out of \d{1,7} tests?: \d{1,7} tests? pass/, // Bazel
  /\d\d:\d\d \+[1-9]\d{0,6}.{0,20}: All tests passed!/, // Dart
];

/** A part passed. The failures of other parts would be on other lines. */
export const PARTIAL_SUMMARIES = [
  /ok[\t ]{1,8}\S{1,300}[\t ]{1,8}(?:\d{1,6}\.\d{1,3}s|\(cached\))/, // Go
  /\{"Time":"[^"\n]{1,50}","Action":"pass","Package":"[^"\n]{1,300}","Elapsed"/,
  /test result: ok\./, // Cargo
  /[1-9]\d{0,6} (?:passing|passed) \([\d.]{1,9}m?[sm]?\)$/, // mocha, Playwright
  /1\.\.[1-9]\d{0,6}\nok 1\b|ok (?<last>\d{1,7})\b.{0,300}\n{1,2}1\.\.\k<last>$/, // TAP
];

export const FAILING_SUMMARY = lineStarting(...FAILING_SUMMARIES);
export const PASSING_SUMMARY = lineStarting(...PASSING_SUMMARIES, ...PARTIAL_SUMMARIES);

/** The places of the summaries that fit `pattern`, as offsets into the text. */
export function summariesIn(text: string, pattern: RegExp): { start: number; end: number }[] {
  return Array.from(text.matchAll(new RegExp(pattern.source, 'gm')), (match) => ({
    start: match.index,
    end: match.index + match[0].length,
  }));
}

export function showsTestSummary(text: string): boolean {
  return PASSING_SUMMARY.test(text) || FAILING_SUMMARY.test(text);
}

/** A suite may log the failures of a runner that it tests, but its own summary comes last. */
export function endsInFailure(text: string): boolean {
  const failure = summariesIn(text, FAILING_SUMMARY).at(-1);
  return failure !== undefined && !PASSING_SUMMARY.test(text.slice(failure.end).replace(/^.*/, ''));
}
