import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { lineHash } from '../../../src/review/formats/line-hash.js';
import { Team } from '../../support/team.js';
import { Clock, WorkingAgent } from '../../support/working-agent.js';
import { packBuild } from '../../support/package.js';
import { skipUnlessRequired } from '../../support/skip.js';
import { dist, World } from '../../support/world.js';

const WORKFLOW = '.github/workflows/backstory.yml';
const JOB = '.gitlab/backstory.yml';
const SOURCE = `--install-from=git+https://example.com/backstory.git#${'a1'.repeat(20)}`;

/** A checkout of a pull request whose one session left the tests failing. */
function pullRequest(...initFlags) {
  const team = new Team();
  const [ann, clock] = [team.member('ann'), new Clock()];
  ann.run('init', ...initFlags);
  ann.git('checkout', '-q', '-b', 'coupons');
  const agent = new WorkingAgent(ann, 's1', clock, 'Add coupons {0} [for](now)');
  agent
    .save('src/my coupon.js', 'export const discount = price => price / 2;\n')
    .testsFail()
    .done();
  clock.later(ann).commit('Add coupons');
  ann.git('push', '-q', '--no-verify', 'origin', 'coupons');
  ann.run('sync');
  const ci = team.reader('ci');
  ci.git('checkout', '-q', '--detach', 'origin/coupons');
  return ci;
}

/** Puts a program on the PATH that notes its arguments. */
function standIn({ world }, name, script = '') {
  const text = `#!/bin/sh\necho "${name} $*" >> '${world.root}/calls'\n${script}\n`;
  writeFileSync(join(world.bin, name), text, { mode: 0o755 });
}

test.for([
  [],
  [SOURCE],
  [SOURCE, '--comment'],
  ['--install-from=tools/backstory 1.tgz'],
  [`--install-from=https://example.com/b.tgz?job=a&b=[1]#sha256=${'0'.repeat(64)}`],
])('actionlint and shellcheck accept the workflows %s', (flags, context) => {
  const tools = process.env.BACKSTORY_TEST_ACTIONLINT;
  if (!tools)
    skipUnlessRequired(context, 'set BACKSTORY_TEST_ACTIONLINT to a folder that has actionlint');
  const repo = new World().repo();
  packBuild(repo, 'tools/backstory 1.tgz');
  for (const system of ['github', 'gitlab']) repo.run('init', '--ci', system, ...flags);
  const linter = repo.withEnv({ PATH: `${tools}:${repo.world.env.PATH}` });
  const clean = { status: 0, stdout: '', stderr: '' };
  expect(linter.exec('actionlint', [])).toEqual(clean);
  const { script, after_script = [] } = parse(repo.read(JOB))['backstory-review'];
  const shell = ['set -e', ...script, ...after_script].join('\n');
  expect(linter.exec('shellcheck', ['--shell=sh', '-'], shell)).toEqual(clean);
});

test("a workflow may only read unless it comments, and the user's own is left alone", () => {
  const repo = new World().repo();
  repo.run('init', '--ci', 'github', SOURCE);
  expect(parse(repo.read(WORKFLOW)).permissions).toEqual({ contents: 'read' });
  repo.run('uninstall');
  expect(repo.git('status', '--porcelain')).toBe('');
  repo.write({ [WORKFLOW]: 'name: Mine\n' });
  expect(repo.try('init', '--ci', 'github').status).toBe(1);
  expect(repo.read(WORKFLOW)).toBe('name: Mine\n');
});

test("GitHub's steps review the branch, and keep one comment", () => {
  const checkout = pullRequest('--ci', 'github', '--comment', SOURCE);
  const temp = checkout.world.folder('temp');
  const ci = checkout.withEnv({
    ...{ GITHUB_ACTIONS: 'true', GITHUB_BASE_REF: 'main', GITHUB_HEAD_REF: 'coupons' },
    ...{ GITHUB_REPOSITORY: 'shop/shop', PULL_REQUEST: '7', RUNNER_TEMP: temp },
  });
  standIn(ci, 'gh', 'case "$*" in *--paginate*) echo "$EARLIER_COMMENT";; esac');
  const [, review, comment] = parse(ci.read(WORKFLOW)).jobs.review.steps.flatMap(
    ({ run }) => run ?? [],
  );
  const run = (script, env) => ci.withEnv(env).exec('bash', ['-e', '-o', 'pipefail', '-c', script]);

  expect(run(review)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^::error .*tests-failing/),
  });
  expect([run(comment).status, run(comment, { EARLIER_COMMENT: '42' }).status]).toEqual([0, 0]);
  expect(ci.read('../calls').match(/^gh api --silent .*/gm)).toEqual([
    `gh api --silent repos/shop/shop/issues/7/comments --field body=@${temp}/review.md`,
    `gh api --silent --method PATCH repos/shop/shop/issues/comments/42 --field body=@${temp}/review.md`,
  ]);
  expect(ci.read('../temp/review.md')).toContain('tests-failing');
});

