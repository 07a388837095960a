import { describe, expect, test } from 'vitest';
import { tellingOutput } from '../../src/analysis/commands/excerpt.js';
import { judgeCommand } from '../../src/analysis/commands/outcome.js';
import { parseCommand } from '../../src/shell/parse.js';

const judge = (command, exit, output) =>
  judgeCommand({ segments: parseCommand(command), exit, output });

// A command, its kind, its failing output with `»` before the telling line, and its passing output.
const RUNNERS = [
  [
    'node --test',
    'test',
    `ok 1 - reports an error\n»not ok 2 - adds\n  error: '1 == 2'\n# pass 1\n# fail 1`,
    'ok 1 - fails politely\nnot ok 2 - later # TODO\n# pass 1\n# fail 0',
  ],
  [
    'node --test',
    'test',
    '»✖ adds (1.6ms)\n  AssertionError [ERR_ASSERTION]: 1 == 2\nℹ pass 1\nℹ fail 1\n\n✖ failing tests:',
    '✔ reports an error (1.9ms)\nℹ pass 1\nℹ fail 0',
  ],
  [
    'vitest run',
    'test',
    '   × adds 16ms\n» FAIL  v.spec.js > adds\nAssertionError: expected 1 to be 2\n Test Files  1 failed (1)\n      Tests  1 failed | 1 passed (2)',
    'stderr | a.test.js > fails\nError: boom\n Test Files  1 passed (1)\n      Tests  2 passed (2)',
  ],
  [
    'jest',
    'test',
    'FAIL src/a.test.js\n»  ● sum › adds\nTests:       1 failed, 2 passed, 3 total',
    'PASS src/a.test.js\n  ● Console\nTests:       1 skipped, 2 passed, 3 total',
  ],
  [
    'jest',
    'test',
    `FAIL src/a.test.js\n  ● Test suite failed to run\n\n»    Cannot find module './b' from 'a.test.js'\nTest Suites: 1 failed, 1 total`,
    'Tests:       2 passed, 2 total',
  ],
  [
    'turbo test',
    'test',
    '»web:test:  FAIL  a.test.ts > adds\nweb:test:       Tests  1 failed (1)',
    'web:test:       Tests  1 passed (1)',
  ],
  ['mocha', 'test', '»    1) adds\n\n  2 passing (4ms)\n  1 failing', '  2 passing (4ms)'],
  ['bun test', 'test', '»(fail) adds [0.2ms]\n 1 pass\n 1 fail', ' 2 pass\n 0 fail'],
  [
    'pytest',
    'test',
    'E       assert 1 == 2\n»FAILED test_a.py::test_adds - assert 1 == 2\n===== 1 failed, 1 passed in 0.02s =====',
    'test_a.py::test_error PASSED\n2 passed, 1 xfailed in 0.02s',
  ],
  [
    'python -m unittest',
    'test',
    'F.\n»FAIL: test_a (test_a.T.test_a)\nAssertionError: 1 != 2\nRan 2 tests in 0.001s\n\nFAILED (failures=1)',
    'ERROR: retrying (once)\nRan 1 test in 0.000s\n\nOK',
  ],
  [
    'go test ./...',
    'test',
    'ok  \tx/a\t0.1s\n»--- FAIL: TestAdd (0.00s)\nFAIL\nFAIL\tx/b\t0.2s',
    '--- PASS: TestFail (0.00s)\nError: logged\nPASS\nok  \tx/a\t(cached)',
  ],
  [
    'go test ./...',
    'test',
    '# x/a\n»a/a_test.go:4:2: undefined: add\nFAIL\tx/a [build failed]',
    'ok  \tx/a\t0.012s',
  ],
  [
    'cargo test',
    'test',
    '»test adds ... FAILED\ntest result: FAILED. 0 passed; 1 failed; 0 ignored',
    'test result: ok. 1 passed; 0 failed; 0 ignored',
  ],
  [
    'cargo test',
    'test',
    '»error[E0308]: mismatched types\n --> src/lib.rs:1:13\nerror: could not compile `d` (lib test) due to 1 previous error',
    'test error::fails ... ok\ntest result: ok. 1 passed; 0 failed',
  ],
  [
    'cargo nextest run',
    'test',
    '»     Summary [ 0.1s] 3 tests run: 2 passed, 1 failed, 0 skipped',
    '     Summary [ 0.1s] 3 tests run: 3 passed, 0 skipped',
  ],
  [
    'cargo nextest run',
    'test',
    '»     Summary [  60.012s] 2/3 tests run: 1 passed (1 slow), 1 timed out, 0 skipped',
    '     Summary [  60.012s] 3 tests run: 3 passed (1 slow), 2 skipped',
  ],
  [
    'tox',
    'test',
    '»  py311: FAIL code 1 (0.52=setup[0.02]+cmd[0.50] seconds)\n  evaluation failed :( (0.61 seconds)',
    '  py311: OK (0.52=setup[0.02]+cmd[0.50] seconds)\n  congratulations :) (0.61 seconds)',
  ],
  [
    'nox',
    'test',
    '2 passed in 0.02s\nnox > * tests-3.11: success\n»nox > * tests-3.12: failed',
    '2 passed in 0.02s\nnox > Session tests was successful.',
  ],
  [
    'mvn test',
    'test',
    '[ERROR] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0, Time elapsed: 0.1 s <<< FAILURE! -- in a.SumTest\n»[ERROR] a.SumTest.adds -- Time elapsed: 0.1 s <<< FAILURE!\n[INFO] BUILD FAILURE',
    '[INFO] Tests run: 2, Failures: 0, Errors: 0, Skipped: 0',
  ],
  [
    './gradlew test',
    'test',
    '»SumTest > adds() FAILED\n4 tests completed, 1 failed\n> Task :test FAILED',
    'BUILD SUCCESSFUL in 2s',
  ],
  [
    'rspec',
    'test',
    '2 examples, 1 failure\n»rspec ./spec/sum_spec.rb:4 # Sum adds',
    '  1) Math::Sum is pending\n2 examples, 0 failures, 1 pending',
  ],
  [
    'rails test',
    'test',
    'Failure:\n»SumTest#test_adds [test/sum_test.rb:5]:\n3 runs, 3 assertions, 1 failures, 0 errors, 0 skips',
    '3 runs, 3 assertions, 0 failures, 0 errors, 0 skips',
  ],
  [
    'dotnet test',
    'test',
    '»  Failed App.SumTests.Adds [3 ms]\nFailed!  - Failed:     1, Passed:     2',
    'Passed!  - Failed:     0, Passed:     3',
  ],
  [
    'phpunit',
    'test',
    '»1) SumTest::testAdds\nFailed asserting that 1 is 2.\nFAILURES!',
    'OK (2 tests, 2 assertions)',
  ],
  [
    'mix test',
    'test',
    '»  1) test adds (SumTest)\n1 doctest, 2 tests, 1 failure',
    '2 tests, 0 failures',
  ],
  [
    'tsc',
    'build',
    `»\x1b[96mt.ts\x1b[0m(1,7): error TS2322: Type 'string' is not assignable to type 'number'.`,
    '',
  ],
  [
    'mypy .',
    'build',
    '»a.py:1: error: Name "b" is not defined  [name-defined]\nFound 1 error in 1 file (checked 1 source file)',
    'Success: no issues found in 1 source file',
  ],
  [
    'make',
    'build',
    '»a.c:1:5: error: expected expression\nmake: *** [Makefile:2: all] Error 1',
    '',
  ],
  [
    'eslint .',
    'lint',
    `/r/e.js\n»  1:7  error  'a' is assigned a value but never used  no-unused-vars\n\n✖ 1 problem (1 error, 0 warnings)`,
    '✖ 1 problem (0 errors, 1 warning)',
  ],
  [
    'prettier -c .',
    'lint',
    'Checking formatting...\n»[warn] e.js\n[warn] Code style issues found in the above file.',
    'All matched files use Prettier code style!',
  ],
  [
    'ruff check',
    'lint',
    '»F401 [*] `os` imported but unused\n --> a.py:1:8\nFound 1 error.',
    'All checks passed!',
  ],
];

