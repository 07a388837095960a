import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dist, World } from '../../support/world.js';

const withOwnCache = () => new World().repo().withEnv({ BACKSTORY_CODE_CACHE: '' });

function afterOneList() {
  const repo = withOwnCache();
  const listed = repo.exec('backstory', ['list']);
  const cache = join(repo.world.home, '.backstory', 'cache', 'code', 'list');
  return { repo, listed, cache, inode: fs.statSync(cache).ino };
}

test('a second run uses the code that the first compiled', () => {
  const { repo, listed, cache, inode } = afterOneList();
  expect(listed.stdout).toContain('No sessions');
  expect(repo.exec('backstory', ['list'])).toEqual(listed);
  expect(fs.statSync(cache).ino).toBe(inode);
});

test('a command that tunes V8 says nothing of it, and keeps its compiled code too', () => {
  const repo = withOwnCache();
  const cache = join(repo.world.home, '.backstory', 'cache', 'code', 'flush');
  expect(repo.exec('backstory', ['flush'])).toMatchObject({ status: 0, stderr: '' });
  const { ino } = fs.statSync(cache);
  repo.exec('backstory', ['flush']);
  expect(fs.statSync(cache).ino).toBe(ino);
});

test.each([
  ['cut short', (path) => fs.truncateSync(path, 5000)],
  ['empty', (path) => fs.truncateSync(path)],
  ['damaged', (path) => fs.writeFileSync(path, fs.readFileSync(path).fill(7, 9000, 9100))],
  ['writable by others', (path) => fs.chmodSync(path, 0o666)],
])('a cache that is %s is replaced', (_, spoil) => {
  const { repo, listed, cache, inode } = afterOneList();
  spoil(cache);
  expect(repo.exec('backstory', ['list'])).toEqual(listed);
  expect(fs.statSync(cache).ino).not.toBe(inode);
});

test('an upgrade to a program of the same length runs the new code', () => {
  const repo = withOwnCache();
  const installed = repo.world.folder('installed');
  fs.cpSync(dist(), installed, { recursive: true });
  const list = () => repo.exec('node', [join(installed, 'backstory.cjs'), 'list']).stdout;
  expect(list()).toContain('No sessions are');

  const bundle = join(installed, 'cli.cjs');
  // The bundler may break a line within a string.
  const words = new RegExp([...'No sess'].join('(?:\\\\\n)?'), 'g');
  const upgraded = fs.readFileSync(bundle, 'utf8').replace(words, (each) => each.toUpperCase());
  fs.writeFileSync(bundle, upgraded);
  expect(list()).toContain('NO SESSions are');
});

test('a home that cannot be written changes no result', () => {
  const { repo, listed } = afterOneList();
  const BACKSTORY_HOME = join(repo.path, 'README.md');
  expect(repo.withEnv({ BACKSTORY_HOME }).exec('backstory', ['list'])).toEqual(listed);
});

test('a mistyped command leaves no cache', () => {
  const repo = withOwnCache();
  expect(repo.exec('backstory', ['lsit']).status).toBe(2);
  expect(fs.readdirSync(repo.world.home)).toEqual([]);
});