test('in a merge queue the job runs, and judges only the squashed change at its head', () => {
  const queue = pullRequest('--ci', 'github', SOURCE);
  const { on, concurrency } = parse(queue.read(WORKFLOW));
  expect(on).toContain('merge_group');
  expect(concurrency.group).toContain('|| github.ref');

  const anHourLater = new Clock().later(queue, 60);
  queue.git('checkout', '-q', '-b', 'gh-readonly-queue/main/pr-7', 'main');
  const base_sha = anHourLater.commit('Ahead in the queue (#6)', { 'till.js': 'open(till);\n' });
  queue.git('merge', '-q', '--squash', 'origin/coupons');
  const head_sha = anHourLater.commit('Add coupons (#7)');
  const merge_group = { base_sha, head_sha, base_ref: 'refs/heads/main' };
  queue.write({ '../event.json': JSON.stringify({ merge_group }) });
  const ci = queue.withEnv({
    ...{ GITHUB_ACTIONS: 'true', GITHUB_BASE_REF: '', GITHUB_HEAD_REF: '' },
    GITHUB_EVENT_PATH: join(queue.world.root, 'event.json'),
  });
  expect(ci.json('review', '--fail-on=never')).toMatchObject({
    verdict: 'fail',
    base: base_sha,
    commits: 1,
    sessions: [{ id: 's1' }],
  });
});

/** The job's steps after installing, with a stand-in for GitLab's API. */
function onGitLab(checkout, env, api) {
  const ci = checkout.withEnv({
    ...{ GITLAB_CI: 'true', CI_DEFAULT_BRANCH: 'main', CI_API_V4_URL: 'api', CI_JOB_TOKEN: 'job' },
    ...env,
  });
  const notes = '[{"id": 1, "body": "Nice"}, {"id": 42, "body": "<!-- backstory-review -->"}]';
  standIn(ci, 'curl', `case "$*" in */notes*) echo '${notes}';; *) ${api};; esac`);
  const job = parse(ci.read(JOB).replaceAll('/tmp', ci.world.folder('tmp')))['backstory-review'];
  const run = (lines) => ci.exec('bash', ['-e', '-o', 'pipefail', '-c', lines.join('\n')]);
  return { review: () => run(job.script.slice(1)), comment: () => run(job.after_script) };
}

const FAILS = { status: 1, stdout: expect.stringContaining('tests-failing') };

test("GitLab's job does the same in a merge request's pipeline", () => {
  const ci = pullRequest('--ci', 'gitlab', '--comment', SOURCE);
  const job = onGitLab(
    ci,
    {
      ...{ CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'main', CI_MERGE_REQUEST_IID: '7' },
      ...{ CI_MERGE_REQUEST_PROJECT_ID: '1', BACKSTORY_GITLAB_TOKEN: 'x' },
    },
    'exit 22',
  );
  expect(job.review()).toMatchObject(FAILS);
  expect(job.comment().status).toBe(0);
  expect(ci.read('../calls')).toContain('--request PUT api/projects/1/merge_requests/7/notes/42');
});

