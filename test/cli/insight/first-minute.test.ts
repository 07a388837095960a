import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { imported, Team } from '../../support/team.js';
import { Clock, WorkingAgent } from '../../support/working-agent.js';
import { World } from '../../support/world.js';

const NO_MATCHES = 'zsh: no matches found: src/*.tsx';

test('import ends with what it found, in the figures of the other commands, and only once', () => {
  const repo = new World().repo();
  const clock = new Clock();
  const hunt = new WorkingAgent(repo, 'hunt', clock, 'The checkout crashes on an empty cart, why?');
  for (let step = 0; step < 5; step++) {
    clock.later(repo);
    hunt.bash(`cat log/${step}.txt`);
  }
  const usage = { input_tokens: 1_000_000, output_tokens: 10 };
  const content = [{ type: 'text', text: 'The total divides by zero.' }];
  hunt.line('assistant', { message: { id: 'dear', model: 'claude-sonnet-4-5', usage, content } });
  for (const id of ['one', 'two']) {
    const session = new WorkingAgent(repo, id, clock, `Add page ${id}`);
    session.bash('ls src/*.tsx', NO_MATCHES, 1);
    clock.later(repo, 2);
    session.bash('ls src').reply('Done.');
  }

  const text = repo.run('import');
  expect(text).toContain(`$${repo.json('cost').totalUsd.toFixed(2)} at API prices, in 3 sessions`);
  expect(text).toMatch(/- Quote patterns.*\n +2 times in 2 sessions\. That cost 4m/);
  expect(repo.json('learn', 'review')[0].text).toMatch(/^Quote patterns.*2 times in 2 sessions/);
  expect(text).toMatch(/investigations\n +hunt +25m +\$\S+ +The checkout crashes/);
  expect(text).toMatch(
    /Next\n +backstory learn review .*\n +backstory retro hunt .*\n +backstory cost/,
  );
  expect(repo.run('import').trim()).toBe('Imported 0 sessions.\nAlready up to date: 3 sessions.');
  expect(repo.run()).toContain('1 draft lesson waits, 1 from mistakes that recur.');
  expect(repo.run('view', 'hunt', '--format', 'markdown')).toMatch(/^### The checkout crashes/);

  const quiet = repo.world.repo('quiet');
  for (const id of ['a', 'b', 'c'])
    new ClaudeSession(quiet, id, { hooks: false }).turn('Add a page');
  expect(quiet.run('import').trim()).toBe('Imported 3 sessions.\nSee them with: backstory list');
});

test('bare backstory tells what waits, from setting up to a failed sync', () => {
  const team = new Team();
  const ann = team.reader('ann');
  const help = ann.run('--help');
  expect(help).toContain('Usage: backstory');
  expect(ann.at(team.world.folder('nowhere')).run()).toBe(help);
  expect(ann.run()).toMatch(/is not set up[^]*backstory init/);

  ann.run('init', '--agent', 'claude-code');
  expect(ann.run()).toMatch(/set up for Claude Code[^]*Nothing is waiting/);
  ann.git('add', '-A');
  ann.git('commit', '-qm', 'Record sessions');
  ann.git('push', '-q', 'origin', 'main');
  expect(team.reader('bob').run()).toMatch(/you have not joined[^]*backstory join/);

  ann.run('share', 'origin', '--existing', '--yes');
  imported(ann, 'cart', 'Fix the cart');
  expect(ann.run()).toMatch(/next push to origin publishes 1 session\.\n +cart: Fix the cart/);
  team.remoteHook('pre-receive', 'echo "The disk is full" >&2; exit 1');
  ann.try('sync');
  expect(ann.run()).toMatch(/(has failed|origin refused)[^]*backstory status/);
});

test('digest and graph group sessions by branch, and say what came of each', () => {
  const repo = new World().repo();
  const clock = new Clock();
  const git = (...args) => clock.later(repo, 1).git(...args);
  clock.later(repo).commit('Add the cart', { 'src/cart.js': 'export {};\n' });
  const work = (id, subject, tests = 'testsPass') => {
    const session = new WorkingAgent(repo, id, clock, `Write the ${id} module`);
    session.save(`src/${id}.js`, `export const ${id} = 1;\n`);
    if (subject) {
      git('add', '-A');
      git('commit', '-qm', subject);
      const branch = repo.git('branch', '--show-current');
      session.bash(
        `git commit -m "${subject}"`,
        repo.git('log', '-1', `--format=[${branch} %h] %s`),
      );
    }
    clock.later(repo, 1);
    session[tests]().reply('Done.');
  };
  const onBranch = (branch, act) => {
    git('switch', '-qc', branch, 'main');
    act();
    git('stash', '-qu');
    git('switch', '-q', 'main');
  };
  const squash = (branch, message) => {
    git('merge', '-q', '--squash', branch);
    git('commit', '-qm', message);
  };
  onBranch('coupons', () => {
    work('model', 'Add the coupon model');
    work('form', 'Add the coupon form');
  });
  squash('coupons', 'Accept coupons (#12)\n\n* Add the coupon model\n* Add the coupon form');
  git('branch', '-D', 'coupons');
  onBranch('tax', () => work('tax', 'Round the tax'));
  squash('tax', 'Under quite another subject');
  onBranch('reused', () => work('early', 'Add invoices'));
  git('merge', '-q', '--no-ff', '--no-edit', 'reused');
  git('switch', '-q', 'reused');
  work('late', 'Number the invoices');
  onBranch('refunds', () => work('refunds', 'Start on refunds', 'testsFail'));
  onBranch('draft', () => work('draft'));
  onBranch('secret-deal', () => work('deal', 'Prepare the deal'));
  git('branch', '-D', 'secret-deal');
  repo.run('import');

  const since = ['--since', '2026-01-01'];
  const { work: pieces } = repo.json('digest', ...since);
  expect(
    pieces.map(({ branch, name, outcome, unfinished }) => [branch, name, outcome, unfinished]),
  ).toEqual([
    ['secret-deal', 'Prepare the deal', 'unknown', undefined],
    ['draft', 'Write the draft module', 'open', 'uncommitted'],
    ['refunds', 'Start on refunds', 'open', 'tests-failing'],
    ['reused', 'Add invoices', 'open', 'idle'],
    ['tax', 'Round the tax', 'merged', undefined],
    ['coupons', 'Accept coupons', 'merged', undefined],
  ]);
  expect(repo.run('digest', ...since)).toMatch(
    /Left unfinished \(3\)[^]*Merged \(2\)[^]*coupons: merged in #12, 2 commits, tests passed/,
  );
  expect(repo.run('graph', '--file', 'src/form.js')).toMatch(/newest work there\n.*Accept coupons/);

  repo.run('private', 'deal');
  expect(repo.run('digest', ...since, '--format', 'markdown')).not.toContain('deal');
});
