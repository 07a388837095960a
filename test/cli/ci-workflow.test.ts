import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { Team } from '../support/team.js';
import { Clock, WorkingAgent } from '../support/working-agent.js';
import { skipUnlessRequired } from '../support/skip.js';
import { dist, World } from '../support/world.js';

const WORKFLOW = '.github/workflows/backstory.yml';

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

test.for([[], ['--comment']])('actionlint accepts the workflow %s', (flags, context) => {
  const tools = process.env.BACKSTORY_TEST_ACTIONLINT;
  if (!tools)
    skipUnlessRequired(context, 'set BACKSTORY_TEST_ACTIONLINT to a folder that has actionlint');
  const repo = new World().repo();
  repo.run('init', '--ci', 'github', ...flags);
  const linted = repo.withEnv({ PATH: `${tools}:${repo.world.env.PATH}` }).exec('actionlint', []);
  expect(linted).toEqual({ status: 0, stdout: '', stderr: '' });
});

test("a workflow may only read unless it comments, and the user's own is left alone", () => {
  const repo = new World().repo();
  repo.run('init', '--ci', 'github');
  expect(parse(repo.read(WORKFLOW)).permissions).toEqual({ contents: 'read' });
  repo.run('uninstall');
  expect(repo.git('status', '--porcelain')).toBe('');
  repo.write({ [WORKFLOW]: 'name: Mine\n' });
  expect(repo.try('init', '--ci', 'github').status).toBe(1);
  expect(repo.read(WORKFLOW)).toBe('name: Mine\n');
});

test("GitHub's steps review the branch, and keep one comment", () => {
  const checkout = pullRequest('--ci', 'github', '--comment');
  const temp = checkout.world.folder('temp');
  const ci = checkout.withEnv({
    ...{ GITHUB_ACTIONS: 'true', GITHUB_BASE_REF: 'main', GITHUB_HEAD_REF: 'coupons' },
    ...{ GITHUB_REPOSITORY: 'shop/shop', PULL_REQUEST: '7', RUNNER_TEMP: temp },
  });
  standIn(ci, 'npm');
  standIn(ci, 'gh', 'case "$*" in *--paginate*) echo "$EARLIER_COMMENT";; esac');
  const [install, review, comment] = parse(ci.read(WORKFLOW)).jobs.review.steps.flatMap(
    ({ run }) => run ?? [],
  );
  const run = (script, env) => ci.withEnv(env).exec('bash', ['-e', '-o', 'pipefail', '-c', script]);

  expect(run(install).status).toBe(0);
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

test("GitLab's job does the same", () => {
  const checkout = pullRequest('--ci', 'gitlab', '--comment');
  const ci = checkout.withEnv({
    ...{ CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'main', CI_MERGE_REQUEST_IID: '7' },
    ...{ CI_API_V4_URL: 'api', CI_MERGE_REQUEST_PROJECT_ID: '1', BACKSTORY_GITLAB_TOKEN: 'x' },
  });
  standIn(ci, 'npm');
  standIn(
    ci,
    'curl',
    `echo '[{"id": 1, "body": "Nice"}, {"id": 42, "body": "<!-- backstory-review -->"}]'`,
  );
  const job = parse(ci.read('.gitlab/backstory.yml').replaceAll('/tmp', ci.world.folder('tmp')))[
    'backstory-review'
  ];
  const run = (lines) => ci.exec('bash', ['-e', '-c', lines.join('\n')]);
  expect(run(job.script)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('tests-failing'),
  });
  expect(run(job.after_script).status).toBe(0);
  expect(ci.read('../calls')).toContain('--request PUT api/projects/1/merge_requests/7/notes/42');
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
  expect(validate({ ...sarif, runs: [{}] })).toBe(false);
});

test('the review bot in the manual works as it is printed', () => {
  const manual = readFileSync(join(import.meta.dirname, '../../docs/review.md'), 'utf8');
  const bot = /```js\n(.*?)```/s.exec(manual)[1].replace('git-backstory', join(dist(), 'index.js'));
  const ci = pullRequest();
  ci.write({ '../bot.mjs': bot });
  const { status, stdout } = ci.exec('node', ['../bot.mjs']);
  expect(status).toBe(1);
  expect(stdout).toMatch(/src\/my coupon\.js:1 .*failed.*\n.*Add coupons/);
});