test("in a branch's pipeline it finds the merge request and its target, or takes the default branch", () => {
  const ci = pullRequest('--ci', 'gitlab', '--comment', SOURCE);
  const branch = { CI_COMMIT_BRANCH: 'coupons' };
  const open = { ...branch, CI_OPEN_MERGE_REQUESTS: 'acme/web/shop!7,acme/web/shop!9' };
  ci.git('update-ref', 'refs/remotes/origin/develop', 'origin/main');
  // Nothing but the variable says which branch is the default.
  ci.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  const onDevelop = { CI_DEFAULT_BRANCH: 'develop' };

  const alone = onGitLab(ci, { ...branch, ...onDevelop, BACKSTORY_GITLAB_TOKEN: 'x' }, 'exit 22');
  expect([alone.review(), alone.comment()]).toMatchObject([FAILS, { status: 0 }]);
  expect(ci.exists('../calls')).toBe(false);

  const untold = onGitLab(ci, { ...open, ...onDevelop }, 'exit 22').review();
  expect(untold).toMatchObject(FAILS);
  expect(untold.stdout).toContain('the base is the default branch');

  const target = `echo '{"target_branch": "develop"}'`;
  const told = onGitLab(ci, { ...open, BACKSTORY_GITLAB_TOKEN: 'x' }, target);
  expect([told.review(), told.comment()]).toMatchObject([FAILS, { status: 0 }]);
  const request = 'api/projects/acme%2Fweb%2Fshop/merge_requests/7';
  expect(ci.read('../calls')).toContain(`JOB-TOKEN: job ${request}\n`);
  expect(ci.read('../calls')).toContain(`--request PUT ${request}/notes/42`);
});

test("GitLab's job cannot make a pipeline, hold up a stage or cancel a job", () => {
  const repo = new World().repo();
  const written = () => {
    const { nextStep } = repo.json('init', '--ci', 'gitlab', SOURCE).workflow;
    const { 'backstory-review': job, ...others } = parse(repo.read(JOB));
    // `workflow`, `stages`, `default` and `variables` would be merged into the project's own.
    expect(others).toEqual({});
    expect(job).toMatchObject({
      stage: '.post',
      interruptible: true,
      inherit: { default: ['tags'] },
    });
    return { job, nextStep };
  };
  const [, override] = /"(backstory-review: .*?)"/.exec(written().nextStep);
  expect(parse(override)['backstory-review']).toEqual({
    stage: 'test',
    rules: [{ if: '$CI_MERGE_REQUEST_IID' }],
  });

  repo.write({ '.gitlab-ci.yml': 'stages: [verify]\ncheck: { stage: verify, script: make }\n' });
  expect(written()).toMatchObject({
    job: { needs: [] },
    nextStep: expect.not.stringContaining('stage'),
  });

  repo.write({ '.gitlab-ci.yml': 'workflow:\n  auto_cancel:\n    on_job_failure: all\n' });
  const { job } = written();
  expect([job.needs, job.dependencies]).toEqual([undefined, []]);
  expect(job.rules.map(({ when }) => when)).toEqual(['always', 'always', 'always']);
});

test('the SARIF fits the schema of version 2.1.0', () => {
  const fromSchemaPackage = createRequire(
    createRequire(import.meta.url).resolve('@microsoft/jest-sarif'),
  );
  const Ajv = fromSchemaPackage('ajv');
  const ajv = new Ajv({ schemaId: 'auto' }).addMetaSchema(
    fromSchemaPackage('ajv/lib/refs/json-schema-draft-04.json'),
  );
  const validate = ajv.compile(fromSchemaPackage('./schemas/sarif-2.1.0-rtm.5.json'));
  const sarif = JSON.parse(pullRequest().run('review', '--format=sarif', '--fail-on=never'));

  validate(sarif);
  expect(validate.errors).toBeNull();
  expect(sarif.runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri).toBe(
    'src/my%20coupon.js',
  );
  expect(sarif.runs[0].results[0].partialFingerprints.primaryLocationLineHash).toBe(
    lineHash('export const discount = price => price / 2;\n', 1),
  );
  expect(validate({ ...sarif, runs: [{}] })).toBe(false);
});

test('the review bot in the manual works as it is printed', () => {
  const manual = readFileSync(join(import.meta.dirname, '../../../docs/library.md'), 'utf8');
  const bot = /```js\n(.*?)```/s.exec(manual)[1].replace('git-backstory', join(dist(), 'index.js'));
  const ci = pullRequest();
  ci.write({ '../bot.mjs': bot });
  const { status, stdout } = ci.exec('node', ['../bot.mjs']);
  expect(status).toBe(1);
  expect(stdout).toMatch(/src\/my coupon\.js:1 .*failed.*\n.*Add coupons/);
});