describe.each(RUNNERS)('%s behind a pipe', (command, kind, failing, passing) => {
  test('fails', () => {
    const error = /»(.*)/.exec(failing)[1].replace('\x1b[96m', '').replace('\x1b[0m', '').trim();
    expect(judge(`${command} 2>&1 | tail -40`, 0, failing.replace('»', ''))).toEqual({
      failed: true,
      verdicts: { [kind]: 'failed' },
      error,
    });
  });

  test('passes', () => {
    expect(judge(`${command} 2>&1 | tail -40`, 0, passing)).toEqual({
      failed: false,
      verdicts: { [kind]: 'passed' },
    });
  });
});

describe('which segment failed', () => {
  const FAIL = '--- FAIL: TestAdd (0.00s)';
  const PASS = 'Tests:       2 passed, 2 total';
  const LINT = '  1:7  error  Unexpected var  no-var';
  const TYPE = 'a.ts(1,7): error TS2304: Cannot find name.';
  const OK = 'ok  \tx/a\t0.1s';

  test.each([
    ['go test || true', 0, FAIL, true, { test: 'failed' }],
    ['go test; echo done', 0, `${FAIL}\ndone`, true, { test: 'failed' }],
    ['go test > log 2>&1; tail log', 0, FAIL, true, { test: 'failed' }],
    ['go test', 0, FAIL, false, { test: 'passed' }],
    ['npm test | tail', 0, 'done', false, undefined],
    ['npm test | tail', 0, '', false, undefined],
    ['npm test &', 0, '', false, undefined],
    ['npm test', null, '', false, undefined],
    ['npm test', 137, '', true, undefined],
    ['set -o pipefail; npm test | tail', 0, 'done', false, { test: 'passed' }],
    ['set -e; npm test; ls', 0, '', false, { test: 'passed' }],
    ['go test ./... | head -2', 0, `${OK}\n${OK}`, false, undefined],
    ['go test ./... | grep ok', 0, OK, false, undefined],
    ['tsc | grep a.ts | head', 0, '', false, undefined],
    ['tsc; echo "exit: $?"', 0, 'exit: 0', false, { build: 'passed' }],
    ['tsc && echo fine || echo broken', 0, 'broken', true, { build: 'failed' }],
    ['npm run lint && npm test', 1, LINT, true, { lint: 'failed' }],
    ['npm run lint && npm test', 1, 'hmm', true, undefined],
    ['npm run lint && npm test', 1, FAIL, true, { lint: 'passed', test: 'failed' }],
    ['tsc && npm test', 1, `${TYPE}\n${FAIL}`, true, { build: 'passed', test: 'failed' }],
    ['npm test && tsc', 1, `${TYPE}\n${FAIL}`, true, { test: 'failed' }],
    ['go build && go test', 1, 'a.go:1:2: undefined: b', true, { build: 'failed' }],
    ['npm test && git push', 1, `${PASS}\nerror: failed to push`, true, { test: 'passed' }],
    ['npm test && npm run build', 1, `${PASS}\nhmm`, true, { test: 'passed', build: 'failed' }],
    ['npm test', 1, `${PASS}\nCoverage is too low`, true, { test: 'failed' }],
    ['make test | tail', 0, `${PASS}\nmake: *** [test] Error 1`, true, { test: 'failed' }],
    ['cd x && npm test', 1, 'bash: line 1: cd: x: No such file or directory', true, undefined],
    ['pytest | tail', 0, 'bash: pytest: command not found', true, { test: 'failed' }],
    ['git push 2>&1 | tail', 0, 'fatal: no upstream', true, undefined],
    ['grep x a', 1, '', false, undefined],
    ['npm test | grep FAIL', 1, '', false, undefined],
    ['diff a b', 1, '< error: a', false, undefined],
    ['test -f a && npm start', 1, '', false, undefined],
    ['which x', 1, 'x not found', false, undefined],
    ['ls a 2>/dev/null', 2, '', false, undefined],
    ['grep x a', 2, 'grep: a: No such file or directory', true, undefined],
    ['node a.js && grep x a', 1, 'TypeError: b is not a function', true, undefined],
    ['cat old.log | tail', 0, `${FAIL}\nfatal: x`, false, undefined],
    ['cat old.log; npm test | tail', 0, `${FAIL}\n${PASS}`, false, undefined],
  ])('%s exiting %s with %j', (command, exit, output, failed, verdicts) => {
    const outcome = judge(command, exit, output);
    expect([outcome.failed, outcome.verdicts]).toEqual([failed, verdicts]);
  });
});

