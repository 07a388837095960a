import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { learn } from '../../support/memory.js';
import { daysLater } from '../../support/days-later.js';
import { tinyModel, tinyModelFiles } from '../../support/models.js';
import { Team } from '../../support/team.js';
import { Clock, WorkingAgent } from '../../support/working-agent.js';
import { World } from '../../support/world.js';

const DAY = 24 * 60 * 60_000;
const CART = 'export function total(items) {\n  return items.reduce(addPrice, 0);\n}\n';
const NOT_DEFINED =
  'FAIL test/cart.test.js\nReferenceError: roundToCents is not defined\nTests: 1 failed, 4 passed, 5 total';

function shop(repo = new World().repo()) {
  const clock = new Clock();
  clock.later(repo).commit('Add the cart', { 'src/cart.js': CART });
  let count = 0;
  const agent = (prompt = 'Fix the rounding of the cart total') =>
    new WorkingAgent(repo, `s${++count}`, clock, prompt);
  return { repo, clock, agent };
}

/** A session of some days ago that writes these files. */
function past(repo, id, days, prompt, ...paths) {
  const start = Date.now() - days * DAY;
  const session = new ClaudeSession(repo, id, { hooks: false, start }).prompt(prompt);
  for (const path of paths) session.write(path, `// ${id}\n`);
  return session.reply('Done.');
}

describe('retro', () => {
  test('a failure that outlives an attempt at a fix is a loop, with its error and its fix', () => {
    const { repo, agent } = shop();
    agent()
      .bash('npm test', NOT_DEFINED, 1)
      .replace('src/cart.js', 'addPrice', 'addCents')
      .bash('npm test', NOT_DEFINED, 1)
      .save('src/money.js', 'export const roundToCents = Math.round;\n')
      .testsPass()
      .done();

    const retro = repo.json('retro');
    expect(retro.failureLoops).toMatchObject([
      { command: 'npm test', attempts: 2, fix: 'changed src/money.js' },
    ]);
    expect(retro.failureLoops[0].error).toMatch(/roundToCents|cart\.test/);
    expect(retro.healthParts).toEqual([
      { name: 'failure loops', points: 8, why: '2 failed attempts in 1 loop' },
    ]);
    expect(retro.health).toBe(92);
    expect(repo.run('retro', 's1')).toContain('fix: changed src/money.js');
    expect(repo.run('retro', '--prompt')).toContain('"command": "npm test"');
  });

  test('a failure that is fixed at once, read twice or only a probe is no loop', () => {
    const { repo, agent } = shop();
    agent()
      .bash('git cat-file -t 1a2b3c4', 'fatal: Not a valid object name', 128)
      .bash('npm test', NOT_DEFINED, 1)
      .bash('npm test | head -40', NOT_DEFINED)
      .replace('src/cart.js', 'addPrice', 'addCents')
      .bash('git cat-file -t 1a2b3c4', 'fatal: Not a valid object name', 128)
      .testsPass()
      .done();
    expect(repo.json('retro')).toMatchObject({ health: 100, failureLoops: [], learnings: [] });
  });

  test('work taken back, churn and corrections are told, and a decided draft is not offered again', () => {
    const { repo, agent } = shop();
    const version = (n) =>
      ['a', 'b', 'c'].map((name) => `const ${name} = attempt${n}();\n`).join('');
    const session = agent().save('src/tax.js', version(0));
    for (const n of [1, 2, 3, 4, 5]) session.save('src/tax.js', version(n));
    session
      .save('src/cart.js', CART + version(9))
      .bash('git checkout -- src/cart.js')
      .reply('Rounded in the cart.')
      .prompt("No, that's wrong: never round in the cart, do it in the invoice")
      .done();

    const retro = repo.json('retro');
    expect(retro.reverted).toMatchObject([
      { path: 'src/cart.js', how: 'discarded with git', lines: 3 },
    ]);
    expect(retro.churn).toEqual([{ path: 'src/tax.js', edits: 6, rewritten: 15 }]);
    expect(retro.corrections).toHaveLength(1);
    expect(repo.json('list')[0].corrections).toBe(1);
    expect(retro.learnings).toHaveLength(1);
    repo.run('learn', 'accept', retro.learnings[0].id);
    expect(repo.json('retro').learnings).toEqual([]);
  });

  test('a bug report is told apart from a correction, and costs no health', () => {
    const { repo, agent } = shop();
    agent()
      .reply('Rounded.')
      .prompt('The checkout is still failing when the cart is empty')
      .reply('I see.')
      .prompt("No, that's wrong: never round in the cart")
      .done();

    const { corrections, healthParts } = repo.json('retro');
    expect(corrections.map(({ isBugReport }) => isBugReport)).toEqual([true, false]);
    expect(healthParts).toEqual([{ name: 'corrections', points: 8, why: '1 correction' }]);
    expect(repo.run('retro')).toMatch(/Corrections\n +"No, [^]*Bug reports.*\n +"The checkout/);
    expect(repo.json('list')).toMatchObject([{ corrections: 1 }]);
  });

  test('edits collide only with those of a session that ran meanwhile', () => {
    const { repo, agent } = shop();
    const first = agent().replace('src/cart.js', 'addPrice', 'addCents');
    agent('Rename the items').replace('src/cart.js', 'items', 'lines').done();
    first.replace('src/cart.js', 'total', 'sum').done();
    agent('Afterwards').replace('src/cart.js', 'sum', 'amount').done();

    expect(repo.json('retro', 's1').collisions).toMatchObject([
      { path: 'src/cart.js', session: 's2' },
    ]);
    expect(repo.json('retro', 's3').collisions).toEqual([]);
    expect(repo.json('retro', '--last', '2').map(({ id }) => id)).toEqual(['s3', 's2']);
  });
});

