import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { testStateIn } from '../../src/analysis/checks/test-state.js';
import { discoverChecks } from '../../src/analysis/commands/discovered-checks.js';
import { tellingOutput } from '../../src/analysis/commands/excerpt.js';
import { judgeCommand, kindsOfRun } from '../../src/analysis/commands/outcome.js';
import { rejudged } from '../../src/analysis/commands/rejudge.js';
import { readShellAction } from '../../src/memory/recall/shell-action.js';
import { parseCommand } from '../../src/shell/parse.js';

const FIXTURES = join(import.meta.dirname, '..', 'fixtures', 'runners');
const GREEN = ' 9 pass\n 0 fail\nRan 9 tests across 3 files. [9.00ms]';
const RED = ' 8 pass\n 1 fail\nRan 9 tests across 3 files. [9.00ms]';

function judged(command, output = '', exit = 0) {
  const run = { segments: parseCommand(command), exit, output };
  const discovery = discoverChecks(run);
  const outcome = judgeCommand(run, discovery);
  return {
    kind: 'command',
    command,
    exit,
    output,
    kinds: kindsOfRun(run, discovery, outcome),
    ...outcome,
  };
}

const resultOf = ({ kinds, verdicts }) =>
  kinds.includes('test') ? (verdicts?.test ?? 'unknown') : 'none';
const result = (...run) => resultOf(judged(...run));

/** The fixtures are what the runners printed. These follow the forms in manuals and public logs. */
const NOT_RUN = {
  maven: [
    '[INFO] Tests run: 2, Failures: 0, Errors: 0, Skipped: 0\n[INFO] BUILD SUCCESS',
    '[ERROR] Tests run: 2, Failures: 0, Errors: 1, Skipped: 0',
  ],
  gradle: [
    '> Task :app:test\n> Task :app:check\n\nBUILD SUCCESSFUL in 2s',
    '> Task :app:test FAILED\n\n2 tests completed, 1 failed',
  ],
  sbt: [
    '[info] Tests: succeeded 2, failed 0, canceled 0, ignored 0, pending 0',
    '[info] *** 1 TEST FAILED ***',
  ],
  'vstest in Portuguese': [
    'Aprovado!  – Com falha:     0, Aprovado:     5, Ignorado:     0, Total:     5, Duração: 9 ms',
    'Com falha! – Com falha:     6, Aprovado:    21, Ignorado:     0, Total:    27, Duração: 9 ms',
  ],
  'vstest in Chinese': [
    '已通过! - 失败:     0，通过:     5，已跳过:     0，总计:     5，持续时间: 9 ms',
    '失败!  - 失败:     1，通过:     4，已跳过:     0，总计:     5，持续时间: 9 ms',
  ],
  vstest: [
    'Passed!  - Failed:     0, Passed:     2, Skipped:     0, Total:     2',
    'Failed!  - Failed:     1, Passed:     1, Skipped:     0, Total:     2',
  ],
  'testing platform': [
    'Test run summary: Passed!\n  total: 2\n  failed: 0',
    'Test run summary: Failed!\n  total: 2\n  failed: 1',
  ],
  xctest: [
    '\t Executed 2 tests, with 1 test skipped and 0 failures (0 unexpected) in 0.1 (0.1) seconds',
    '\t Executed 2 tests, with 1 failure (0 unexpected) in 0.1 (0.1) seconds',
  ],
  'swift testing': [
    '✔ Test run with 2 tests in 1 suite passed after 0.001 seconds.',
    '✘ Test run with 2 tests failed after 0.001 seconds with 1 issue.',
  ],
  pester: [
    'Tests Passed: 2, Failed: 0, Skipped: 0, Inconclusive: 0, NotRun: 0',
    'Tests Passed: 2, Failed: 0, Skipped: 0, NotRun: 0\nContainer failed: 1',
  ],
  pest: [
    '  Tests:    1 skipped, 2 passed (2 assertions)',
    '  Tests:    1 failed, 1 passed (2 assertions)',
  ],
  cucumber: ['2 scenarios (2 passed)', '2 scenarios (1 failed, 1 passed)'],
  dart: ['00:01 +2: All tests passed!', '00:01 +1 -1: Some tests failed.'],
};

const SAMPLES = [
  ...readdirSync(FIXTURES).map((file) => [
    ...file.split('.', 2),
    readFileSync(join(FIXTURES, file), 'utf8'),
  ]),
  ...Object.entries(NOT_RUN).flatMap(([name, [passed, failed]]) => [
    [name, 'passed', passed],
    [name, 'failed', failed],
  ]),
];

test.each(SAMPLES)('%s, %s, is known by its output alone', (_, verdict, output) => {
  expect(result('./ci 2>&1 | tee ci.log', output)).toBe(verdict);
  expect(result('./ci', output)).toBe(verdict);
  expect(result('./ci', output, verdict === 'failed' ? 1 : 0)).toBe(verdict);
  expect(result('cat ci.log', output)).toBe('none');

  const long = `${'Preparing the next step\n'.repeat(90)}${output}\n${'Tidying up\n'.repeat(90)}`;
  const kept = tellingOutput(long, { failed: verdict === 'failed', isCheck: true });
  expect(result('./ci | cat', kept), kept).toBe(verdict);
});