test.each([
  [
    'Exit code 1\nnpm error Missing script: "x"\nnpm error\nnpm error   npm run',
    'npm error Missing script: "x"',
  ],
  ['Traceback (most recent call last):\n  File "a.py", line 1\nKeyError: 1', 'KeyError: 1'],
  [
    'Auto-merging a\nCONFLICT (content): Merge conflict in a\nfix it',
    'CONFLICT (content): Merge conflict in a',
  ],
  ['> app@1 go\nPort 80 is taken\nmake: *** [go] Error 1', 'Port 80 is taken'],
  [
    'tool: updates are needed; to apply them:\n\ttool tidy',
    'tool: updates are needed; to apply them:',
  ],
  [`too many arguments\nRun 'tool help' for details.`, 'too many arguments'],
  ['Exit code 1', undefined],
  [`Error: ${'word '.repeat(1000)}`, `Error: ${'word '.repeat(398)}…`],
])('error line %#', (output, error) => {
  expect(judge('./run', 1, output).error).toBe(error);
});

describe('tellingOutput', () => {
  const passes = Array.from({ length: 5000 }, (_, index) => `--- PASS: Test${index} (0.00s)`);

  test('keeps a failure, its context and the closing lines', () => {
    const failure = ['    a_test.go:9: got 1, want 2', '--- FAIL: TestAdd (0.00s)'];
    const output = [...passes, ...failure, ...passes, 'FAIL', 'FAIL\tx/a\t0.2s'].join('\n');
    expect(tellingOutput(output, { failed: true, isCheck: true }).split('\n')).toEqual([
      '…',
      ...failure,
      '…',
      'FAIL',
      'FAIL\tx/a\t0.2s',
    ]);
  });

  test('keeps the verdict of a passing check', () => {
    const output = [...passes, '\x1b[32mTests  9 passed (9)\x1b[0m', 'Duration 1s'].join('\n');
    expect(tellingOutput(output, { failed: false, isCheck: true })).toBe(
      '…\nTests  9 passed (9)\n…',
    );
  });

  test('keeps the first lines of anything else, as last written', () => {
    const output = ['1%\r50%\r100%\r', ...passes].join('\n');
    expect(tellingOutput(output, { failed: false, isCheck: false }).split('\n')).toEqual([
      '100%',
      ...passes.slice(0, 8),
      '…',
    ]);
  });

  test('never cuts inside a word', () => {
    const options = { failed: false, isCheck: false };
    expect(tellingOutput('a'.repeat(1999), options)).toBe('a'.repeat(1999));
    expect(tellingOutput(`key ${'a'.repeat(500_000)}`, options)).toBe('key …\n…');
  });
});