describe('digest and graph', () => {
  test("they cover a teammate's sessions", () => {
    const team = new Team();
    const ann = team.member('ann');
    past(ann, 'a1', 1, 'Fix the crash in the cart', 'src/cart/total.js', 'docs/cart.md');
    past(ann, 'a2', 2, 'Fix the wrong total', 'src/cart/total.js', 'docs/cart.md');
    past(ann, 'a3', 3, 'Add coupons, for @everyone', 'src/cart/total.js', 'docs/cart.md');
    past(ann, 'a4', 10, 'Add invoices', 'src/billing/invoice.js');
    ann.run('import');
    ann.run('sync');
    const bob = team.reader('bob');
    bob.run('sync');

    const digest = bob.json('digest', '--compare');
    expect([digest.totals.sessions, digest.previous.sessions]).toEqual([3, 1]);
    expect(digest.types.map(({ name, sessions, before }) => [name, sessions, before])).toEqual([
      ['bugfix', 2, 0],
      ['feature', 1, 1],
    ]);
    expect(bob.run('digest', '--compare')).toContain('3 sessions (+2) by 1 person');
    bob.run('digest', '-o', 'week.md');
    expect(bob.read('week.md')).toContain('- bugfix: 2 sessions');
    expect(bob.read('week.md')).not.toMatch(/ @everyone/);

    expect(bob.run('graph')).toMatch(/3 +100% +docs\/cart\.md \+ src\/cart\/total\.js/);
    expect(bob.run('graph', '--file', 'src/billing')).not.toContain('total.js');
  });

  test('they need no event chunk', () => {
    const repo = new World().repo();
    past(repo, 's1', 1, 'Fix the crash in the cart', 'src/cart.js');
    repo.run('import');
    const reports = () => [repo.json('digest').totals, repo.json('graph')];
    const before = reports();
    const [ref] = Object.keys(repo.refs('refs/backstory/sessions'));
    for (const chunk of repo.git('ls-tree', '--object-only', `${ref}:events`).split('\n')) {
      rmSync(join(repo.path, '.git/objects', chunk.slice(0, 2), chunk.slice(2)));
    }
    expect(reports()).toEqual(before);
  });

  test('a period with nothing in it, and one that has not begun, are each explained', () => {
    const repo = new World().repo();
    expect(repo.run('digest')).toContain('No sessions from');
    expect(repo.try('digest', '--since', '2999-01-01').stderr).toContain('starts in the future');
  });
});

