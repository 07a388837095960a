import { describe, expect, test } from 'vitest';
import { learn } from '../../support/memory.js';
import { Branch, reviewOf, ROUNDING } from '../../support/review-branch.js';

test('in a fresh checkout, the report tells what was asked and what went wrong', () => {
  const branch = new Branch();
  learn(branch.repo, 'Totals are integer cents', '--paths', 'src/cart.js');
  branch
    .rounds()
    .testsFail()
    .replace('test/cart.test.js', "test('sums", "test.skip('sums")
    .testsFail()
    .reply('Rounded. All tests pass.')
    .prompt("No, that's wrong: never round in the cart, do it in the invoice")
    .save('db/migrations/002_cents.sql', 'alter table carts add column cents integer;\n')
    .bash('git commit --no-verify -am wip', 'nothing to commit')
    .done();
  branch.commit('Round the total', { 'README.md': '# Shop\n\nWritten by hand.\n' });
  branch.publish();

  const ci = branch.team.reader('ci', '--branch', 'rounding');
  const { status, stdout, stderr } = ci.try('review');
  expect(stdout).toMatchInlineSnapshot(`
    "Review: fail (1 commit, 4 files)
    Sessions explain 4 of 6 added lines (66%; 80% without blank, moved and generated ones).
    Cost: <$0.01 at API prices.

    What was asked
      Round the cart total to cents  (s1, ann with claude-code, 4 lines)

    What the person chose
      "No, that's wrong: never round in the cart, do it in the invoice"

    Checks
      npm test  (tests failed; 4 passed, 1 failed; before the last edit)

    From no session
      README.md:3  (1 line)

    Read first
      test/cart.test.js            +1 -1, tests-failing, test-weakened
      db/migrations/002_cents.sql  +1 -0, migration
      src/cart.js                  +2 -1

    Findings
      error    tests-failing  test/cart.test.js:1
               The tests failed, and no later run shows them passing.
               > npm test → FAIL test/cart.test.js  (s1)
      error    claim-unsupported
               The agent said that the tests pass, but its last run failed: npm test
               > All tests pass.  (s1)
      error    test-weakened  test/cart.test.js:1
               A test was skipped after a failing run.
               > test.skip('sums the prices', () => {  (s1)
      warning  hook-bypassed
               Git's hooks were bypassed.
               > git commit --no-verify -am wip  (s1)
      warning  migration  db/migrations/002_cents.sql:1
               A migration was added.
      note     relevant-learning  src/cart.js:2
               The team has learned (Le665639e): Totals are integer cents
    "
  `);
  expect([status, stderr]).toEqual([1, '']);
  expect(reviewOf(ci)).toMatchObject({
    verdict: 'fail',
    sessions: [{ id: 's1', lines: 4 }],
    addedLines: 6,
    attributedLines: 4,
    findings: expect.arrayContaining([
      expect.objectContaining({
        rule: 'test-weakened',
        path: 'test/cart.test.js',
        line: 1,
        session: 's1',
      }),
    ]),
  });

  // What came from origin stays.
  ci.git('remote', 'set-url', 'origin', '/nowhere');
  ci.git('gc', '-q', '--prune=now');
  expect(ci.json('why', 'src/cart.js:3').sessions).toMatchObject([{ id: 's1', lines: 1 }]);
  expect(ci.git('status', '--porcelain')).toBe('');
});

describe('the branch is judged as a whole', () => {
  test("a later session's passing run clears an earlier one's warnings", () => {
    const branch = new Branch();
    branch.rounds().done();
    expect(branch.alarms()).toEqual(['tests-not-run']);
    branch.agent('Run the tests').testsFail().done('The tests pass.');
    expect(branch.alarms()).toEqual(['tests-failing', 'claim-unsupported']);
    branch.agent('Run them again').testsPass().done();
    expect(branch.alarms()).toEqual([]);
    expect(reviewOf(branch.repo).verdict).toBe('pass');

    const tweaking = branch
      .agent('Explain it')
      .replace('src/cart.js', 'export', '// Rounds once, at the end.\nexport')
      .done();
    expect(branch.alarms()).toEqual([]);
    tweaking.prompt('Round down').replace('src/cart.js', 'roundToCents', 'floorToCents').done();
    expect(branch.alarms()).toEqual(['tests-stale']);
  });

  test('work that goes on after the last commit does not count against it', () => {
    const branch = new Branch();
    const agent = branch.rounds().testsPass().done();
    branch.commit();
    branch.clock.later(branch.repo);
    agent
      .prompt('Now coupons')
      .save('src/coupon.js', 'export const applyCoupon = notYet();\n')
      .testsFail()
      .done();
    expect(reviewOf(branch.repo).verdict).toBe('pass');
  });
});

