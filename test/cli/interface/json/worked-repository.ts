import { learn } from '../../../support/memory.js';
import { Clock, WorkingAgent } from '../../../support/working-agent.js';
import { Team } from '../../../support/team.js';
import { staged, startingAt } from './stage.js';

const attempt = (number) =>
  ['net', 'tax', 'gross'].map((name) => `const ${name} = attempt${number}();\n`).join('');

/** A branch on which all that the readers can tell of has happened. Its main session is `abcd`. */
export function workedRepository() {
  const repo = staged(new Team().reader('dev'));
  const clock = new Clock();
  clock.later(repo).commit('Add the cart', { 'src/cart.js': 'export const items = [];\n' });
  repo.git('push', '-q');
  repo.git('checkout', '-q', '-b', 'rounding');
  const beforeTheWork = startingAt(repo, '2026-01-04T12:00Z');
  const about = ['--tags', 'money', '--paths', 'src', '--expires', '2999-01-01'];
  learn(beforeTheWork, 'The cart total is in cents', ...about);
  const guard = ['--deny-command', 'npm install', '--deny-path', 'package-lock.json', '--warn'];
  learn(beforeTheWork, 'Use pnpm, never npm', ...guard);
  learn(beforeTheWork, 'Never cut cents off, and always round them');

  new WorkingAgent(repo, 'earlier', clock, 'Find out why the cart total is off')
    .save('src/total.js', 'export const total = (sum) => sum;\n')
    .save('src/tax.js', attempt(0))
    .reply('Nothing rounds it.');
  const request =
    'Fix the rounding of the cart total\n\n[Continued from session claude-code/earlier]';
  const agent = new WorkingAgent(repo, 'abcd1234', clock, request);
  struggle(agent);
  new WorkingAgent(repo, 'meanwhile', clock, 'Name the unit of the total')
    .replace('src/total.js', 'total', 'totalInCents')
    .reply('Done.');
  finish(agent);
  repo.run('import', '--raw');
  return repo;
}

function struggle(agent) {
  agent.tool('ExitPlanMode', { plan: 'Round once' }, { plan: 'Round once' });
  for (const way of ['Math.floor', 'Math.ceil']) {
    agent
      .save('src/total.js', `export const total = (sum) => ${way}(sum);\n`)
      .bash('npm test', 'AssertionError: expected the total to be 30 cents', 1);
  }
  for (const number of [1, 2, 3, 4, 5, 6]) agent.save('src/tax.js', attempt(number));
  agent.save('src/cart.js', `export const items = [];\n${attempt(9)}`);
  agent.repo.git('checkout', '--', 'src/cart.js');
  agent.bash('git checkout -- src/cart.js').reply('It still fails.');
}

function finish(agent) {
  agent
    .prompt('No, never cut cents off. Always round them.')
    .save('src/total.js', 'export const total = (sum) => roundToCents(sum);\n')
    .bash('npm install big.js')
    .bash('npm run build')
    .bash('npm run lint')
    .bash('node scripts/totals.js')
    .testsPass()
    .reply('I decided to round only once. Should the refunds of an order be rounded too?')
    .prompt('Leave the refunds as they are for now');
  const sha = agent.time.later(agent.repo).commit('Round the total');
  agent
    .bash('git commit -am "Round the total"', `[rounding ${sha.slice(0, 7)}] Round the total`)
    .reply('Done.')
    .prompt('Add a line to the changelog')
    .bash('git status');
}

/** Adds a commit by models that have no price, of which one has a relative that does. */
export function addUnpricedWork(repo) {
  const clock = new Clock();
  clock.later(repo, 6 * 60);
  const usage = { input_tokens: 100, output_tokens: 10 };
  const content = [{ type: 'text', text: 'The menu is there.' }];
  const message = { id: 'unpriced', role: 'assistant', model: 'house-model', content, usage };
  new WorkingAgent(repo, 'unpriced', clock, 'Add a lunch menu')
    .save('src/menu.js', 'export const lunchMenu = [];\n')
    .line('assistant', { message })
    .line('assistant', { message: { ...message, id: 'estimated', model: 'claude-opus-4-99' } })
    .done();
  clock.later(repo).commit('Add a lunch menu');
}
