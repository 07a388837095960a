import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import {
  gitUrl,
  globalPackages,
  packBuild,
  project,
  runInstallStep,
} from '../../support/package.js';
import { useInstalled } from '../../support/package.js';
import { onRelease } from '../../support/released.js';
import { World } from '../../support/world.js';

const FILES = { github: '.github/workflows/backstory.yml', gitlab: '.gitlab/backstory.yml' };
const COMMIT = 'a1'.repeat(20);
const PINNED = `git+https://example.com/tools/backstory.git#${COMMIT}`;

function installStep(repo, system) {
  const workflow = parse(repo.read(FILES[system]));
  if (system === 'gitlab') return workflow['backstory-review'].script[0];
  return workflow.jobs.review.steps.find(({ run }) => run).run;
}

/** What the author of a pull request could put in the checkout to steer npm. */
function withOwnNpmSettings(repo) {
  const scripts = { preinstall: 'touch ran', prepare: 'touch ran', build: 'touch ran' };
  repo.write({ '.npmrc': 'dry-run=true\n', 'package.json': JSON.stringify({ scripts }) });
  return repo;
}

function expectInstalled(repo, result) {
  expect(result).toMatchObject({ status: 0 });
  expect(repo.exists('ran')).toBe(false);
  useInstalled(repo.world);
  expect(repo.json('review', '--no-fetch').verdict).toBe('no-evidence');
}

test('the install step builds the pinned commit of a git URL', { timeout: 600_000 }, () => {
  const repo = withOwnNpmSettings(new World().repo());
  repo.run('init', '--ci', 'github', '--install-from', gitUrl(repo.world));
  repo.at('../project').commit('Break it', { 'package.json': 'broken' });
  const step = installStep(repo, 'github');
  expectInstalled(repo, runInstallStep(repo, step, { NODE_ENV: 'production' }));
});

test('it installs a tarball in the repository, unless a pull request has changed that', () => {
  const repo = withOwnNpmSettings(new World().repo());
  const path = 'our tools/backstory (1).tgz';
  packBuild(repo, path);
  const written = repo
    .at('our tools')
    .try('init', '--ci=gitlab', '--install-from=backstory (1).tgz');
  expect(written.stderr).toContain(`git add --force '${path}'`);
  const packed = readFileSync(join(repo.path, path));

  repo.write({ [path]: Buffer.concat([packed, Buffer.alloc(1)]) });
  repo.run('init', '--ci', 'gitlab', '--comment');
  const step = installStep(repo, 'gitlab');
  expect(runInstallStep(repo, step)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('not the file that this job pins'),
  });
  expect(globalPackages(repo.world)).toEqual([]);
  repo.write({ [path]: packed });
  expectInstalled(repo, runInstallStep(repo, step));
});

test("a tarball's URL is pinned to what it served", async () => {
  const repo = new World().repo();
  packBuild(repo, '../served.tgz');
  const packed = readFileSync(join(repo.path, '../served.tgz'));
  const server = createServer((request, response) =>
    request.url === '/backstory.tgz' ? response.end(packed) : response.end('<html>Sign in'),
  );
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => void server.close());
  const init = (name) => {
    const url = `http://127.0.0.1:${server.address().port}/${name}`;
    return repo.start('backstory', ['init', '--ci', 'github', '--install-from', url]);
  };
  expect((await init('other.tgz')).stderr).toContain('is not a packed file');
  expect((await init('backstory.tgz')).status).toBe(0);

  // The server lives in this process, so the download must not block it.
  const [download, install] = installStep(repo, 'github').split(/^(?=npm )/m);
  const runner = repo.withEnv({ TMPDIR: repo.world.folder('runner') });
  const { status, stdout } = await runner.start('bash', ['-e', '-c', `${download}pwd`]);
  expect(status).toBe(0);
  expectInstalled(repo, runInstallStep(repo.at(stdout.trim()), install));
});

test.each(['github', 'gitlab'])('with no source, the %s job says so and passes', (system) => {
  const repo = new World().repo();
  const { stdout, stderr } = repo.try('init', '--ci', system, '--comment', '--json');
  expect(JSON.parse(stdout).workflow.installsFrom).toBeNull();
  expect(stderr).toMatch(/installs and reviews nothing.*--install-from/);
  expect(repo.read(FILES[system])).not.toMatch(/npm|backstory review|write/);
  expect(repo.exec('bash', ['-e', '-c', installStep(repo, system)])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('installed and reviewed nothing'),
  });
});

