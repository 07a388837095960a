import { expect, test } from 'vitest';
import { learn } from '../../support/memory.js';
import { expectNoneGone } from '../../support/released-names.js';
import { Team } from '../../support/team.js';
import { Clock, WorkingAgent } from '../../support/working-agent.js';

/** The names in these are data, and not fields. */
const TABLES = /\.(models|tools|file_history|changes\.summary)$/;

/** Every field's path, with the types that it had. */
function shapeOf(value, path = '', found = new Map()) {
  if (Array.isArray(value)) {
    if (value.length === 0) found.set(path, new Set(found.get(path)).add('[]'));
    for (const item of value) shapeOf(item, `${path}[]`, found);
  } else if (value && typeof value === 'object') {
    for (const [name, field] of Object.entries(value)) {
      shapeOf(field, `${path}.${TABLES.test(path) ? '*' : name}`, found);
    }
  } else {
    found.set(path, new Set(found.get(path)).add(value === null ? 'null' : typeof value));
  }
  return found;
}

function workedRepository() {
  const repo = new Team().member('dev');
  const clock = new Clock();
  clock.later(repo).commit('Add the cart', { 'src/cart.js': 'export const items = [];\n' });
  repo.git('push', '-q', '--no-verify');
  repo.git('checkout', '-q', '-b', 'rounding');
  const agent = new WorkingAgent(repo, 'abcd1234', clock, 'Fix the rounding of the cart total');
  for (const way of ['Math.floor', 'Math.ceil']) {
    agent
      .save('src/total.js', `export const total = (sum) => ${way}(sum);\n`)
      .bash('npm test', 'AssertionError: expected the total to be 30 cents', 1);
  }
  agent
    .reply('It still fails.')
    .prompt('No, never cut cents off. Always round them.')
    .save('src/total.js', 'export const total = (sum) => roundToCents(sum);\n')
    .testsPass()
    .done();
  clock.later(repo).commit('Round the total');
  return repo;
}

test('no JSON field has gone or changed its type', async () => {
  const repo = workedRepository();
  const learning = learn(repo, 'The cart total is in cents', '--tags', 'money', '--paths', 'src');
  const job = repo.json('work', 'add', 'Round refunds too').id;
  const always = ['--since', '2000-01-01'];
  const commands = {
    ...Object.fromEntries(
      ['list', 'export', 'learn list', 'retro', 'cost', 'review', 'drift', 'graph', 'work list']
        .concat(['sync', 'status', 'shadow', 'import', 'flush', 'reindex', 'sweep', 'report'])
        .map((name) => [name, name.split(' ')]),
    ),
    query: ['query', '--file', 'src'],
    view: ['view', 'abcd', '--turns', '--diff'],
    search: ['search', 'cart total'],
    recall: ['recall', 'Show the cart total in cents'],
    'why <commit>': ['why', 'HEAD'],
    'why <file>:<line>': ['why', 'src/total.js:1'],
    digest: ['digest', '--compare', ...always],
    resume: ['resume', 'abcd'],
    'learn show': ['learn', 'show', learning],
    'learn history': ['learn', 'history', learning],
    'work show': ['work', 'show', job],
    init: ['init', '--agent', 'claude-code'],
    doctor: ['doctor'],
    check: ['check', '--skip', 'agents'],
    audit: ['audit', '--managed-dir', repo.world.folder('policy')],
    private: ['private', 'abcd'],
    'export --logs': ['export', '--logs', repo.world.folder('logs')],
    clean: ['clean', '--days', '1000', '--dry-run'],
    purge: ['purge', 'abcd', '--dry-run'],
  };
  const outputs = Object.entries(commands).map(([name, args]) => [
    name,
    repo.try(...args, '--json').stdout,
  ]);
  outputs.push(['index.json of export --logs', repo.read('../logs/index.json')]);

  const names = outputs.flatMap(([name, text]) =>
    [...shapeOf(JSON.parse(text))].flatMap(([path, types]) =>
      [...types]
        .filter((type) => type !== 'null' && type !== '[]')
        .map((type) => `${name} ${path}: ${type}`),
    ),
  );
  await expectNoneGone('json.txt', names);
});
