import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { World } from '../../support/world.js';

const PROMPT = 'Add the tax, since Legal is upset';
const filesOf = (repo) => repo.json('list').flatMap(({ files }) => files);

function pair() {
  const world = new World();
  const [app, library] = [world.repo('app'), world.repo('library')];
  for (const repo of [app, library]) repo.run('init');
  return { world, app, library };
}

function workIn(library, session) {
  return session
    .prompt(PROMPT)
    .write('src/own.js', 'const margin = 1;\n')
    .write(`${library.path}/src/tax.js`, 'const tax = 0.2; // for Bluebird\n')
    .bash(`cd ${library.path} && npm test | tail`, '# pass 3\n# fail 0')
    .bash(`cd ${library.path} && npm test && echo Legal`, 'Legal')
    .bash('npm test', '# fail 1', 1)
    .reply('Legal can relax.');
}

test.each([
  ['by hooks', {}],
  ['by hooks without a transcript', { transcript: false }],
  ['by an import there', { hooks: false }],
])(
  "a sibling gets only its own edits and checks, with the origin's redaction, %s",
  async (_, sources) => {
    const { world, app, library } = pair();
    app.git('config', 'backstory.redactTerm', 'Bluebird');
    workIn(library, new ClaudeSession(app, 's1', sources));
    await world.settle();
    if (sources.hooks === false) library.run('import');

    expect(library.events('s1')).toMatchObject([
      { kind: 'edit', path: 'src/tax.js', patch: expect.stringContaining('const tax') },
      { kind: 'command', verdicts: { test: 'passed' } },
    ]);
    expect(library.everyObject()).not.toMatch(/Legal|Bluebird|margin/);
    expect(library.json('import')).toMatchObject({ imported: 0, updated: 0 });
  },
);

test('private follows the edits, and purge says where they are', async () => {
  const { world, app, library } = pair();
  const session = workIn(library, new ClaudeSession(app, 's1'));
  await world.settle();
  app.run('private', 's1');
  expect(library.git('config', 'backstory.private')).toBe('claude-code.s1');

  session.prompt('More').write(`${library.path}/src/later.js`, 'later\n').reply('Done.');
  await world.settle();
  library.run('import');
  expect(filesOf(library)).toEqual(['src/tax.js']);
  expect(app.try('purge', 's1', '--yes').stderr).toContain(library.path);

  library.run('purge', 's1', '--yes');
  library.run('import');
  expect(library.json('list')).toEqual([]);
});

test('nothing is written to a repository that is not set up, nor for a turn with capture off', async () => {
  const { world, app, library } = pair();
  const stranger = world.repo('stranger');
  workIn(stranger, new ClaudeSession(app, 's1'));
  workIn(library, new ClaudeSession(app.withEnv({ BACKSTORY_CAPTURE: '0' }), 's2'));
  await world.settle();
  expect(stranger.exists('.git/backstory')).toBe(false);
  library.run('import');
  expect(library.json('list')).toEqual([]);
});

test('a session that started in the folder above gives each repository its part', () => {
  const { world, app, library } = pair();
  workIn(library, new ClaudeSession(app, 's1', { hooks: false, cwd: world.root }));
  for (const repo of [app, library]) repo.run('import');
  expect([filesOf(app), filesOf(library)]).toEqual([[], ['src/tax.js']]);
  expect(library.everyObject()).not.toContain('Legal');
});

test.each(['.claude/worktrees/calm-otter', '../app-tax'])(
  'edits in the removed worktree %s are found',
  (place) => {
    const { world, app } = pair();
    app.git('worktree', 'add', '-q', '-b', 'tax', place);
    const worktree = app.at(place);
    const sha = worktree.commit('Add the tax', { 'src/tax.js': 'tax\n' }).slice(0, 7);
    const past = (id, cwd) => new ClaudeSession(app, id, { hooks: false, cwd }).prompt(PROMPT);
    past('inside', worktree.path)
      .write('src/tax.js', 'tax\n')
      .bash('git commit -am "Add the tax"', `[tax ${sha}] Add the tax`);
    past('from-root', app.path)
      .bash(`git worktree add -b tax ${place}`)
      .write(`${worktree.path}/src/tax.js`, 'tax\n');
    past('unrelated', `${world.root}/gone`)
      .write('src/tax.js', 'tax\n')
      .bash('git commit -am Other', `[main ${sha}] Other`);
    app.git('merge', '-q', 'tax');
    app.git('worktree', 'remove', place);

    expect(app.json('import')).toMatchObject({ imported: 2, elsewhere: [{ sessions: 1 }] });
    expect(filesOf(app)).toEqual(['src/tax.js', 'src/tax.js']);
  },
);
