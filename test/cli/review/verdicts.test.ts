import { describe, expect, test } from 'vitest';
import { learn } from '../../support/memory.js';
import { Branch, reviewOf, ROUNDING } from '../../support/review-branch.js';

const DAY_MINUTES = 24 * 60;
const linesOf = (name, count) =>
  Array.from(
    { length: count },
    (_, number) => `const ${name}${number} = lookUp(${number});\n`,
  ).join('');
const namedIn = (review) => review.sessions.map(({ id }) => id);

describe('a pass needs evidence', () => {
  test('a diff that is mostly unexplained has none, unless the rest is generated', () => {
    const branch = new Branch();
    branch.rounds().testsPass().done();
    branch.commit('Round', { 'yarn.lock': linesOf('locked', 200) });
    expect(reviewOf(branch.repo)).toMatchObject({ verdict: 'pass', reason: null });
    branch.commit('Pad', { 'src/hand.js': linesOf('byHand', 40) });
    expect(reviewOf(branch.repo)).toMatchObject({
      verdict: 'no-evidence',
      reason: 'little-explained',
      story: { unexplained: [{ path: 'src/hand.js', lines: 40, ranges: ['1-40'] }] },
    });
  });

  test('padding opens no gate, and neither does losing the session that failed', () => {
    const branch = new Branch();
    branch.rounds().testsPass().done();
    branch.agent('Add coupons').save('src/coupon.js', linesOf('coupon', 2)).testsFail().done();
    branch.commit();
    branch.commit('Pad', { 'src/hand.js': linesOf('byHand', 80) });
    expect(branch.repo.try('review').status).toBe(1);

    branch.repo.git('reset', '-q', '--hard', 'HEAD~');
    branch.publish();
    branch.team.remote.git('update-ref', '-d', 'refs/backstory/sessions/claude-code/s2');
    branch.team.remote.git('gc', '-q', '--prune=now');
    expect(reviewOf(branch.team.reader('ci', '--branch', 'rounding'))).toMatchObject({
      verdict: 'no-evidence',
      reason: 'unreadable',
    });
  });

  test("one language's tests do not vouch for another", () => {
    const branch = new Branch();
    branch
      .agent()
      .save('app/rates.py', 'def rate_of(country):\n    return RATES[country]\n')
      .bash('cargo test', 'test result: ok. 4 passed; 0 failed')
      .done();
    expect(branch.alarms()).toEqual(['tests-not-run']);
  });

  test('a failure in another checkout accuses nobody', () => {
    const branch = new Branch();
    branch
      .rounds()
      .testsPass()
      .bash('cd /work/other && npm test', 'Tests: 1 failed, 4 passed, 5 total', 1)
      .done();
    expect(branch.alarms()).toEqual([]);
  });
});

describe('the sessions of a change', () => {
  test('exclude one that wrote the same line weeks ago elsewhere, by names or by ids', () => {
    const branch = new Branch();
    const { repo } = branch;
    const common = "import { roundToCents } from './money.js';\n";
    repo.git('checkout', '-q', '-b', 'abandoned');
    branch.agent('Try banker rounding').replace('src/cart.js', /^/, common).testsFail().done();
    branch.commit('Try');
    repo.git('checkout', '-q', 'rounding');
    branch.clock.later(repo, 21 * DAY_MINUTES);
    branch.rounds().save('src/money.js', linesOf('unit', 8)).testsPass().done();
    branch.commit('Round', { 'src/cart.js': common + repo.read('src/cart.js') });

    const byName = reviewOf(repo, '--base', 'main', '--head', 'rounding');
    expect([byName.verdict, namedIn(byName)]).toEqual(['pass', ['s2']]);
    const [base, head] = ['main', 'rounding'].map((name) => repo.git('rev-parse', name));
    const { verdict, sessions, findings, cost } = byName;
    expect(reviewOf(repo, '--base', base, '--head', head)).toMatchObject({
      verdict,
      sessions,
      findings,
      cost,
    });
  });

  test('exclude one that ran the tests on later commits', () => {
    const branch = new Branch();
    branch.rounds().testsPass().done();
    branch.commit();
    branch.commit('By hand', { 'src/broken.js': 'oops(' });
    branch.clock.later(branch.repo, 30);
    branch.agent('Run the tests').testsFail().done();
    const review = reviewOf(branch.repo, '--head', 'HEAD~');
    expect([review.verdict, namedIn(review)]).toEqual(['pass', ['s1']]);
  });
});

test('the story quotes the plan, the choice, what was dropped and what is left', () => {
  const branch = new Branch();
  const plan = '# Round once\n\n1. Sum exactly\n2. Round at the end';
  const agent = branch
    .agent()
    .tool('ExitPlanMode', { plan }, { plan })
    .save('src/decimal.js', linesOf('digit', 6))
    .reply('Should halves round up, or to the nearest even cent as banks do?')
    .prompt('to even')
    .remove('src/decimal.js')
    .replace('src/cart.js', ...ROUNDING)
    .testsPass();
  agent.reply('Rounded. I did not test negative totals.').prompt('create a PR').done();
  branch.commit();
  expect(reviewOf(branch.repo).story).toMatchObject({
    asked: [{ text: 'Round the cart total to cents' }],
    plans: [{ text: 'Round once', context: 'Sum exactly; Round at the end' }],
    choices: [{ text: 'to even', context: expect.stringContaining('halves round up') }],
    abandoned: [{ text: expect.stringContaining('src/decimal.js: 6 lines') }],
    caveats: [{ text: 'I did not test negative totals.' }],
    checks: [{ command: 'npm test', counts: '5 passed', outcome: 'passed', afterLastEdit: true }],
  });
});

test('a guard that was retired since the branch began is told, with what went against it', () => {
  const branch = new Branch();
  const id = learn(branch.repo, 'Use pnpm', '--deny-command', 'npm install');
  branch.rounds().bash('npm install').testsPass().done();
  expect(branch.alarms()).toEqual(['rule-broken']);
  branch.repo.run('learn', 'retire', id);
  const { verdict, findings } = reviewOf(branch.repo);
  expect(verdict).toBe('warn');
  expect(findings).toContainEqual(
    expect.objectContaining({ rule: 'rule-changed', message: expect.stringContaining('retired') }),
  );
});
