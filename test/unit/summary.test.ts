import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { summarySchema } from '../../src/analysis/summary/schema.js';
import { summarize } from '../../src/analysis/summary/summarize.js';
import { addEvent, emptyTally } from '../../src/analysis/summary/tally.js';
import { reviewNotes, summaryText } from '../../src/analysis/summary/text.js';

const HEADER = { id: 's1', agent: 'claude-code', author: 'Dev <dev@example.com>' };
const minute = (n) => new Date(Date.UTC(2026, 0, 5, 9, n)).toISOString();

const prompt = (text, more = {}) => ({ kind: 'prompt', text, ...more });
const plan = (text) => ({ kind: 'plan', text });
const head = (branch) => ({ kind: 'head', branch });
const commit = (subject) => ({ kind: 'commit', sha: 'abc1234', subject });
const edit = (path, more = {}) => ({
  kind: 'edit',
  tool: 'Edit',
  path,
  op: 'edit',
  added: 4,
  removed: 1,
  ...more,
});
const run = (command, more = {}) => ({
  kind: 'command',
  tool: 'Bash',
  command,
  kinds: ['other'],
  exit: 0,
  failed: false,
  ...more,
});
const pass = (command, kind = 'test') =>
  run(command, { kinds: [kind], verdicts: { [kind]: 'passed' } });
const fail = (command, kind = 'test') =>
  run(command, { kinds: [kind], verdicts: { [kind]: 'failed' }, exit: 1, failed: true });
const usage = (reply, output, more = {}) => ({
  id: `${reply}:${output}`,
  kind: 'usage',
  model: 'm',
  input: 1,
  output,
  cacheRead: 2,
  cacheWrite: 3,
  ...more,
});
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));

const stamped = (events) => events.map((event, n) => ({ id: `e${n}`, at: minute(n), ...event }));

function summaryOf(events) {
  const tally = emptyTally();
  for (const event of stamped(events)) addEvent(tally, event);
  return summarize(HEADER, tally);
}

const SESSION = [
  head('main'),
  prompt('Fix the login crash'),
  { kind: 'read', tool: 'Read', path: 'src/auth/login.ts' },
  { ...fail('npm test'), error: 'TypeError: user is null' },
  { kind: 'refusal', tool: 'Bash', by: 'person' },
  prompt('keep the cache', { via: 'refusal' }),
  { kind: 'tool', tool: 'Edit', path: 'src/auth/token.ts', error: 'String not found' },
  edit('src/auth/login.ts', { patch: '@@ -1 +1 @@ function login(user) {\n+  check(user);' }),
  edit('src/auth/login.ts', { subagent: 'a1' }),
  edit('README.md'),
  pass('npm test'),
  usage('r1', 5),
  usage('r1', 50),
  usage('r2', 7, { subagent: 'a1' }),
  { kind: 'interrupt' },
  { ...prompt('commit it'), at: minute(60) },
  { ...commit('Check the user before login'), branch: 'fix/login', at: minute(62) },
];