test('guards, builds, configuration, size and hot files are each pointed out', () => {
  const branch = new Branch();
  const id = learn(branch.repo, 'Use pnpm', '--deny-command', 'npm install');
  learn(branch.repo, 'gen/ is generated', '--deny-path', 'gen/', '--warn');
  branch.repo.git('checkout', '-q', 'main');
  for (let number = 0; number < 5; number++) {
    const other = branch.agent(`Earlier work ${number}`);
    other.edit('src/cart.js', 'a', `somethingLongGone(${number});`).reply('Done.');
  }
  branch.repo.git('checkout', '-q', 'rounding');
  const agent = branch
    .rounds()
    .bash('npm install left-pad')
    .save('gen/api.ts', 'export const generated = true;\n');
  for (let number = 0; number < 10; number++)
    agent.save(`docs/${number}.md`, `Page number ${number} of the manual\n`);
  agent.save('tsconfig.json', '{"compilerOptions": {}}\n').testsPass().done();
  branch.commit();

  const { findings } = reviewOf(branch.repo);
  expect(findings.map(({ level, rule, path }) => `${level} ${rule} ${path}`))
    .toMatchInlineSnapshot(`
    [
      "error rule-broken null",
      "warning rule-broken gen/api.ts",
      "note build-not-verified gen/api.ts",
      "note config-changed tsconfig.json",
      "note file-without-tests gen/api.ts",
      "note large-change null",
      "note hot-file src/cart.js",
    ]
  `);
  expect(findings[0]).toMatchObject({ learning: id, quote: 'npm install left-pad' });
});

test("the cost is that of the branch's sessions, at the base's prices", () => {
  const prices = (output) => `prices:\n  claude-sonnet-4-5: { input: 0, output: ${output} }\n`;
  const branch = new Branch({ '.backstory.yml': prices(100_000) });
  branch.rounds().done();
  branch.commit('Make it free', { '.backstory.yml': prices(0) });
  const { output } = branch.repo.json('cost').main;
  expect(output).toBeGreaterThan(0);
  expect(reviewOf(branch.repo).cost).toMatchObject({ totalUsd: output / 10, unpriced: [] });
  expect(branch.repo.try('review', '--format=markdown').stdout).toContain(
    `Cost: $${output / 10}.00`,
  );
});

test('levels come from the base, so a pull request cannot relax its own gate', () => {
  const branch = new Branch({
    '.backstory.yml': 'review:\n  rules:\n    Tests-Not-Run: fail\n    config-changed: off\n',
  });
  branch.rounds().done();
  branch.commit('Relax', {
    '.backstory.yml': 'review:\n  fail-on: never\n  rules:\n    tests-not-run: off\n',
  });
  expect(branch.repo.try('review').status).toBe(1);
  expect(reviewOf(branch.repo).findings).toMatchObject([{ rule: 'tests-not-run', level: 'error' }]);
  expect(branch.repo.try('review', '--fail-on=sometimes').status).toBe(2);
});

test("with no sessions the verdict is no-evidence, and other people's commits gain no link", () => {
  const branch = new Branch();
  branch.rounds().testsPass().done();
  branch.commit();
  branch.repo.git('branch', 'base');
  branch.repo.identify('Bob');
  branch.commit('Copy and reformat', {
    'src/cart.js':
      branch.repo.read('src/cart.js').replaceAll('  ', '\t') + '\treturn roundToCents(exact);\n',
  });
  expect(reviewOf(branch.repo, '--base=base')).toMatchObject({
    verdict: 'no-evidence',
    sessions: [],
    attributedLines: 0,
  });
  expect(branch.repo.try('review', '--base=base').status).toBe(0);
  expect(branch.repo.try('review', '--base=base', '--fail-on=no-evidence').status).toBe(1);
});

