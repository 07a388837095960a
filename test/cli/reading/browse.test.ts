import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { learn } from '../../support/memory.js';
import { Terminal } from '../../support/terminal.js';
import { World } from '../../support/world.js';

const HOUR = 3_600_000;

function pastSession(repo, id, hoursAgo) {
  return new ClaudeSession(repo, id, { hooks: false, start: Date.now() - hoursAgo * HOUR });
}

function shop(world = new World(), name = 'shop') {
  const repo = world.repo(name);
  pastSession(repo, `${name}-cart`, 3)
    .prompt('Fix the cart total')
    .bash('npm test', 'AssertionError: expected 0.3 but got 0.30000000000000004', 1)
    .edit('src/cart.js', 'return sum;', 'return round(sum);')
    .reply(`It was floating point.\n${'One more line about pelicans.\n'.repeat(40)}`)
    .prompt('No, never use floats for money. Always use integer cents.')
    .edit('src/cart.js', 'return round(sum);', 'return cents;')
    .reply('The very last words.');
  pastSession(repo, `${name}-login`, 2).turn('Add a login page', 'src/login.js');
  repo.run('import');
  return repo;
}

test('sessions lead to a timeline with failures and coloured diffs, and back', async (context) => {
  const terminal = new Terminal(shop(), context, 'echo before; CI=true backstory browse');
  const list = await terminal.shows(/> .* Add a login page/);
  expect(list).toMatch(/\[1 Sessions\].*5 Work/);
  expect(list).toMatch(/enter open .*\/ search .*q quit/);

  await terminal.press('Down').shows(/> .* Fix the cart total/);
  await terminal.press('k').shows(/> .* Add a login page/);
  const timeline = await terminal.type('jl').shows('Turn 1');
  expect(timeline).toMatch(
    /Person:\n +Fix the cart total\n +ran npm test\n +failed: AssertionError/,
  );
  expect(terminal.screen({ colours: true })).toContain('\x1b[32m+return round(sum);');
  expect(terminal.screen({ colours: true })).toContain('\x1b[31m-return sum;');

  await terminal.press('d').loses('+return round');
  await terminal.press('G').shows(/The very last words[^]*100%/);
  await terminal.type('g/never use').shows('Always use integer cents');
  await terminal.press('Enter', 'r').shows(/Health \d+\/100[^]*Corrections/);
  await terminal.press('Left', 'h').shows(/> .* Fix the cart total/);
  expect(await terminal.press('q').shows('exited with 0')).toMatch(/^before\nexited with 0\s*$/);
});

test('search narrows as it is typed, and also finds words of the conversation', async (context) => {
  const terminal = new Terminal(shop(), context, 'backstory browse');
  await terminal.shows('1 of 2');
  expect(await terminal.type('/CART.js').shows('1 of 1')).not.toContain('login');
  await terminal
    .press('C-u')
    .type('pelicans')
    .shows(/> .* Fix the cart total[^]*about pelicans/);
  await terminal.type(' q').shows('/pelicans q');
  await terminal.press('Escape').shows(/login[^]* of 2/);
});

test('drafts are edited, accepted and rejected in place', async (context) => {
  const repo = shop();
  const other = learn(repo.withEnv({ CLAUDECODE: '1' }), 'Skip the slow tests');
  const terminal = new Terminal(repo, context, 'backstory browse learnings');
  await terminal.shows('1 of 2');
  await terminal.type('/floats').shows('1 of 1');
  await terminal.press('Enter', 'e').shows('enter save');
  await terminal.press('C-u', 'Enter').shows('The text is empty');
  // A line break in a paste must not save it, and run the rest as keys.
  await terminal.paste('Never floats.\nax Use cents é').shows('Never floats. ax Use cents é');
  await terminal
    .press('Left', 'Left', 'C-w')
    .type('integers')
    .press('Enter')
    .shows('still a draft');
  await terminal.press('a').shows(/active .*Never floats[^]*Accepted/);

  await terminal.press('Escape').shows('Skip the slow');
  await terminal.press('g', 'x').shows(`Reject ${other}, for good? (y/n)`);
  await terminal.press('n').loses('(y/n)');
  await terminal.type('xy').shows(`Rejected ${other}`);
  const verdicts = repo
    .json('learn', 'list', '--all')
    .map(({ status, text }) => `${status}: ${text}`);
  expect(verdicts.sort()).toEqual([
    'active: Never floats. ax Use integers é',
    'rejected: Skip the slow tests',
  ]);
});

test('sessions that are not recorded yet are offered, and imported', async (context) => {
  const repo = new World().repo();
  pastSession(repo, 'old', 5).turn('Rename the basket');
  const terminal = new Terminal(repo, context, 'backstory browse');
  await terminal.shows(/No sessions are recorded yet[^]*Not recorded yet: 1 session/);
  await terminal.type('iy').shows(/Rename the basket[^]*Imported 1 session/);
  expect(repo.json('list')).toHaveLength(1);
});

test('projects are listed outside a repository, and named with -p', async (context) => {
  const world = new World();
  const repo = shop(world);
  shop(world, 'blog');
  repo.run('work', 'add', 'Ship the coupons');
  const home = repo.at(world.home);

  const projects = new Terminal(home, context, 'backstory browse digests');
  await projects.shows(/> blog[^]*shop/);
  await projects.press('Enter').shows(/blog .*\[4 Digests\][^]*Last 7 days +2 sessions/);
  await projects.press('Enter').shows('2 sessions (+2) by 1 person');

  const work = new Terminal(home, context, 'backstory browse work -p SHOP --agent codex');
  await work.shows('Ship the coupons');
  await work.press('s').shows(/\[>\] J\w+ Ship the coupons/);
  await work.press('Tab').shows('No session matches');
  await new Terminal(home, context, 'backstory browse -p nope').shows(
    /Known here: blog and shop.\nexited with 2/,
  );
});

test('it follows the size of the window, and shows no control character', async (context) => {
  const repo = new World().repo();
  const words = `\x1b]0;hijacked\x07\x1b[2J${'長い'.repeat(30)} ${'word '.repeat(30)}end`;
  pastSession(repo, 'odd', 1).turn(words);
  repo.run('import');
  const terminal = new Terminal(repo, context, 'backstory browse', { columns: 130, rows: 40 });
  await terminal.shows(/AUTHOR +AGENT[^]*1 of 1/);
  await terminal.press('Enter').shows('Turn 1');

  const small = await terminal.resize(50, 10).shows(/^repo.*\n(.*\n){7}t turn/);
  expect(small).toMatch(/\d\d%\n/);
  await terminal.resize(80, 24).shows(/^repo.*\nTurn 1[^]*word end[^]*100%/);
  expect(terminal.tmux('display', '-p', '#{pane_title}')).not.toContain('hijacked');
  await terminal.press('C-c').shows('exited with 0');
});

test('without a terminal it points to the command that prints the same', () => {
  const repo = new World().repo();
  expect(repo.try('browse')).toMatchObject({ status: 2, stdout: '' });
  expect(repo.try('browse').stderr).toContain('"backstory list"');
  expect(repo.try('browse', 'work').stderr).toContain('"backstory work list"');
});