describe('a whole session', () => {
  it('becomes summary.json', () => {
    const summary = summaryOf(SESSION);
    expect(summarySchema.parse(summary)).toEqual(summary);
    expect(summary.session).toEqual({
      ...HEADER,
      start: minute(1),
      end: minute(62),
      duration_minutes: 61,
      active_minutes: 15,
      turns: 2,
      type: 'bugfix',
      intent: 'Fix the login crash',
      risk: 'low',
      summary: 'Changed 2 files (+12 -3) in auth and docs, and made 1 commit. Tests passed.',
      branch: 'fix/login',
      branches: ['main', 'fix/login'],
    });
    expect(summary.changes.summary).toEqual({ source: 1, docs: 1 });
    expect(summary.changes.files[1]).toEqual({
      path: 'src/auth/login.ts',
      category: 'source',
      operations: ['edit'],
      editCount: 2,
      editSummary: '+8 -2 in 2 edits: login',
      added: 8,
      removed: 2,
    });
    expect(summary.activity).toEqual({
      tools: { Edit: 4, Bash: 3, Read: 1 },
      commands: { test: ['npm test'], build: [], lint: [], git: [], install: [], other: [] },
      errors: [
        {
          tool: 'Bash',
          message: 'TypeError: user is null',
          command: 'npm test',
          at: minute(3),
          event: 'e3',
        },
        {
          tool: 'Edit',
          message: 'String not found',
          path: 'src/auth/token.ts',
          at: minute(6),
          event: 'e6',
        },
      ],
      refusals: 1,
      interruptions: 1,
      compactions: 0,
      corrections: 0,
      subagents: 1,
    });
    expect(summary.prompts).toEqual(['Fix the login crash', 'keep the cache', 'commit it']);
    expect(summary.usage).toEqual({
      m: {
        main: { input: 1, output: 50, cacheRead: 2, cacheWrite: 3 },
        subagents: { input: 1, output: 7, cacheRead: 2, cacheWrite: 3 },
      },
    });
    expect(summary.omitted).toBeUndefined();
  });

  it('counts a reply once, under the model of its longest form, in any order', () => {
    const forms = [usage('r1', 5, { model: 'early', input: 9 }), usage('r1', 50)];
    for (const events of [forms, forms.toReversed()]) {
      const counted = summaryOf(events).usage;
      expect(Object.keys(counted)).toEqual(['m']);
      expect(counted.m.main).toEqual({ input: 1, output: 50, cacheRead: 2, cacheWrite: 3 });
    }
  });

  it('is dated by a sight of HEAD only when nothing else happened', () => {
    const { session } = summaryOf([head('a'), prompt('hi'), { ...head('b'), at: minute(500) }]);
    expect(session).toMatchObject({ start: minute(1), end: minute(1) });
    expect(summaryOf([head('a')]).session).toMatchObject({ start: minute(0), end: minute(0) });
  });

  it('becomes summary.txt', () => {
    expect(summaryText(summaryOf(SESSION))).toMatchInlineSnapshot(`
      "Fix the login crash

      Changed 2 files (+12 -3) in auth and docs, and made 1 commit. Tests passed.

      Session  s1 (claude-code)
      Author   Dev <dev@example.com>
      Branch   fix/login
      Time     2026-01-05 09:01 UTC, 61 min (15 active), 2 turns
      Type     bugfix
      Risk     low
      Scope    auth, docs

      Changes
        source (1)
          src/auth/login.ts  +8 -2 in 2 edits: login
        docs (1)
          README.md  +4 -1 in 1 edit

      Tools
        Edit 4, Bash 3 and Read 1

      Commands
        test (1)
          npm test

      Errors
        npm test
          TypeError: user is null
        Edit src/auth/token.ts
          String not found

      Commits
        abc1234 Check the user before login

      Review hints
        ok    Tests passed.
        warn  No matching test changed for src/auth/login.ts.
      "
    `);
  });

  it('is the same in any order of events, with the tally cached between them', () => {
    const expected = JSON.stringify(summaryOf(SESSION));
    const orders = fc.shuffledSubarray(stamped(SESSION), { minLength: SESSION.length });
    const property = fc.property(orders, (events) => {
      let tally = emptyTally();
      for (const event of events) {
        addEvent(tally, event);
        tally = JSON.parse(JSON.stringify(tally));
      }
      expect(JSON.stringify(summarize(HEADER, tally))).toBe(expected);
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });

  it('may be empty', () => {
    expect(summarySchema.parse(summaryOf([])).session).toMatchObject({
      intent: 'No request recorded',
      type: 'unknown',
      branch: null,
    });
  });

  it.each(['__proto__', 'constructor'])('takes %s as a name like any other', (name) => {
    const summary = summaryOf([
      head(name),
      edit(name, { tool: name }),
      usage(name, 5, { model: name }),
    ]);
    expect(summary.changes.files.map((file) => file.path)).toEqual([name]);
    expect(Object.entries(summary.activity.tools)).toEqual([[name, 1]]);
    expect(Object.keys(summary.usage)).toEqual([name]);
  });

  it('lets no control character into the text', () => {
    const text = 'red \u001b[31malert\u0007\r\u009b\u202e here';
    const summary = summaryOf([
      head(text),
      prompt(text),
      edit(`${text}.ts`),
      fail(text),
      commit(text),
    ]);
    expect(summary.session.intent).toBe('red alert here');
    expect(summaryText(summary).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u);
  });

  it('stays under 900 KB, with exact totals', { timeout: 60_000 }, () => {
    const summary = summaryOf([
      ...times(65_000, (n) => edit(`src/área${n}/index.ts`)),
      ...times(10_000, (n) => prompt(`${n} ${'語\u0001'.repeat(500)}`)),
      ...times(5_000, (n) => ({ ...fail(`make ${n} ${'語'.repeat(400)}`), tool: `tool${n}` })),
      edit('zz/app.yml'),
    ]);
    const { changes, prompts, activity, review_hints: hints, omitted } = summary;
    expect(Buffer.byteLength(JSON.stringify(summary, null, 2))).toBeLessThan(900_000);
    expect(changes.summary).toEqual({ source: 65_000, config: 1 });
    expect(hints.config_changed).toBe(true);
    expect(changes.files.length + omitted.files).toBe(65_001);
    expect(hints.files_without_tests.length + omitted.files_without_tests).toBe(65_000);
    expect(prompts.length + omitted.prompts).toBe(10_000);
    expect(activity.errors.length + omitted.errors).toBe(5_000);
    expect(activity.commands.test.length + omitted.commands).toBe(5_000);
  });
});

it('shows the latest errors, and says that the others came before', () => {
  const events = times(7, (n) => ({ ...fail(`try ${n}`), error: `error ${n}` }));
  expect(summaryText(summaryOf(events))).toContain('Errors\n  … 2 earlier errors\n  try 2\n');
});

describe('intent', () => {
  const log = 'TypeError: cart is undefined\n    at total (cart.js:3:9)';
  const code = edit('src/cart.ts');
  it.each([
    ['bump lodash', [prompt('bump lodash'), commit('Update deps')]],
    ['ログイン画面のバグを修正して', [prompt('ログイン画面のバグを修正して'), commit('Fix it')]],
    [
      'Add a cart page',
      [prompt('opus', { command: '/model' }), prompt('hi'), prompt('Add a cart page')],
    ],
    [
      'Cache the prices',
      [plan('# Plan: Cache the prices\n\n## Context'), prompt('also rename things')],
    ],
    ['Prices load slowly.', [prompt('yes'), plan('# Plan\n## Context\nPrices load slowly.')]],
    [
      'Round totals',
      [prompt('continue'), code, prompt('make it shorter, simpler'), commit('Round totals')],
    ],
    [
      'Round totals',
      [prompt('https://example.com/t/12'), prompt('use half cents'), commit('Round totals')],
    ],
    ['Round cart totals', [head('dev/round-cart-totals'), prompt('go ahead'), code]],
    [
      'review PR #7 — on branch round-totals',
      [
        head('round-totals'),
        prompt('https://example.com/a/b/pull/7', { command: '/review' }),
        code,
      ],
    ],
    ['Round totals', [commit('Initial commit'), { ...commit('Round totals'), sha: 'def5678' }]],
    ['open the cart; total is off', [prompt('B) open the cart\n\ntotal is off')]],
    ['Change src/cart.ts', [head('main'), prompt('ok'), code]],
    ['Investigate: TypeError: cart is undefined', [prompt(log)]],
    ['fix this: TypeError: cart is undefined', [prompt(`fix this:\n\`\`\`\n${log}\n\`\`\``)]],
    ['Why does checkout crash?', [prompt(`${log}\n\nWhy does checkout crash?`)]],
    ['Release notes', [prompt('', { command: '/team:release-notes' })]],
    ['review the cart code', [prompt('the cart code', { command: '/review' })]],
    ['Rebase PR #7 onto main', [prompt('Rebase https://example.com/a/b/pull/7 onto main')]],
    [
      'address the review comments — Round totals',
      [prompt('address the review comments'), commit('Round totals')],
    ],
    [
      'Move the price rules out of the checkout page.',
      [prompt(`Move the price rules out of the checkout page. ${'They are long, '.repeat(9)}`)],
    ],
    ...[
      '<Button> does not render its icon on Safari',
      '$PATH is not respected by the installer',
      '+1, now add pagination to the users table',
      'src/auth.ts:42: remove the duplicate check here',
    ].map((typed) => [typed, [prompt(typed), edit('a.ts')]]),
    ['add dark mode; fix the header', [prompt('- [ ] add dark mode\n[x] fix the header')]],
    ['$ make deploy nothing to do', [prompt('$ make deploy\n---\nnothing to do')]],
    ['Change a.ts', [prompt('$ make deploy'), edit('a.ts')]],
  ])('is %j', (intent, events) => {
    expect(summaryOf(events).session.intent).toBe(intent);
  });
});

describe('type', () => {
  const code = edit('src/cart.ts');
  const test = edit('src/cart.test.ts', { added: 40 });
  it.each([
    ['bugfix', 'Fix the login crash', [code]],
    ['bugfix', 'Fix the rounding and add a test', [code, test]],
    ['bugfix', 'why is the total negative?', [code]],
    ['bugfix', 'continue', [code, commit('fix(cart): add rounding')]],
    ['bugfix', 'Fix the crash on start', [edit('app.yml')]],
    ['feature', 'Add coupons and tests for it', [code, test]],
    ['feature', 'Add an error page', [code]],
    ['feature', 'Add a deploy button to the settings page', [code]],
    [
      'refactor',
      'Extract the tax rules into a module',
      [code, edit('src/tax.ts', { op: 'write', removed: 0 })],
    ],
    ['refactor', 'weiter', [head('refactor/warenkorb'), code]],
    ['bugfix', 'The new export feature drops rows, which is a problem', [code]],
    ['feature', 'Reject names that are too long', [code]],
    ['perf', 'Checkout takes way too long', [code]],
    ['docs', 'Write a form for bug reports', [edit('.github/ISSUE_TEMPLATE/bug.yml')]],
    ['perf', 'Why are the tests slow?', [prompt('change the tests'), test, commit('Split tests')]],
    ['feature', 'Add coupons', [code, prompt('fix that'), prompt('still broken')]],
    ['debug', 'Why does checkout fail?', []],
    ['test', 'Add tests for the cart', [test]],
    ['test', 'Write unit tests for the cart', [code, test]],
    ['docs', 'Fix the install steps', [edit('README.md')]],
    ['docs', 'Add docstrings to the cart', [code]],
    ['devops', 'Fix the build', [edit('.github/workflows/ci.yml')]],
    ['upgrade', 'bump lodash', []],
    ['upgrade', 'Upgrade React and fix what breaks', [edit('package.json'), code]],
    ['config', 'Turn on strict mode', [edit('tsconfig.json')]],
    ['style', 'Fix the lint errors', [code]],
    ['security', 'Fix the SQL injection in search', [code]],
    ['perf', 'The cart is slow, add a cache', [code]],
    ['unknown', 'How does the cart work?', []],
  ])('is %s for %j', (type, text, events) => {
    expect(summaryOf([prompt(text), ...events]).session.type).toBe(type);
  });
});

describe('scope', () => {
  it.each([
    ['src/auth/handlers/login.ts', 'auth'],
    ['cmd/shop/internal/billing/tax.go', 'billing'],
    ['src/main/java/com/acme/orders/Order.java', 'orders'],
    ['app/models/user.rb', 'user'],
    ['packages/editor/src/index.ts', 'editor'],
  ])('of %s is %s', (path, area) => {
    expect(summaryOf([edit(path)]).scope).toEqual([area]);
  });
});

describe('review hints', () => {
  const code = edit('src/cart.ts');
  const hintsOf = (...events) => summaryOf(events).review_hints;

  it.each([
    [true, [fail('npm test'), code, pass('npm test 2>&1 | tail -n 5')]],
    [true, [fail('pytest tests/test_a.py::test_b'), code, pass('pytest tests/')]],
    [true, [fail('go test ./a -run TestB'), code, pass('cd /repo && go test -count 1 ./...')]],
    [true, [fail('go test ./a'), code, pass('make test')]],
    [true, [fail('npx vitest run cart'), code, pass('npm run test:ci')]],
    [false, [pass('npm test'), fail('npm test -- cart')]],
    [false, [fail('cargo test'), pass('cargo test totals')]],
    [false, [fail('pytest'), pass('npm test')]],
    [false, [fail('cd api && npm test'), pass('cd web && npm test')]],
    [null, [fail('go test ./...'), code, pass('go test ./... -run=TestB')]],
    [null, [fail('mvn test'), code, pass('mvn test -Dtest=CartTest')]],
    [null, [run('npm test', { kinds: ['test'], exit: null })]],
  ])('case %#: tests_passed is %s', (passed, events) => {
    expect(hintsOf(...events)).toMatchObject({ tests_run: true, tests_passed: passed });
  });

  it('asks for tests after the last edit to code', () => {
    expect(hintsOf(code, pass('npm test'), edit('README.md')).tests_after_last_edit).toBe(true);
    expect(hintsOf(code, pass('npm test'), code).tests_after_last_edit).toBe(false);
    expect(hintsOf(edit('README.md')).tests_after_last_edit).toBe(false);
  });

  it('goes by the latest build', () => {
    expect(hintsOf(fail('make', 'build'), pass('make', 'build')).build_verified).toBe(true);
    expect(hintsOf(pass('make', 'build'), fail('make', 'build')).build_verified).toBe(false);
  });

  it('lists source that remains and has no changed test', () => {
    const hints = hintsOf(
      code,
      edit('src/cart.test.ts'),
      edit('src/tax.ts'),
      edit('src/old.ts', { op: 'delete' }),
      edit('src/sum.rs', { patch: '@@ -1 +1 @@\n+    #[test]' }),
    );
    expect(hints.files_without_tests).toEqual(['src/tax.ts']);
  });

  it.each([
    ['high', times(11, (n) => edit(`docs/${n}.md`))],
    ['high', [edit('db/migrate/1_users.rb'), pass('rspec')]],
    ['high', [edit('Dockerfile')]],
    ['medium', times(10, (n) => edit(`docs/${n}.md`))],
    ['medium', times(3, (n) => edit(`docs/${n}.md`))],
    ['medium', [edit('tsconfig.json'), pass('npm test')]],
    ['medium', [code]],
    ['low', [edit('Dockerfile'), code, pass('npm test')]],
    ['low', []],
  ])('case %#: risk is %s', (risk, events) => {
    expect(summaryOf(events).session.risk).toBe(risk);
  });

  it('lists ignored files but draws nothing from them', () => {
    const summary = summaryOf(
      ['.env', 'dist/app.js', 'Dockerfile'].map((path) => edit(path, { withheld: 'ignored' })),
    );
    expect(summary.changes.files).toHaveLength(3);
    expect(summary.session.risk).toBe('low');
    expect(reviewNotes(summary)).toEqual([]);
  });

  it('gives a pass from before the last edit as one warning', () => {
    const notes = reviewNotes(summaryOf([pass('npm test'), edit('src/cart.test.js')]));
    expect(notes).toEqual([{ level: 'warn', text: 'Code changed after the tests last passed.' }]);
  });

  it('puts each warning in a sentence', () => {
    const summary = summaryOf([
      fail('npm test'),
      fail('make', 'build'),
      edit('app.yml'),
      edit('migrations/1.sql', { added: 2_000 }),
    ]);
    expect(reviewNotes(summary).map(({ level, text }) => `${level} ${text}`)).toEqual([
      'warn Tests failed.',
      'warn Code changed after the last test run.',
      'warn The latest build failed or has no known result.',
      'warn Large change: 2006 lines in 2 files.',
      'warn Migration added or changed: migrations/1.sql.',
      'warn Configuration changed: app.yml.',
    ]);
  });
});