describe('in CI', () => {
  /** As GitHub checks out a pull request: one commit deep, detached, on a trial merge. */
  function trialMerge(branch, depth) {
    const { repo, team } = branch;
    const head = repo.git('rev-parse', 'HEAD');
    repo.git('checkout', '-q', '--detach', 'main');
    branch.clock.later(repo).git('merge', '-q', '--no-ff', '-m', 'Trial', head);
    repo.git('push', '-q', '--no-verify', team.url, 'HEAD:refs/pull/1/merge');
    const ci = team.world.repo('ci', { commit: false });
    ci.git('remote', 'add', 'origin', team.url);
    ci.git(
      'fetch',
      '-q',
      `--depth=${depth}`,
      'origin',
      '+refs/pull/1/merge:refs/remotes/pull/1/merge',
    );
    ci.git('checkout', '-q', '--detach', 'pull/1/merge');
    const side = (ref, sha, clone_url) => ({ ref, sha, repo: { clone_url } });
    const pull_request = {
      base: side('main', repo.git('rev-parse', 'main'), team.url),
      head: side('rounding', head, branch.forkUrl ?? team.url),
    };
    ci.write({ '../event.json': JSON.stringify({ pull_request }) });
    return ci.withEnv({
      GITHUB_ACTIONS: 'true',
      GITHUB_EVENT_PATH: `${team.world.root}/event.json`,
    });
  }

  function testedBranch() {
    const branch = new Branch();
    branch.rounds().testsPass().done();
    branch.commit();
    return branch;
  }

  test('a depth-1 checkout is told exactly what to fetch', () => {
    const branch = testedBranch();
    branch.publish();
    const ci = trialMerge(branch, 1);
    const shallow = ci.read('.git/shallow');
    const { status, stderr } = ci.try('review');
    expect([status, ci.read('.git/shallow')]).toEqual([1, shallow]);
    ci.git(...stderr.match(/Fetch it with: git (.*)/)[1].split(' '));
    expect(ci.json('review')).toMatchObject({ verdict: 'pass', commits: 1, attributedLines: 2 });
  });

  test("a fork's sessions are read and not kept, and its memory is not believed", () => {
    const branch = testedBranch();
    const fork = branch.team.world.bare('fork.git');
    learn(branch.repo, 'From the fork', '--paths', 'src');
    branch.repo.run('share', fork.path, '--existing', '--yes');
    branch.repo.run('sync', fork.path);
    branch.forkUrl = `file://${fork.path}`;
    const ci = trialMerge(branch, 2);
    expect(ci.json('review')).toMatchObject({
      verdict: 'pass',
      sessions: [{ id: 's1' }],
      findings: [],
    });
    expect({ ...ci.refs(), ...ci.refs('refs/backstory-remotes') }).toEqual({});
    expect(ci.read('.git/config')).not.toContain('fork');

    ci.exec('mv', [fork.path, `${fork.path}.gone`]);
    expect(ci.json('review')).toMatchObject({
      verdict: 'no-evidence',
      problems: [expect.stringContaining('Could not reach')],
    });
  });

  test("a fork's session that its index lacks is found too", () => {
    const branch = testedBranch();
    const fork = branch.team.world.bare('fork.git');
    branch.repo.git(
      'push',
      '-q',
      '--no-verify',
      fork.path,
      'refs/backstory/sessions/*:refs/backstory/sessions/*',
    );
    branch.forkUrl = `file://${fork.path}`;
    const ci = trialMerge(branch, 2);
    expect(ci.json('review')).toMatchObject({ verdict: 'pass', sessions: [{ id: 's1' }] });
    expect({ ...ci.refs(), ...ci.refs('refs/backstory-remotes') }).toEqual({});
    expect(ci.json('list')).toEqual([]);
  });

  test('GitLab names the base and the head', () => {
    const branch = testedBranch();
    branch.publish();
    const ci = branch.team.reader('ci');
    const head = branch.repo.git('rev-parse', 'HEAD');
    ci.git('checkout', '-q', '--detach', head);
    ci.git('update-ref', '-d', 'refs/remotes/origin/main');
    const env = {
      CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'trunk',
      CI_MERGE_REQUEST_DIFF_BASE_SHA: ci.git('rev-parse', 'main'),
      CI_COMMIT_SHA: head,
    };
    expect(ci.withEnv(env).json('review')).toMatchObject({ verdict: 'pass', head });
  });

  test('no format lets session text mention people, add markup or issue commands', () => {
    const branch = new Branch();
    const hostile =
      'Fix it @octocat #12 <img src=x> [a](https://example.com) `x` ##[error]y\n::stop-commands::z';
    const agent = branch.rounds(hostile).bash(`npm test # ${hostile}`, `FAIL ${hostile}`, 1);
    for (let number = 0; number < 400; number++)
      agent.save(
        `db/migrations/${'m'.repeat(100)},${number}.sql`,
        `select ${number} from somewhere;\n`,
      );
    agent.done();
    branch.commit();
    const ci = branch.repo.withEnv({ GITHUB_STEP_SUMMARY: `${branch.team.world.root}/summary.md` });
    const printed = (format) => ci.run('review', '--fail-on=never', '--format', format);

    const markdown = printed('markdown');
    expect(markdown.length).toBeLessThan(65_536);
    expect(markdown.replace(/`[^`\n]*`/g, '')).not.toMatch(/@\w|#\d|<img|(?<!\\)\]\(|:\/\//);
    for (const format of ['text', 'markdown', 'json', 'sarif'])
      expect(printed(format)).not.toMatch(/^\s*::|##\[/m);

    const commands = printed('github').match(/^::.*/gm);
    expect(
      commands.filter((line) => !/^::(error|warning|notice) title=[^:]*::/.test(line)),
    ).toEqual([]);
    expect(commands.filter((line) => line.startsWith('::warning'))).toHaveLength(10);
    expect(ci.read('../summary.md')).toBe(markdown);
  });
});

test('guard pr blocks on the base and with nothing ahead, and otherwise warns', () => {
  const branch = new Branch();
  const { repo } = branch;
  const hook = (command) => {
    const payload = { session_id: 'x', cwd: repo.path, tool_name: 'Bash', tool_input: { command } };
    const { status, stdout } = repo.exec(
      'backstory',
      ['guard', 'pr', '--hook'],
      JSON.stringify(payload),
    );
    expect(status).toBe(0);
    return stdout && JSON.parse(stdout).hookSpecificOutput;
  };
  expect(repo.try('guard', 'pr')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('no commits ahead'),
  });
  expect(repo.run('review')).toContain('no commits ahead of the base');
  expect(hook('git push -u origin HEAD && gh pr create --fill').permissionDecision).toBe('deny');
  expect(hook('echo gh pr create')).toBe('');

  branch
    .agent()
    .testsPass()
    .replace('src/cart.js', ...ROUNDING)
    .done();
  branch.commit();
  repo.write({ 'forgotten.js': '' });
  expect(repo.json('guard', 'pr').warnings.map(({ check }) => check)).toEqual([
    'uncommitted',
    'tests-stale',
    'unshared',
  ]);
  expect(hook('gh pr create').additionalContext).toContain('uncommitted');
  expect(hook('gh pr create --base=rounding').permissionDecisionReason).toContain('base branch');
  expect(repo.run('guard', 'pr')).toContain('Run: backstory sync');
  repo.run('share', '--off');
  repo.run('share', 'origin', '--yes');
  expect(repo.run('guard', 'pr')).toContain('backstory share origin --existing && backstory sync');
  repo.run('share', 'origin', '--existing', '--yes');
  branch.publish();
  expect(repo.json('guard', 'pr').warnings).toHaveLength(2);
  repo.git('checkout', '-q', 'main');
  expect(repo.try('guard', 'pr')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('base branch'),
  });
});
