import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLONE_FILES, HOME_FILES } from '../../../src/store/local-files.js';
import { ClaudeSession } from '../../support/claude-session.js';
import { unregisteredFiles } from '../../support/local-files.js';
import { onRelease } from '../../support/released.js';
import { idsIn, imported, reachableText, Team } from '../../support/team.js';
import { World } from '../../support/world.js';

const HOUR = 3_600_000;
const DELETIONS = { purge: ['purge', 'doomed', '--yes'], clean: ['clean', '--days', '1'] };

/** Our files, in the git directory and in the home, that hold a word in any letter case. */
function copiesOf(repo, word) {
  const home = join(repo.env.HOME ?? repo.world.home, '.backstory');
  const found = repo.exec('grep', ['-rliF', word, '.git/backstory', home]).stdout;
  return found.split('\n').filter(Boolean);
}

function makeCopies(repo) {
  for (const words of ['search cart', 'learn list', 'weekly', 'report', 'cost'])
    repo.run(...words.split(' '));
}

test('the manual lists the register', () => {
  const manual = readFileSync(join(import.meta.dirname, '../../../docs/local-files.md'), 'utf8');
  const rows = manual.match(/^\| `.*/gm).map((row) => row.split(/\s*\|\s*/).slice(1, -1));
  const register = [...Object.entries(CLONE_FILES), ...Object.entries(HOME_FILES)];
  expect(rows).toEqual(
    register.map(([name, { holds, version, deletion }]) => [
      `\`${name}\``,
      holds,
      version,
      deletion,
    ]),
  );
});

test('a file that the register lacks is found, which fails any test', () => {
  const repo = new World().repo();
  repo.write({ '.git/backstory/cache/stray': '', '.git/backstory/cache/drafts': '' });
  expect(unregisteredFiles(repo.path)).toEqual([join(repo.path, '.git/backstory/cache/stray')]);
  repo.exec('rm', ['.git/backstory/cache/stray']);
});

describe.each(['purge', 'clean'])('%s', (name) => {
  test('reaches reports and caches, and spares a report of other sessions', () => {
    const repo = new World().repo();
    const doomed = imported(repo, 'doomed', 'Fix the zurich cart', Date.now() - 72 * HOUR);
    doomed.turn("No, that's wrong. Never use floats for zurich prices");
    imported(repo, 'other', 'Fix the other cart', Date.now() - HOUR);
    const { saved } = repo.json('weekly', '--since', '1 day');
    repo.exec('mv', [saved, '.git/backstory/weekly/2026-01-01.md']);
    makeCopies(repo);
    for (const report of ['weekly', 'report']) repo.run(report, '--global');
    expect(copiesOf(repo, 'zurich').length).toBeGreaterThanOrEqual(6);

    repo.run(...DELETIONS[name]);
    expect(copiesOf(repo, 'zurich')).toEqual([]);
    expect(repo.exists('.git/backstory/weekly/2026-01-01.md')).toBe(true);
    expect(repo.json('search', 'cart').map(({ id }) => id)).toEqual(['other']);
  });

  test('reaches what the first release saved', (context) => {
    const repo = new World().repo();
    imported(repo, 'doomed', 'Fix the zurich cart', Date.now() - 72 * HOUR);
    makeCopies(onRelease(repo, context));
    expect(copiesOf(repo, 'zurich').length).toBeGreaterThanOrEqual(3);
    repo.run(...DELETIONS[name]);
    expect(copiesOf(repo, 'zurich')).toEqual([]);
  });

  test('reaches a staged pull, and leaves the rest of it fit to import', () => {
    const world = new World();
    const repo = world.repo();
    const box = world.clone(repo.path, 'box/work').withEnv({ HOME: world.folder('box/home/dev') });
    imported(box, 'doomed', 'Fix the zurich cart');
    imported(box, 'other', 'Fix the other cart', Date.now());
    box.write({ 'README.md': 'Not committed yet\n' });
    repo.git('config', 'backstory.pull.stagingDir', join(world.root, 'staged'));
    const [{ folder }] = repo.json('pull', 'dir', join(world.root, 'box')).pulled;
    repo.git('config', '--unset', 'backstory.pull.stagingDir');
    const inStaged = (word) => repo.exec('grep', ['-rlF', word, folder]).stdout;
    expect(inStaged('zurich')).toContain('doomed.jsonl');

    repo.run(...DELETIONS[name]);
    expect(inStaged('zurich')).toBe('');
    expect(inStaged('Not committed yet')).toContain('uncommitted.diff');
    const fresh = world.clone(repo.path, 'fresh', '--no-local');
    fresh.git('bundle', 'unbundle', join(folder, 'checkout/refs.bundle'));
    expect(fresh.everyObject()).toMatch(/^(?![^]*zurich)[^]*the other cart/);
    fresh.run('import', folder);
    expect(idsIn(fresh)).toEqual(['other']);
  });

  test('reaches a clone that only reads by URL', () => {
    const team = new Team();
    const store = team.world.bare('sessions.git').path;
    const [ann, bo] = [team.reader('ann'), team.reader('bo')];
    ann.run('share', store, '--existing', '--yes');
    imported(ann, 'doomed', 'Fix the zurich cart', Date.now() - 72 * HOUR);
    imported(bo, 'own', 'Fix my cart');
    ann.run('sync');
    bo.run('sync', store);
    makeCopies(bo);
    expect(copiesOf(bo, 'zurich')).not.toEqual([]);

    ann.run(...DELETIONS[name]);
    ann.run('sync');
    bo.run('sync');
    expect(copiesOf(bo, 'zurich')).toEqual([]);
    expect(idsIn(bo)).toEqual(['own']);
    // A cleaned session's record stays in the index's history.
    expect(reachableText(bo).includes('zurich')).toBe(name === 'clean');
  });
});

test('purge --matching finds a secret that only a staged transcript holds unredacted', () => {
  const world = new World();
  const repo = world.repo();
  const box = world.clone(repo.path, 'box/work').withEnv({ HOME: world.folder('box/home/dev') });
  const secret = 'Vx93kTq2LmZp70RwYc5d';
  new ClaudeSession(box, 's1', { hooks: false }).turn(`Use DB_PASSWORD=${secret}`);
  box.write({ 'README.md': `${secret}\n` });
  repo.run('pull', 'dir', join(world.root, 'box'));

  const { stdout, stderr } = repo.try('purge', '--matching', secret, '--yes');
  expect(stdout).toMatch(/s1\.jsonl[^]*Purged 1 local file/);
  expect(stderr).toContain('uncommitted.diff holds it too');
  expect(copiesOf(repo, secret)).toEqual([expect.stringContaining('uncommitted.diff')]);
  expect(idsIn(repo)).toEqual(['s1']);
});

test('every cache that another build wrote is derived again', (context) => {
  const repo = new World().repo();
  imported(repo, 's1', 'Fix the cart');
  repo.run('learn', 'add', 'Amounts are cents');
  const use = (each) => ['search', 'recall'].map((command) => each.run(command, 'cents cart'));
  const caches = () =>
    repo.exec('sh', ['-c', 'cd .git/backstory/cache && cksum memory recall/* search/*']).stdout;
  use(onRelease(repo, context));
  const before = caches().trim().split('\n');
  use(repo);
  const after = caches().trim().split('\n');
  expect([before.length, after.length]).toEqual([3, 3]);
  expect(after.filter((line) => before.includes(line))).toEqual([]);
});
