import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { learn } from '../../support/memory.js';
import { World } from '../../support/world.js';

const json = JSON.stringify;
const MANIFEST = {
  dependencies: { '@acme/pad': '^1.0.0' },
  scripts: { test: 'touch ran && node test.js' },
};
const installed = (version) => ({ 'node_modules/@acme/pad/package.json': json({ version }) });
const NODE_LOCKS = {
  'package-lock.json': json({
    packages: {
      '': MANIFEST,
      'node_modules/@acme/pad': { version: '1.2.0' },
      'node_modules/fsevents': { version: '2.0.0', optional: true },
    },
  }),
  'pnpm-lock.yaml':
    "importers:\n  .:\n    dependencies:\n      '@acme/pad':\n        specifier: ^1.0.0\n        version: 1.2.0(react@19.0.0)\n",
  'yarn.lock': '# yarn lockfile v1\n\n"@acme/pad@^1.0.0", "@acme/pad@^1.1.0":\n  version "1.2.0"\n',
  'bun.lock': `{"workspaces": {"": ${json(MANIFEST)},}, "packages": {"@acme/pad": ["@acme/pad@1.2.0"],},}`,
};
const onWindows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;

/** What one check says, as "status: message". */
function said(repo, check, ...flags) {
  const { checks } = JSON.parse(repo.try('check', '--json', ...flags).stdout);
  for (const { status, fix } of checks) if (status !== 'ok') expect(fix).toBeTruthy();
  return checks
    .filter(({ name }) => name === check)
    .map(({ status, message }) => `${status}: ${message}`);
}

function readyRepo() {
  const repo = new World().repo();
  repo.run('init', '--agent', 'claude-code');
  repo.commit('Set up', {
    '.gitignore': 'node_modules\n.env\n',
    'package.json': json(MANIFEST),
    'package-lock.json': NODE_LOCKS['package-lock.json'],
    'test.js': '',
    ...installed('1.2.0'),
  });
  return repo;
}

test('a ready checkout passes, and its code runs only when that is asked for', () => {
  const repo = readyRepo();
  // This machine may have other agents, which have no hooks here.
  const { status, stdout } = repo.try('check', '--strict', '--skip', 'agents');
  expect({ status, last: stdout.split('\n').at(-2) }).toEqual({ status: 0, last: 'Ready.' });
  expect(repo.exists('ran')).toBe(false);
  expect(said(repo, 'agents')[0]).toMatch(/^ok: In use: Claude Code/);

  expect(said(repo, 'tests', '--run-tests')).toEqual(['ok: "npm test" passes.']);
  repo.write({ 'test.js': 'throw new TypeError("total is not a function")' });
  expect(said(repo, 'tests', '--run-tests')).toEqual([
    'fail: "npm test" fails: TypeError: total is not a function',
  ]);
});

test('a warning exits 1 only with --strict, and checks can be skipped', () => {
  const repo = readyRepo();
  repo.write({ 'my notes.txt': '' });
  const statusWith = (...flags) => repo.try('check', ...flags).status;
  expect(said(repo, 'git')).toEqual(['warn: 1 uncommitted change: my notes.txt.']);
  expect([
    statusWith(),
    statusWith('--strict'),
    statusWith('--strict', '--skip', 'Git, agents'),
  ]).toEqual([0, 1, 0]);
  expect(repo.try('check', '--skip', 'gti')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Choose from: git'),
  });
});

test('an unfinished merge fails, and a detached or outdated checkout warns', () => {
  const origin = new World().repo();
  const repo = origin.world.clone(origin.path, 'clone');
  origin.commit('Theirs', { 'README.md': 'theirs\n' });
  repo.git('fetch', '-q');
  expect(said(repo, 'git')).toEqual(['warn: The branch is 1 commit behind its upstream.']);
  repo.git('checkout', '-q', '--detach');
  expect(said(repo, 'git')[0]).toMatch(/^warn: HEAD is detached/);
  repo.commit('Ours', { 'README.md': 'ours\n' });
  repo.exec('git', ['merge', 'origin/main']);
  expect(said(repo, 'git')).toEqual([
    'fail: Unresolved conflicts: README.md.',
    'fail: A merge is under way.',
  ]);
  expect(repo.try('check').status).toBe(1);
});

test.for(Object.keys(NODE_LOCKS))('what is installed is compared with %s', (lock) => {
  const repo = new World().repo();
  repo.write({ 'package.json': onWindows(json(MANIFEST)), [lock]: onWindows(NODE_LOCKS[lock]) });
  expect(said(repo, 'dependencies')).toEqual(['fail: node_modules is missing.']);
  repo.write(installed('1.1.0'));
  expect(said(repo, 'dependencies')).toEqual([
    `warn: What is installed differs from ${lock}: @acme/pad is 1.1.0, not 1.2.0.`,
  ]);
  repo.write(installed('1.2.0'));
  expect(said(repo, 'dependencies')).toEqual([`ok: What is installed is in step with ${lock}.`]);
  repo.write({ 'package.json': json({ dependencies: { '@acme/pad': '^2.0.0' } }) });
  expect(said(repo, 'dependencies')).toEqual([
    `warn: ${lock} is out of step with package.json: @acme/pad.`,
  ]);
});

