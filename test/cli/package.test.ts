import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { ClaudeSession } from '../support/claude-session.js';
import { World } from '../support/world.js';

const project = join(import.meta.dirname, '..', '..');
const { version, devDependencies } = await import('../../package.json');

const BOT = `
import { BackstoryError, openBackstory, type SessionRecord } from 'git-backstory';

const backstory = await openBackstory(process.argv[2]);
const records: SessionRecord[] = await backstory.query();
const summary = await (await backstory.session('abcd')).summary();
// @ts-expect-error A summary has a real type, so this name is refused.
void summary.noSuchField;
const missing = await backstory.session('ffff').catch((error: unknown) => error);
console.log(records.length, summary.session.id, missing instanceof BackstoryError);
backstory.close();
`;

/** npm alone keeps the caller's environment, which says where packages come from. */
function npm(cwd, ...args) {
  const flags = ['--prefer-offline', '--no-audit', '--no-fund'];
  execFileSync('npm', [...args, ...flags], { cwd, stdio: 'pipe' });
}

/** Packing builds, so it is done in a copy of the files that a clone would have. */
function copyOfProject(world) {
  const copy = world.repo('project', { commit: false });
  const listing = copy.git('--work-tree', project, 'ls-files', '-z', '-o', '--exclude-standard');
  for (const path of listing.split('\0').filter(Boolean)) {
    cpSync(join(project, path), join(copy.path, path));
  }
  return copy;
}

function tarball(world) {
  const copy = copyOfProject(world);
  const packed = world.folder('packed');
  symlinkSync(join(project, 'node_modules'), join(copy.path, 'node_modules'));
  npm(copy.path, 'pack', '--pack-destination', packed);
  return join(packed, readdirSync(packed)[0]);
}

function gitUrl(world) {
  const copy = copyOfProject(world);
  copy.commit('Copy the project');
  return `git+${pathToFileURL(copy.path)}`;
}

test.each([
  ['npm pack', tarball],
  ['a git URL', gitUrl],
])('the package works when installed from %s', { timeout: 600_000 }, async (_, source) => {
  const world = new World();
  const bot = world.repo('bot');
  bot.write({ 'package.json': '{ "type": "module" }', 'bot.ts': BOT });
  npm(bot.path, 'install', source(world), `@types/node@${devDependencies['@types/node']}`);
  rmSync(join(world.root, 'project'), { recursive: true });
  for (const name of ['backstory', 'git-backstory']) {
    rmSync(join(world.bin, name));
    symlinkSync(join(bot.path, 'node_modules', '.bin', name), join(world.bin, name));
  }

  const repo = world.repo();
  expect(repo.run('--version')).toContain(version);
  // A pattern of the user's own loads a dependency that is not bundled.
  repo.write({ '.backstory.yml': "redact:\n  patterns: ['ACME-\\d+']\n" });
  new ClaudeSession(repo, 'abcd1234').turn('Fix the total for ACME-42');
  await world.settle();
  expect(repo.run('list')).toContain('Fix the total for [REDACTED');
  expect(repo.git('backstory', 'list')).toBe(repo.run('list').trimEnd());

  const tsc = join(project, 'node_modules', 'typescript', 'bin', 'tsc');
  const flags = ['--strict', '--module', 'nodenext', '--target', 'es2022'];
  expect(bot.exec('node', [tsc, ...flags, 'bot.ts'])).toMatchObject({ status: 0, stdout: '' });
  expect(bot.exec('node', ['bot.js', repo.path])).toEqual({
    status: 0,
    stdout: '1 abcd1234 true\n',
    stderr: '',
  });
});
