import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { learn } from '../../support/memory.js';
import { imported, Team } from '../../support/team.js';
import { World } from '../../support/world.js';

const found = (repo, ...args) => repo.json('search', ...args).map(({ id }) => id);
const cacheOf = (repo) => join(repo.path, '.git/backstory/cache/search');
const cacheFiles = (repo) => fs.readdirSync(cacheOf(repo)).map((name) => join(cacheOf(repo), name));

function shop() {
  const repo = new World().repo();
  const session = (id, start) => new ClaudeSession(repo, id, { hooks: false, start });
  session('cart', '2026-01-05T10:00Z')
    .prompt('Fix the rounding bug in the cart')
    .edit('src/cart/total.js', 'a', 'b')
    .reply(`${'Some other words. '.repeat(60)}The culprit was parseCurrencyCode. \x1b]0;x\x07`);
  session('menu', '2026-02-05T10:00Z').turn('Add the café menu: 修复购物车的错误', 'src/menu.js');
  session('docs', '2026-03-05T10:00Z')
    .prompt('Describe the release steps')
    .reply('They are in the manual now, after the page about the cart and the one about hosting.');
  repo.run('import');
  return repo;
}

test('ranks sessions, and shows the passage that matched with its source', () => {
  const repo = shop();
  expect(found(repo, 'cart')).toEqual(['cart', 'docs']);
  expect(found(repo, 'cart', '-n', '1')).toEqual(['cart']);
  const [hit] = repo.json('search', 'culprit');
  expect(hit).toMatchObject({ id: 'cart', kind: 'session', source: 'reply', fetched: true });
  expect(hit.passage.length).toBeLessThanOrEqual(240);
  expect(hit.highlights.map((span) => hit.passage.slice(...span))).toEqual(['culprit']);
  expect(repo.events('cart').find(({ id }) => id === hit.event).kind).toBe('reply');
  const coloured = repo.withEnv({ FORCE_COLOR: '1' }).run('search', 'culprit');
  expect(coloured).toContain('\x1b[33mculprit\x1b[39m');
  expect(coloured).not.toContain('\x07');
});

test('identifiers, paths, stems, accents, CJK and any signs', () => {
  const repo = shop();
  const cart = ['parse_currency_code', 'currency', 'src/cart/total.js', 'rounded', 'culpr'];
  for (const words of [...cart, '"rounding AND (NEAR* strong: ^']) {
    expect(found(repo, words)[0], words).toBe('cart');
  }
  for (const words of ['CAFE', 'cafe\u0301', '购物车', '购']) {
    expect(found(repo, words), words).toEqual(['menu']);
  }
  for (const words of ['', '"', '*', 'the', 'zebra']) expect(found(repo, words)).toEqual([]);
});

test('learnings of both tiers, until they are retired, and filters', () => {
  const repo = shop();
  const ours = learn(repo, 'Cart totals are in cents', '--paths', 'src/cart/**');
  const mine = learn(repo, 'I call every basket a cart', '--global');
  const sorted = (...args) => found(repo, 'cart', ...args).sort();
  expect(sorted('--kind', 'learning')).toEqual([ours, mine].sort());
  expect(sorted('--file', 'src/cart/total.js')).toEqual([ours, 'cart']);
  expect(sorted('--type', 'bugfix')).toEqual(['cart']);
  expect(sorted('--since', '2026-02-01', '--kind', 'session')).toEqual(['docs']);
  expect(sorted('--author', 'nobody')).toEqual([]);
  expect(repo.try('search', 'cart', '--kind', 'poem').status).toBe(2);

  repo.run('learn', 'retire', ours);
  repo.run('learn', 'edit', mine, '--text', 'I call it a trolley');
  expect(sorted('--kind', 'learning')).toEqual([]);
  expect(found(repo, 'trolley')).toEqual([mine]);
});

test('a filter reaches what a common word leaves beyond the first lists', () => {
  const repo = new World().repo();
  const wanted = learn(repo, `Mind the cart. ${'Other words follow. '.repeat(25)}`, '--paths', 'a');
  const notes = Array.from({ length: 1100 }, (_, n) => `---\nkind: memory\n---\nCart cart ${n}\n`);
  repo.write({ 'notes.md': notes.join('\n') });
  repo.run('learn', 'import', 'notes.md');
  expect(found(repo, 'cart', '-n', '2000')).toHaveLength(1101);
  expect(found(repo, 'cart', '--file', 'a')).toEqual([wanted]);
});

test('catches up to what a new cache would say, and forgets what was deleted', () => {
  const repo = shop();
  const later = imported(repo, 'later', 'Speed up the cart', Date.now() - 60_000);
  expect(found(repo, 'zebra')).toEqual([]);
  later.turn('Paint a zebra on it');
  repo.run('import');
  expect(found(repo, 'zebra')).toEqual(['later']);

  repo.run('clean', '--days', '30');
  repo.git('gc', '--quiet', '--prune=now');
  const caughtUp = repo.json('search', 'cart zebra culprit');
  expect(caughtUp.map(({ id }) => id)).toEqual(['later']);
  expect(cacheFiles(repo).some((path) => fs.readFileSync(path).includes('The culprit'))).toBe(
    false,
  );
  fs.rmSync(cacheOf(repo), { recursive: true });
  expect(repo.json('search', 'cart zebra culprit')).toEqual(caughtUp);

  repo.run('purge', 'later', '--yes');
  expect(found(repo, 'zebra')).toEqual([]);
  expect(cacheFiles(repo).some((path) => fs.readFileSync(path).includes('zebra'))).toBe(false);
});

test('with concurrent searches, a damaged cache, and none that can be written', async () => {
  const repo = shop();
  const searches = Array.from({ length: 6 }, () =>
    repo.start('backstory', ['search', 'cart', '--json']),
  );
  const results = await Promise.all(searches);
  const stdout = repo.run('search', 'cart', '--json');
  expect(JSON.parse(stdout)).toHaveLength(2);
  const right = { status: 0, stdout, stderr: '' };
  expect(results).toEqual(searches.map(() => right));

  const [path] = cacheFiles(repo);
  const whole = fs.readFileSync(path);
  for (const damaged of ['junk', whole.subarray(0, 9000), Buffer.from(whole).fill(7, 4096)]) {
    fs.writeFileSync(path, damaged);
    expect(repo.try('search', 'cart', '--json')).toEqual(right);
    expect(fs.statSync(path).size).toBe(whole.length);
  }
  // Permissions would not stop root.
  fs.rmSync(cacheOf(repo), { recursive: true });
  fs.writeFileSync(cacheOf(repo), '');
  expect(repo.try('search', 'cart', '--json')).toEqual(right);
});

test("a teammate's session is found by its record, and in full once it is fetched", () => {
  const team = new Team();
  const ann = team.member('ann');
  imported(ann, 'old', 'Fix the cart').prompt('And the zebra').reply('Painted.');
  ann.run('import');
  ann.run('sync');
  const bob = team.reader('bob');
  bob.git('fetch', '-q', 'origin', 'refs/backstory/meta/*:refs/backstory-remotes/origin/meta/*');
  expect(bob.json('search', 'app.js')).toMatchObject([{ id: 'old', fetched: false }]);
  expect(found(bob, 'painted')).toEqual([]);
  expect(bob.refs('refs/backstory-remotes/origin/sessions')).toEqual({});
  bob.run('sync', '--all');
  expect(bob.json('search', 'painted')).toMatchObject([{ id: 'old', fetched: true }]);
});