test('a source that is not pinned, holds a credential or is not inert is refused', () => {
  const repo = new World().repo();
  repo.write({ '../outside.tgz': '', 'text.tgz': 'text' });
  for (const [source, cause] of [
    ['', 'empty'],
    ['git-backstory', 'no registry'],
    ['git-backstory@0.1.0', 'no registry'],
    ['npm:@scope/backstory@1', 'no registry'],
    ['https://example.com/b.git', 'names no commit'],
    ['git+https://example.com/b.git#main', 'not a whole commit id'],
    ['github:team/b#a1b2c3d', 'not a whole commit id'],
    [`https://ann:hunter2@example.com/b.git#${COMMIT}`, 'credential'],
    [`git+https://hunter2@example.com/b.git#${COMMIT}`, 'credential'],
    [`git+ssh://git:hunter2@example.com/b.git#${COMMIT}`, 'credential'],
    ['https://example.com/b.tgz?private_token=hunter2', 'credential'],
    ['https://example.com/b.tgz#sha256=12', '64 hex digits'],
    [`https://example.com/\${{github.token}}.git#${COMMIT}`, 'not safe'],
    [`https://example.com/a'b.git#${COMMIT}`, 'not safe'],
    [`https://example.com/a\nb.git#${COMMIT}`, 'not safe'],
    ['missing.tgz', 'no file'],
    ['../outside.tgz', 'outside'],
    ['text.tgz', 'not a packed file'],
  ]) {
    const { status, stderr } = repo.try('init', '--ci', 'github', '--install-from', source);
    expect([source, status, stderr]).toEqual([source, 2, expect.stringContaining(cause)]);
    expect(stderr).not.toContain('hunter2');
  }
  expect(repo.try('init', '--install-from', PINNED).stderr).toContain('needs --ci');
  expect(repo.git('status', '--porcelain')).toBe('?? text.tgz');
});

test.each([
  [`https://example.com/b.git#${COMMIT.toUpperCase()}`, `git+https://example.com/b.git#${COMMIT}`],
  [`github:team/b#${COMMIT}`, `git+https://github.com/team/b.git#${COMMIT}`],
  [`git+ssh://git@example.com:team/b.git#${COMMIT}`, `git@example.com:team/b.git#${COMMIT}`],
  [`ssh://git@example.com:2222/b.git#${COMMIT}`, `git+ssh://git@example.com:2222/b.git#${COMMIT}`],
])('%s is taken, and kept when init runs again', (typed, installsFrom) => {
  const repo = new World().repo();
  const init = (...flags) => repo.json('init', '--ci', 'github', ...flags).workflow;
  expect(init('--install-from', typed).installsFrom).toBe(installsFrom);
  repo.write({ [FILES.github]: repo.read(FILES.github).replaceAll('\n', '\r\n') });
  expect(init()).toMatchObject({ installsFrom, action: 'unchanged' });
  repo.run('uninstall');
  expect(repo.git('status', '--porcelain')).toBe('');
});

test.for([
  ['github', []],
  ['github', ['--comment']],
  ['gitlab', []],
  ['gitlab', ['--comment']],
])(
  'the released workflow for %s %j is warned of, replaced and removed',
  ([system, flags], context) => {
    const repo = new World().repo();
    const released = onRelease(repo, context);
    const path = FILES[system];
    released.run('init', '--ci', system, ...flags);
    const old = repo.read(path);
    expect(repo.try('init').stderr).toContain(`${path} installs a package from npm`);
    repo.run('uninstall');
    expect(repo.exists(path)).toBe(false);

    repo.write({ [path]: old });
    expect(repo.try('init', '--ci', system, '--install-from', PINNED).stderr).toBe('');
    expect(released.try('init', '--ci', system).status).toBe(1);
    expect(repo.read(path)).not.toContain('git-backstory');
    expect(repo.try('init').stderr).toBe('');

    // Its manual said to change that line by hand.
    repo.write({ [path]: old.replace(/git-backstory@[\d.]+/, PINNED) });
    repo.run('uninstall');
    expect(repo.json('init', '--ci', system).workflow.installsFrom).toBe(PINNED);
  },
);

test('nothing sends people to the name in a registry, and the package cannot be published', () => {
  const listing = new World().repo('listing', { commit: false });
  const files = listing.git('--work-tree', project, 'ls-files', '-o', '--exclude-standard');
  const asksRegistry =
    /\b(?:npx|pnpx|bunx|(?:npm|pnpm|yarn|bun)\b.*\b(?:i|install|add|exec|dlx|update))\b.*[\s'"`](?:git-)?backstory(?![\w./-]| (?:init|learn))|git-backstory@[\d$l]|npmjs\.\w+\/package\/git-backstory|(?:Install|Upgrade) git-backstory/;
  const offending = (text) => text.split('\n').filter((line) => asksRegistry.test(line));
  expect(
    offending('npx -y git-backstory mcp\nnpm i -g git-backstory\n"git-backstory@1"'),
  ).toHaveLength(3);
  const shipped = files
    .split('\n')
    .filter((path) => /^(?:src\/|docs\/.*md$|\w+\.md$|test\/demo\/)/.test(path));
  expect(shipped.length).toBeGreaterThan(100);
  expect(shipped.flatMap((path) => offending(readFileSync(join(project, path), 'utf8')))).toEqual(
    [],
  );
  expect(JSON.parse(readFileSync(join(project, 'package.json'), 'utf8')).private).toBe(true);
});