describe('drift', () => {
  const verdicts = (repo) =>
    Object.fromEntries(repo.json('drift').learnings.map((each) => [each.id, each]));

  test('a rule that the agent was told and broke is ignored, and one that stopped it works', () => {
    const repo = new World().repo();
    past(repo, 'before', 2, 'Add a parser')
      .bash('npm install yaml')
      .bash('git push --force')
      .reply('Done.');
    repo.run('import');
    const warns = learn(repo, 'Use pnpm, never npm', '--deny-command', 'npm install', '--warn');
    const denies = learn(repo, 'Never force a push', '--deny-command', 'git push --force');
    const session = new ClaudeSession(repo, 'after').start().prompt('Add a formatter');
    session.hook('PreToolUse', {
      tool_name: 'Bash',
      tool_input: { command: 'git push --force' },
      tool_use_id: 'p1',
    });
    session.bash('npm install prettier').reply('Done.');

    const found = verdicts(repo);
    expect(found[warns]).toMatchObject({ verdict: 'ignored', before: 1, after: 1 });
    expect(found[warns].evidence[0]).toMatchObject({
      session: 'after',
      quote: 'npm install prettier',
    });
    expect(found[denies]).toMatchObject({ verdict: 'working', before: 1, after: 0, stopped: 1 });

    repo.run(...found[warns].suggestion.split(' ').slice(1));
    expect(repo.json('learn', 'show', warns).guard.action).toBe('deny');
  });

  test('a learning that many sessions never needed is offered for retirement, recalled last and in time swept', () => {
    const repo = new World().repo();
    const recurs = learn(repo, 'Never round amounts in the cart', '--tags', 'money');
    const idle = learn(repo, 'The fax gateway needs a modem', '--tags', 'money');
    const recalled = () => repo.json('recall', 'money').items.map(({ id }) => id);
    expect(verdicts(repo)[idle].verdict).toBe('too-early');
    expect(recalled()).toEqual([idle, recurs]);

    for (let n = 0; n < 20; n++) past(repo, `s${n}`, 0, `Add page ${n}`, `src/page${n}.js`);
    past(repo, 'again', 0, 'Add tax', 'src/cart.js')
      .prompt('No, never round amounts in the cart')
      .reply('Undone.');
    repo.run('import');

    const found = verdicts(repo);
    expect(found[idle]).toMatchObject({
      verdict: 'never-relevant',
      suggestion: `backstory learn retire ${idle}`,
    });
    expect(found[recurs]).toMatchObject({ verdict: 'recurring', after: 1 });
    expect(recalled()).toEqual([recurs, idle]);

    expect(repo.json('sweep').swept).toEqual([]);
    const later = daysLater(repo, 100);
    expect(later.json('sweep').swept).toEqual([]);
    later.run('drift');
    expect(later.json('sweep').swept).toMatchObject([{ id: idle, reason: 'never relevant' }]);
  });
});

test('--global covers every repository that was set up, and no longer one that was uninstalled', () => {
  const world = new World();
  const [store, blog] = [world.repo('store'), world.repo('blog')];
  past(store, 'cart', 1, 'Fix the crash in the cart', 'src/cart.js');
  past(blog, 'feed', 2, 'Fix the crash in the feed', 'src/feed.js');
  for (const repo of [store, blog]) {
    repo.run('init');
    repo.run('import');
  }
  const anywhere = store.at(world.folder('elsewhere'));
  const projects = (rows) => rows.map(({ project }) => project).sort();

  expect(anywhere.json('digest', '--global').totals.sessions).toBe(2);
  expect(projects(anywhere.json('search', 'crash', '--global'))).toEqual(['blog', 'store']);
  expect(projects(anywhere.json('export', '--global').sessions)).toEqual(['blog', 'store']);
  expect(anywhere.json('retro', 'feed', '--global').id).toBe('feed');
  blog.run('uninstall');
  expect(anywhere.json('digest', '--global').totals.sessions).toBe(1);
});

test('with a model installed, retro knows a correction in a language that has no cues', () => {
  const repo = new World().repo();
  new ClaudeSession(repo, 's1', { hooks: false })
    .turn('Vyrob košík')
    .line('user', { message: { content: '[Request interrupted by user]' } })
    .prompt('Tohle máš blbě')
    .reply('Opravím.');
  repo.run('import');
  expect(repo.json('retro', 's1').corrections).toEqual([]);
  repo.run(
    'embeddings',
    'install',
    tinyModel(repo.world, tinyModelFiles([['wrong', 'blbe'], ['cart']])),
  );
  expect(repo.json('retro', 's1').corrections).toMatchObject([{ prompt: 'Tohle máš blbě' }]);
});
