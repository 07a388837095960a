import { lstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import {
  gitUrl,
  globalPackages,
  npm,
  project,
  tarball,
  useInstalled,
} from '../../support/package.js';
import { World } from '../../support/world.js';

const { version, devDependencies } = await import('../../../package.json');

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

const SLOW = { timeout: 600_000 };

/** With the source gone, so that nothing can lean on it. */
async function recordWithInstalled(world) {
  rmSync(join(world.root, 'project'), { recursive: true });
  useInstalled(world);
  const repo = world.repo();
  expect(repo.run('--version')).toContain(version);
  // A pattern of the user's own, and a search, load dependencies that are not bundled.
  repo.write({ '.backstory.yml': "redact:\n  patterns: ['ACME-\\d+']\n" });
  new ClaudeSession(repo, 'abcd1234').turn('Fix the total for ACME-42');
  await world.settle();
  expect(repo.run('list')).toContain('Fix the total for [REDACTED');
  expect(repo.git('backstory', 'list')).toBe(repo.run('list').trimEnd());
  expect(repo.json('search', 'total')).toHaveLength(1);
  return repo;
}

/** The one that comes with Node 20. */
function npm10(world) {
  const place = world.repo('npm10');
  npm(place, ['install', '--prefix', place.path, 'npm@10']);
  return join(place.path, 'node_modules', '.bin', 'npm');
}

function installGlobally(world, source, program = 'npm') {
  const elsewhere = world.repo('elsewhere');
  npm(elsewhere, ['install', '--global', source], program);
  expect(globalPackages(world)).toEqual(['git-backstory']);
  const installed = join(world.root, 'prefix', 'lib', 'node_modules', 'git-backstory');
  expect(lstatSync(installed).isDirectory()).toBe(true);
  // It fails if a dependency is missing.
  npm(elsewhere, ['ls', '--global', '--all'], program);
}

test('the command installs from a git URL with npm 10', SLOW, async () => {
  const world = new World();
  installGlobally(world, gitUrl(world), npm10(world));
  await recordWithInstalled(world);
});

test.each([
  ['the packed file', tarball],
  ['a git URL', gitUrl],
])('the command and the library install from %s', SLOW, async (_, sourceIn) => {
  const world = new World();
  const [bot, source] = [world.repo('bot'), sourceIn(world)];
  installGlobally(world, source);
  bot.write({ 'package.json': '{ "type": "module" }', 'bot.ts': BOT });
  npm(bot, ['install', source, `@types/node@${devDependencies['@types/node']}`]);
  const repo = await recordWithInstalled(world);

  const tsc = join(project, 'node_modules', 'typescript', 'bin', 'tsc');
  const flags = ['--strict', '--module', 'nodenext', '--target', 'es2022'];
  expect(bot.exec('node', [tsc, ...flags, 'bot.ts'])).toMatchObject({ status: 0, stdout: '' });
  expect(bot.exec('node', ['bot.js', repo.path])).toEqual({
    status: 0,
    stdout: '1 abcd1234 true\n',
    stderr: '',
  });
});
