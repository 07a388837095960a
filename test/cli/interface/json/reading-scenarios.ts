import { ClaudeSession } from '../../../support/claude-session.js';
import { Branch, ROUNDING } from '../../../support/review-branch.js';
import { imported } from '../../../support/team.js';
import { World } from '../../../support/world.js';
import { staged, withModel } from './stage.js';
import { addUnpricedWork, workedRepository } from './worked-repository.js';

export function aBranchOfWork(see, shapes) {
  const repo = workedRepository();
  see(repo, 'work add', 'Round refunds too');
  readSessions(see, repo);
  shapes.add('index.json of export --logs', JSON.parse(repo.read('../logs/index.json')));
  // Only now, since `view` and `export` name each model in a field of their own.
  addUnpricedWork(repo);
  reviewBranch(see, repo);
  drawInsight(see, repo);
}

function readSessions(see, repo) {
  see(repo, 'list');
  see(repo, 'query', '--file', 'src');
  see(repo, 'view', 'abcd', '--turns', '--diff');
  see(repo, 'search', 'cart total');
  see(repo, 'search', 'refunds');
  see(repo, 'view', 'earlier');
  see(repo, 'recall', 'Show the cart total in cents');
  see(repo, 'resume', 'rounding', '--no-fetch', '--native');
  const [{ ref }] = see(repo, 'shadow');
  see(repo, 'shadow info', ref);
  see(repo, 'export');
  see(repo, 'export --global', '--session', 'abcd');
  see(repo, 'export --logs', repo.world.folder('logs'));
  see(repo, 'export --raw', repo.world.folder('originals'));
  see(repo, 'export --agent-trace');
}

function reviewBranch(see, repo) {
  see(repo, 'why <commit>', 'HEAD~');
  see(repo, 'why <file>:<line>', 'src/total.js:1');
  see(repo, 'review', '--remote', `file://${repo.world.root}/missing.git`);
  see(repo, 'guard pr');
  see(repo, 'guard pr', '--base', 'rounding');
}

export function aStoryOfAChange(see) {
  const branch = new Branch();
  const plan = '# Round once\n\n1. Sum exactly';
  branch
    .agent()
    .tool('ExitPlanMode', { plan }, { plan })
    .save('src/decimal.js', 'const digits = lookUp();\n'.repeat(6))
    .reply('Should halves round up, or to the nearest even cent as banks do?')
    .prompt('to even')
    .remove('src/decimal.js')
    .replace('src/cart.js', ...ROUNDING)
    .testsPass()
    .done('Rounded. I did not test negative totals.');
  branch.commit('Round', { 'src/hand.js': 'const byHand = lookUp();\n'.repeat(20) });
  see(branch.repo, 'review');
}

export function mistakesThatRecur(see) {
  const repo = new World().repo();
  const begin = (id) => new ClaudeSession(repo, id, { hooks: false, start: Date.now() - 600_000 });
  for (const id of ['first', 'second']) {
    begin(id)
      .prompt('Tidy the cart')
      .bash('npm run lint --fix-all', "error: unknown option '--fix-all'", 2)
      .bash('npm run lint --fix');
  }
  begin('third')
    .prompt('Run the tests')
    .bash('npm test', "Error: Cannot find module 'left-pad'", 1)
    .bash('npm install left-pad')
    .bash('npm test', 'Tests: 5 passed, 5 total');
  repo.run('import');
  see(repo, 'report', '--agent', 'claude-code');
}

function drawInsight(see, repo) {
  const commenting = (lesson) => withModel(repo, { text: 'It took a while.', lessons: [lesson] });
  see(repo, 'retro', 'abcd');
  see(repo, 'retro --last', '1');
  see(repo, 'retro --prompt');
  see(commenting('Round in one place'), 'retro', 'abcd', '--enrich');
  see(commenting('Read the failing test first'), 'retro --enrich --last', '1');
  see(repo, 'digest', '--compare');
  see(commenting('Keep amounts whole'), 'digest', '--enrich');
  see(commenting('Ask before adding a package'), 'weekly', '--enrich');
  see(repo, 'drift');
  see(repo, 'graph');
  see(repo, 'cost');
  see(repo, 'cost', '--plan', 'pro');
  see(repo, 'report');
  const model = { id: 'gpt-99', match: { equals: 'gpt-99' }, prices: { input_mtok: 1 } };
  repo.write({ '../prices.json': JSON.stringify([{ id: 'openai', models: [model] }]) });
  see(repo.withEnv({ BACKSTORY_PRICES_URL: '../prices.json' }), 'cost', '--update-prices');
}

export function aQuestion(see) {
  const repo = staged(new World().repo());
  imported(repo, 'queue', 'Drop the retry queue');
  const reply = { terms: ['retry queue'], answer: 'It sent invoices twice [S1].' };
  const { id } = see(withModel(repo, reply), 'ask', 'Why was the queue dropped?');
  see(repo, 'ask --list');
  see(repo, 'ask --show', id);
}
