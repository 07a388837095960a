import { ClaudeSession } from '../../../support/claude-session.js';
import { inAgent } from '../../../support/team.js';
import { Clock } from '../../../support/working-agent.js';
import { World } from '../../../support/world.js';
import { staged, withModel } from './stage.js';

const GUARD = ['--deny-command', 'npm install', '--deny-path', 'src/cart.js'];
const EVERY_FIELD = [
  ...['--on-command', 'npm ci', '--when', 'installing', '--hold'],
  ...['--kind', 'rule', '--tags', 'money', '--category', 'workflow', '--paths', 'src'],
  ...['--expires', '2999-01-01', '--error', 'Error: the lock file is out of date', ...GUARD],
];

/** A guard would have stopped these sessions, and their corrections make two drafts that are alike. */
function correctedTwice() {
  const repo = staged(new World().repo());
  repo.commit('Add the cart', { 'src/cart.js': 'export const items = [];\n' });
  const corrections = [
    'No, never cut cents off. Always round them.',
    'No, never cut the cents off. Always round them up.',
  ];
  for (const [position, correction] of corrections.entries()) {
    new ClaudeSession(repo, `s${position}`, { hooks: false, start: `2026-01-05T1${position}:00Z` })
      .prompt('Fix the cart total')
      .bash('npm install big.js')
      .edit('src/cart.js', 'total();', 'floor();')
      .reply('Done.')
      .turn(correction);
  }
  repo.run('import');
  return repo;
}

export function theLifeOfLearnings(see) {
  const repo = correctedTwice();
  const [draft] = see(repo, 'learn review', '--raw');
  const rule = see(repo, 'learn add', 'Use pnpm, never npm', ...EVERY_FIELD).id;
  const older = see(repo, 'learn add', 'Install with yarn').id;
  see(repo, 'learn edit', older, ...EVERY_FIELD);
  see(repo, 'rules', '--all', '--dry-run');
  askModel(see, repo, { rule, older });
  see(repo, 'learn accept', draft.id, ...GUARD);
  see(repo, 'learn retire', older, '--by', rule);
  repo.git('rm', '-q', 'src/cart.js');
  see(repo, 'learn list', '--all');
  see(repo, 'learn show', rule);
  see(repo, 'learn history', draft.id);

  see(repo, 'sweep');
  see(repo, 'learn list --status swept');
  see(repo, 'learn history', older);
  see(repo, 'learn restore', older);
  moveThroughFiles(see, repo);
  see(repo, 'learn promote', rule);
  see(staged(repo.world.repo('other')), 'learn sync', '--tags', 'money');
  backUp(see, repo);
}

function askModel(see, repo, { rule, older }) {
  const lessons = [{ text: 'Amounts are whole cents', sessions: ['S1'] }];
  const { drafts } = see(withModel(repo, { lessons }), 'learn distill');
  see(repo, 'learn reject', drafts[0].id);
  const others = [rule, older];
  const keepOne = { ids: others, reason: 'Two installers', keep: rule };
  const merge = { ids: others, reason: 'Two installers', text: 'Install with pnpm or yarn' };
  see(withModel(repo, { contradictions: [keepOne, merge] }), 'learn resolve');
}

function moveThroughFiles(see, repo) {
  const { markdown } = see(repo, 'learn export');
  repo.write({
    'changed.md': markdown.replace('Use pnpm, never npm', 'Use pnpm'),
    'new.md': '---\ndeny-command: npm install\ncolour: red\n---\nAdd no packages\n',
  });
  see(repo, 'learn import', 'changed.md', 'new.md');
}

function backUp(see, repo) {
  see(repo, 'backup remote add', repo.world.bare('backup.git').path);
  see(repo, 'backup remote show');
  see(repo, 'backup push');
  see(repo, 'backup pull');
  see(repo, 'backup remote remove');
}

export function lessonsFromMistakes(see) {
  const repo = new World().repo();
  for (const id of ['s1', 's2']) {
    new ClaudeSession(repo, id, { hooks: false })
      .prompt('Tidy up')
      .bash('npx tidy --all', "error: unknown option '--all'", 1);
  }
  repo.run('import');
  see(repo, 'drift');
  const save = (id, text, quote) => {
    const session = new ClaudeSession(repo, id, { transcript: false }).prompt('Go on');
    session.bash('git commit --amend').edit('src/ledger.js', 'a', 'b').prompt(quote);
    see(inAgent(repo, id), 'learn add', text, '--quote', quote);
  };
  save('s3', 'Never touch the ledger', 'No, never touch the ledger');
  save('s4', 'Never amend a commit', 'No, never amend a commit');
  see(repo, 'recall', 'Amend it');
  for (const { id } of see(repo, 'learn list')) {
    repo.run('learn', 'accept', id);
    see(repo, 'learn history', id);
  }
}

export function aSessionThatWasNamedAndRewound(see) {
  const repo = new World().repo();
  const task = '<teammate-message teammate_id="lead">Add the tax</teammate-message>';
  const session = new ClaudeSession(repo, 's1', { hooks: false }).turn(task);
  const kept = session.last;
  session.turn('Use Redis').last = kept;
  session.turn('Use memory').line('custom-title', { customTitle: 'taxes' });
  repo.run('import');
  see(repo, 'list');
  see(repo, 'view', 's1', '--turns');
}

export function theLifeOfWork(see) {
  const repo = staged(new World().repo());
  const feature = see(repo, 'work add', 'feature', 'Gift cards').id;
  const job = see(inAgent(repo), 'work add', 'Redeem them', '--parent', feature).id;
  const fix = see(repo, 'work add', 'fix', 'Round refunds').id;
  see(repo, 'work accept', job);
  see(repo, 'work start', feature, '--branch', 'gift-cards');
  see(repo, 'work close', job);
  see(repo, 'work reopen', job);
  new Clock().later(repo, 3 * 24 * 60).commit(`${fix}: Round refunds`);
  see(repo, 'work list', '--all');
  see(repo, 'work show', feature);
}