test("other languages' lock files are compared too, and a broken one is named", () => {
  const repo = new World().repo();
  repo.write({
    'package.json': '{"name": ',
    'requirements.txt': onWindows(
      '# web\nFlask_Login==0.6 # why\nrequests[socks]>=2\nattrs==23.1\npywin32; os_name == "nt"\n-r more.txt\n',
    ),
    '.venv/lib/python3.12/site-packages/flask_login-0.6.0.dist-info/METADATA': '',
    '.venv/lib/python3.12/site-packages/attrs-22.1.0.dist-info/METADATA': '',
    'composer.lock': json({ packages: [{ name: 'a/b', version: '1.0.0' }] }),
    'vendor/composer/installed.json': json({ packages: [] }),
    'go.mod':
      'module shop\n\nrequire (\n\texample.com/a v1.0.0\n\texample.com/b v2.0.0 // indirect\n)\n',
    'go.sum': 'example.com/a v1.0.0 h1:x\n',
    'Cargo.toml': '[dependencies]\nserde = "1"\nrenamed = { package = "rand", version = "1" }\n',
    'Cargo.lock': '[[package]]\nname = "rand"\n',
    Gemfile: "gem 'rails'\n",
    'Gemfile.lock': 'DEPENDENCIES\n  rails\n',
  });
  expect(said(repo, 'dependencies')).toEqual([
    expect.stringMatching(/^fail: package.json cannot be read: /),
    'warn: What is installed differs from requirements.txt: requests is missing and attrs is 22.1.0, not 23.1.',
    'warn: What is installed differs from composer.lock: a/b is missing.',
    'warn: go.sum is out of step with go.mod: example.com/b.',
    'warn: Cargo.lock is out of step with Cargo.toml: serde.',
    'ok: Gemfile.lock covers Gemfile. What is installed is not compared.',
  ]);
  repo.write({
    'pyproject.toml': '[project]\ndependencies = ["attrs>=22"]\n',
    'uv.lock':
      '[[package]]\nname = "attrs"\nversion = "22.1.0"\n[[package]]\nname = "colorama"\nversion = "1"\n',
  });
  expect(said(repo, 'dependencies')[1]).toBe('ok: What is installed is in step with uv.lock.');
});

test('required tools and variables are looked for, and no value is shown', () => {
  const repo = readyRepo();
  repo.write({
    '.backstory.yml':
      'check:\n  tools: [git, no-such-tool]\n  variables: [FROM_SHELL, FROM_FILE, ABSENT]\n',
    '.env.example': onWindows('PORT=3000\nexport DATABASE_URL=\nLEFT_EMPTY=\n# OPTIONAL=1\n'),
    '.env': 'FROM_FILE="hush"\nPORT=1\nLEFT_EMPTY=\n# ABSENT=hush\n',
    '.nvmrc': 'v8\n',
  });
  const inShell = repo.withEnv({ FROM_SHELL: 'hush' });
  expect(said(inShell, 'tools')).toEqual([
    'fail: no-such-tool is required, and is not on PATH.',
    `warn: Node is ${process.versions.node}, and .nvmrc asks for v8.`,
  ]);
  expect(said(inShell, 'variables')).toEqual([
    'fail: Required, and not set: ABSENT.',
    'warn: In .env.example, and not set: DATABASE_URL.',
  ]);
  expect(inShell.try('check').stdout).not.toContain('hush');
});

test('drafts, stale learnings, long instructions, token savers and settings are told of', () => {
  const repo = readyRepo();
  const stale = learn(repo, 'The tests need no database', '--paths', 'test.js');
  learn(repo.withEnv({ CLAUDECODE: '1' }), 'Skip the slow tests');
  rmSync(join(repo.path, 'test.js'));
  const hooks = { PreToolUse: [{ hooks: [{ type: 'command', command: 'true rtk' }] }] };
  repo.write({
    'api/CLAUDE.md': 'See @long.md, and @CLAUDE.md\n',
    'api/long.md': 'word '.repeat(8000),
    'AGENTS.md': 'Be brief.\n',
    '.claude/settings.local.json': json({ permissions: { allow: ['Bash'] }, hooks }),
  });
  expect(said(repo, 'memory')).toEqual([
    'warn: Waiting for a decision: 1 draft.',
    `warn: About files that are gone or rewritten: ${stale}.`,
  ]);
  expect(said(repo, 'instructions')).toEqual([
    'warn: api/CLAUDE.md adds about 10,008 tokens to every request.',
  ]);
  expect(said(repo, 'token-savers')[0]).toContain("rtk (in the agent's settings)");
  expect(said(repo, 'settings')).toEqual(['warn: Bash lets the agent run any command, unasked.']);
});