test.each([
  'shop:test: ',
  '@shop/cart:test: ',
  'packages/cart test: ',
  '[test] ',
  'web-1  | ',
  '#12 3.141 ',
])('a runner is read behind the label "%s"', (label) => {
  const labelled = (text) => text.replace(/^/gm, label);
  expect([GREEN, RED].map((text) => result('bun verify | tail', labelled(text)))).toEqual([
    'passed',
    'failed',
  ]);
});

test.each([
  'tail -20 /tmp/run.output',
  'cd app && sleep 5 && grep -A3 pass run.log',
  'sort < run.log',
  './prepare && sed -n 1,9p last',
  './prepare; grep -e pass last',
  'gh run view 12 --log-failed | tail',
  'git show HEAD:notes.md',
  'git commit -m "Fix"',
  'curl -s localhost:3000/report',
  'docker compose logs web',
  'kubectl logs job/tests',
  'ssh ci "cat /var/log/run"',
  'doppler run -- cat last',
  'Get-Content run -Tail 5',
  'python summarize.py old.log',
  `python -c "print(open('x').read())"`,
  'npm run logs',
  './show-last-run.sh',
  `printf '${GREEN}'`,
  `announce '${GREEN}'`,
])('%s replays, and is no run', (command) => {
  expect(result(command, GREEN)).toBe('none');
});

test.each([
  ['./ci > ci.log 2>&1; tail ci.log', GREEN, 0, 'passed'],
  ['git stash && ./ci; git stash pop', RED, 0, 'failed'],
  ['./gradlew build', '> Task :test NO-SOURCE\nBUILD SUCCESSFUL in 1s', 0, 'none'],
  ['./ci | grep -e pass -e fail | head -n 5', GREEN, 0, 'passed'],
  ['echo y | ./ci < /dev/null', GREEN, 0, 'passed'],
  ['& ./ci.ps1', GREEN, 0, 'passed'],
  ['./check-links', '12 passed, 0 failed\nPASS', 0, 'none'],
  ['./run-tests.sh | tail', 'Results: 12 passed, 0 failed', 0, 'passed'],
  ['./run-tests.sh | tail', 'Passed: 11  Failed: 1', 0, 'failed'],
  ['bun test | tail', ' 9 pass\n 0 fail\n 2 errors\nRan 9 tests across 3 files.', 0, 'failed'],
  ['bun test | grep pass', ' 9 pass', 0, 'unknown'],
  ['Invoke-Pester', 'Tests Passed: 1, Failed: 1, Skipped: 0', 0, 'failed'],
  ['go test -v ./...', `${RED}\nPASS\nok  \tshop\t0.1s`, 0, 'passed'],
  ['./ci', `${GREEN}\nThe upload was refused`, 1, 'unknown'],
  ['./ci', `${GREEN}\n✖ 2 problems (2 errors, 0 warnings)`, 1, 'passed'],
  ['npm run all', '\n> shop@1.0.0 all\n> eslint . && vitest run --silent\n', 0, 'passed'],
  ['npm run all', '> eslint . && vitest run\n✖ 2 problems (2 errors, 0 warnings)', 1, 'none'],
  ['npm run last', `> cat last\n${GREEN}`, 0, 'none'],
  ['bun all | tail -4', '$ turbo run lint test\n Tasks:    4 successful, 4 total', 0, 'passed'],
])('%s printing %j with status %i: %s', (command, output, exit, expected) => {
  expect(result(command, output, exit)).toBe(expected);
});

describe('an unknown wrapper', () => {
  test.each([
    'doppler run --project shop -- %',
    'op run --env-file=.env -- nice %',
    'aws-vault exec prod %',
    'rtk %',
    'retry --times 3 %',
    'flock /tmp/lock %',
    'nix develop -c %',
    'nix-shell --run "%"',
    'vault-env -- bash -c "cd app && %"',
    'one -- two --three -- %',
    'ssh build-host "cd app && %"',
    'pwsh -NoProfile -Command "%"',
    'cmd /c %',
    './scripts/With-Env.sh %',
    'node scripts/with-env.js %',
    'pnpm with-env %',
  ])('%s hides nothing', (form) => {
    const wrapped = (command) => form.replace('%', command);
    for (const command of ['npm test', 'pytest -q', 'go test ./...']) {
      expect(result(wrapped(command)), command).toBe('passed');
    }
    const denies = (command, pattern) => readShellAction(wrapped(command)).matches(pattern);
    expect(denies('git push origin --force', 'git push --force')).toBe(true);
    expect(denies('flyctl deploy', 'flyctl deploy')).toBe(true);
    expect(denies('rm -fr build', 'rm -rf')).toBe(true);
    expect(denies('git push origin', 'git push --force')).toBe(false);
  });

  test.each([
    'echo %',
    'echo -- %',
    'grep -c "%" README.md',
    'rg -- "%"',
    'git commit -m "%"',
    'git log -- %',
    'man %',
    'tldr %',
    'notify "%"',
    'tracker add %',
    'tracker post --title "%"',
    'backstory search %',
    'npm install %',
    'python -c "%"',
    'Write-Host %',
    'Please run % first',
  ])('%s only mentions it', (form) => {
    for (const command of ['npm test', 'pytest -q']) {
      const line = form.replace('%', command);
      expect([result(line), readShellAction(line).matches(command)]).toEqual(['none', false]);
    }
  });

  test('a subcommand or an input is not taken for a program', () => {
    expect(readShellAction('vercel deploy').matches('deploy')).toBe(false);
    expect(readShellAction('docker rm -f web').matches('rm -f')).toBe(false);
    expect(readShellAction('sha256sum scripts/prod/x').matches('scripts/prod/*')).toBe(false);
    expect(readShellAction('vault run -- scripts/prod/x').matches('scripts/prod/*')).toBe(true);
    expect(readShellAction('vault run -- rm db/1.sql').writes).toEqual(['db/1.sql']);
    expect(result('scoop-search pytest')).toBe('none');
  });
});

describe('the state of the tests', () => {
  const EDIT = { kind: 'edit', path: 'src/cart.js', op: 'write' };
  const stateOf = (...events) =>
    testStateIn(events.map((event, n) => ({ ...event, id: `e${n}`, at: `T${n}` }))).outcome;
  const failed = (command, output = RED) => judged(command, output, 1);
  const ONE_FILE =
    ' FAIL  test/a.test.js > adds\n Test Files  1 failed | 3 passed (4)\n      Tests  1 failed | 9 passed (10)';
  const GO = '--- FAIL: TestAdds (0.00s)\nFAIL\nFAIL\texample.com/shop/cart\t0.1s';

  test.each([
    ['unknown', [failed('npm test'), EDIT, judged('npm test > /dev/null 2>&1; echo done', 'done')]],
    ['unknown', [failed('npm test'), judged('npm test', '', null)]],
    ['failed', [failed('npm test'), judged('npm test -- test/b.test.js | wc -l', '4')]],
    ['unknown', [judged('npm test'), EDIT, judged('npm test | wc -l', '4')]],
    ['passed', [judged('npm test'), judged('npm test | wc -l', '4')]],
    ['passed', [failed('npm test'), judged('npm test | wc -l', '4'), judged('./ci', GREEN)]],
    ['failed', [failed('npm test'), failed('eslint . && npm test', '✖ 1 problem (1 error)')]],
    ['passed', [failed('npm test', ONE_FILE), EDIT, judged('npx vitest run test/a.test.js')]],
    ['unknown', [failed('npm test', ONE_FILE), EDIT, judged('npx vitest run test/b.test.js')]],
    [
      'unknown',
      [
        failed('npm test', ONE_FILE.replaceAll('1 failed', '2 failed')),
        EDIT,
        judged('npx vitest run test/a.test.js'),
      ],
    ],
    ['passed', [failed('go test ./...', GO), EDIT, judged('go test ./cart')]],
    ['passed', [failed('go test ./...', GO), EDIT, judged('go test ./cart -run TestAdds')]],
    ['unknown', [failed('go test ./...', GO), EDIT, judged('go test ./cart -run TestKeeps')]],
    [
      'passed',
      [
        failed('pytest tset', 'ERROR: file or directory not found: tset'),
        judged('pytest tests/a.py'),
      ],
    ],
    ['failed', [judged('pytest'), failed('pytest', 'bash: pytest: command not found')]],
    ['passed', [failed('npm test', 'Error: listen EPERM'), judged('npx mocha test/a.js')]],
    ['failed', [failed('npm test'), judged('./ci test/a.test.js', GREEN)]],
  ])('case %#: %s', (outcome, events) => {
    expect(stateOf(...events)).toBe(outcome);
  });
});

test.each([
  ['passed', { command: './ci', output: GREEN }],
  ['failed', { command: './ci', exit: 1, failed: true, output: `…\n${RED}\n…` }],
  ['passed', { command: 'bun verify', output: '$ vault -- turbo run lint test\n…' }],
  [
    'passed',
    {
      command: 'pwsh -c Invoke-Pester | tail',
      kinds: ['test'],
      output: '…\nTests Passed: 2, Failed: 0',
    },
  ],
  ['none', { command: './ci', output: 'Starting\n…' }],
  [
    'passed',
    { command: './ci | tail', kinds: ['test'], verdicts: { test: 'passed' }, testSummary: true },
  ],
])('stored case %# reads as %s', (expected, stored) => {
  const event = { kind: 'command', kinds: ['other'], exit: 0, failed: false, ...stored };
  expect(resultOf(rejudged(event, {}))).toBe(expected);
});
