import { copyFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { hooksOf, learn } from '../../support/memory.js';
import { onRelease } from '../../support/released.js';
import { filesHolding, openTurn } from '../../support/team.js';
import { World } from '../../support/world.js';

const SECRET = 'tulip4garden9xy';
const REFUSED = `no luck with ${SECRET}`;
const TERMS = 'redact:\n  terms: [Redwing]\n';

/** Those of the words that are in some object, once all is flushed. */
function stored(repo, ...words) {
  repo.run('flush');
  const objects = repo.everyObject();
  return words.filter((word) => objects.includes(word));
}

const remove = (repo, path) => rmSync(join(repo.path, path), { recursive: true });
const outputsOf = (repo, id) => repo.events(id).flatMap(({ output }) => output ?? []);

test('with no rule, nothing gives these words away', () => {
  const repo = new World().repo();
  openTurn(repo, 's1', 'Fix Redwing').bash('make', REFUSED);
  expect(stored(repo, 'Redwing', SECRET)).toEqual(['Redwing', SECRET]);
});

describe('a rule that is gone by the flush still holds', () => {
  test.each([true, false])('settings, with a transcript: %s', (transcript) => {
    const repo = new World().repo();
    repo.write({ '.backstory.yml': `capture: summary\n${TERMS}  patterns: ['CUST-\\d+']\n` });
    openTurn(repo, 's1', 'Fix Redwing for CUST-12 today', { transcript })
      .write('a.js', 'PATCH-BODY\n')
      .bash('make', 'SOME-OUTPUT');
    remove(repo, '.backstory.yml');
    const words = ['Redwing', 'CUST-12', 'PATCH-BODY', 'SOME-OUTPUT', 'today'];
    expect(stored(repo, ...words)).toEqual(['today']);
  });

  test("the user's own settings and git config, which the flushing process does not read", () => {
    const repo = new World().repo();
    const home = repo.at(repo.world.folder('other-home'));
    home.write({
      '.backstory/config.yml': TERMS,
      '.config/git/config': '[include]\npath = more\n',
      '.config/git/more': '[backstory]\nredactTerm = Bluebird\n',
      '.config/git/ignore': '*.csv\n',
    });
    const session = openTurn(repo.withEnv({ HOME: home.path }), 's1', 'Redwing, Bluebird, Robin');
    home.write({ '.config/git/more': '[backstory]\nredactTerm = Magpie\n' });
    session.write('list.csv', 'IGNORED-ROW\n').bash('echo Magpie');
    const words = ['Redwing', 'Bluebird', 'Magpie', 'IGNORED-ROW', 'Robin'];
    expect(stored(repo, ...words)).toEqual(['Robin']);
  });

  test.each([
    ['.gitignore', 'customers/'],
    ['a/b/.gitignore', '/customers'],
    ['.git/info/exclude', '*.csv'],
  ])('the ignore rules in %s', (file, rule) => {
    const repo = new World().repo();
    repo.write({ [file]: `${rule}\n` });
    openTurn(repo, 's1', 'Export them')
      .write('a/b/customers/list.csv', 'IGNORED-ROW\n')
      .bash('echo SHELL-ROW > a/b/customers/more.csv')
      .write('a/b/export.js', 'PATCH-BODY\n');
    remove(repo, file);
    expect(stored(repo, 'IGNORED-ROW', 'SHELL-ROW', 'PATCH-BODY')).toEqual(['PATCH-BODY']);
  });

  test('a file that git tracks despite a rule keeps its patch', () => {
    const repo = new World().repo();
    repo.commit('Add', { 'gen/kept.js': '' });
    repo.write({ '.gitignore': 'gen/\n' });
    openTurn(repo, 's1', 'Edit it').write('gen/kept.js', 'PATCH-BODY\n');
    expect(stored(repo, 'PATCH-BODY')).toEqual(['PATCH-BODY']);
  });

  test("the agent's variables, which are never copied to disk", () => {
    const repo = new World().repo();
    const unprinted = 'Hn4vB8sWq2Yc6Lr0Tz5K';
    const agent = repo.withEnv({ DB_PASSWORD: SECRET, API_TOKEN: unprinted });
    openTurn(agent, 's1', 'Deploy it').bash('./deploy.sh', `${REFUSED} or ${btoa(SECRET)}`);
    expect(filesHolding(repo, unprinted)).toEqual([]);
    expect(outputsOf(repo, 's1')).toEqual(['no luck with [REDACTED:secret] or [REDACTED:secret]']);
    expect([...filesHolding(repo, unprinted), ...filesHolding(repo, SECRET)]).toEqual([]);
  });

  test.each(['apps/api/.env', 'local/.env.production', 'new/today/.env'])('%s', (path) => {
    const repo = new World().repo();
    repo.commit('Apps', { '.gitignore': '.env\nlocal/\n', 'apps/api/a.js': '' });
    const session = openTurn(repo, 's1', 'Start it');
    repo.write({ [path]: `DB_PASSWORD=${SECRET}\n` });
    session.bash('npm start', REFUSED);
    remove(repo, path);
    expect(stored(repo, SECRET, 'no luck')).toEqual(['no luck']);
  });

  test('a .env file deep in a large tree, for a hook and for an import', () => {
    const repo = new World().repo();
    const packages = Array.from({ length: 150 }, (_, number) => [`packages/p${number}/a.js`, '']);
    repo.commit('Packages', { '.gitignore': '.env\n', ...Object.fromEntries(packages) });
    repo.write({ 'packages/p99/deep/.env': `DB_PASSWORD=${SECRET}\n` });
    openTurn(repo, 'past', 'Start it', { hooks: false, transcript: true }).bash('make', REFUSED);
    repo.run('import');
    openTurn(repo, 'live', 'Start it').bash('make', REFUSED);
    remove(repo, 'packages/p99/deep');
    expect(stored(repo, SECRET, 'no luck')).toEqual(['no luck']);
  });

  test.each(['its own', 'another'])('those of a removed worktree, %s', (whose) => {
    const repo = new World().repo();
    const worktree = repo.at(join(repo.world.root, 'feature'));
    repo.git('worktree', 'add', '-q', '-b', 'feature', worktree.path);
    worktree.write({ '.env': `DB_PASSWORD=${SECRET}\n`, '.backstory.yml': TERMS });
    const session = openTurn(whose === 'another' ? repo : worktree, 's1', 'Start it');
    session.bash(whose === 'another' ? 'cd ../feature && make' : 'make', `Redwing ${REFUSED}`);
    repo.git('worktree', 'remove', '--force', worktree.path);
    expect(stored(repo, SECRET, 'Redwing', 'no luck')).toEqual(['no luck']);
  });

  test('for the command that took it away, after a flush within the turn', () => {
    const repo = new World().repo();
    repo.write({ '.backstory.yml': 'capture: summary\n' });
    const session = openTurn(repo, 's1', 'Tidy up');
    repo.run('flush');
    remove(repo, '.backstory.yml');
    session.bash('make && git stash -u', 'SOME-OUTPUT');
    expect(stored(repo, 'SOME-OUTPUT', 'git stash')).toEqual(['git stash']);
  });

  test('for what the agent repeats in later turns, and for an import of the same session', async () => {
    const repo = new World().repo();
    repo.write({ '.env': `DB_PASSWORD=${SECRET}\n`, '.backstory.yml': TERMS });
    const session = new ClaudeSession(repo, 's1').prompt('Start Redwing').reply(REFUSED);
    await repo.world.settle();
    remove(repo, '.env');
    remove(repo, '.backstory.yml');
    session.prompt('Go on').reply(`Redwing still says: ${REFUSED}`);
    await repo.world.settle();
    Object.assign(session, { hooks: false }).prompt('Again').reply(`Once more: ${REFUSED}`);
    repo.run('import');
    expect(stored(repo, SECRET, 'Redwing', 'still says', 'Once more')).toEqual([
      'still says',
      'Once more',
    ]);
  });
});

describe('turns that its own hooks never saw', () => {
  const start = '2026-01-05T10:00Z';
  const promptsOf = (repo, id) => repo.json('view', id).prompts;

  async function parentAndFork() {
    const repo = new World().repo();
    repo.write({
      '.env': `DB_PASSWORD=${SECRET}\n`,
      '.backstory.yml': TERMS,
      '.gitignore': 'data/\n',
    });
    const parent = new ClaudeSession(repo, 'parent', { start })
      .prompt('Start Redwing')
      .write('data/rows.csv', 'IGNORED-ROW\n')
      .reply(REFUSED);
    await repo.world.settle();
    for (const path of ['.env', '.backstory.yml', '.gitignore']) remove(repo, path);
    const fork = new ClaudeSession(repo, 'fork', { start: parent.clock });
    copyFileSync(parent.path, fork.path);
    return [repo, fork];
  }

  test.each(['fork', 'resume'])(
    "a fork has its parent's rules, with the source %s",
    async (source) => {
      const [repo, fork] = await parentAndFork();
      fork.start(source).prompt('Try again').reply(`Redwing still says: ${REFUSED}`);
      expect(stored(repo, SECRET, 'Redwing', 'IGNORED-ROW', 'still says')).toEqual(['still says']);
      expect(promptsOf(repo, 'fork')).toEqual([...promptsOf(repo, 'parent'), 'Try again']);
    },
  );

  test('a fork of a session that is gone keeps only its own turns', async () => {
    const [repo, fork] = await parentAndFork();
    repo.run('purge', 'parent', '--yes');
    fork.start('fork').turn('Try again');
    expect(stored(repo, SECRET, 'Redwing', 'IGNORED-ROW')).toEqual([]);
    expect(promptsOf(repo, 'fork')).toEqual(['[withheld]', 'Try again']);
  });

  test('a fork whose transcript is written only after its first flush', async () => {
    const [repo, fork] = await parentAndFork();
    renameSync(fork.path, `${fork.path}.later`);
    fork.start('fork').hook('UserPromptSubmit', { prompt: 'Try again' });
    repo.run('flush');
    renameSync(`${fork.path}.later`, fork.path);
    Object.assign(fork, { clock: Date.now() }).reply('Tried.');
    expect(stored(repo, SECRET, 'Redwing', 'IGNORED-ROW', 'Tried.')).toEqual(['Tried.']);
  });

  test("a fork has its parent's interrupted turn", async () => {
    const repo = new World().repo();
    const parent = new ClaudeSession(repo, 'parent', { start }).prompt('Stopped').bash('make');
    const fork = new ClaudeSession(repo, 'fork', { start: parent.clock });
    copyFileSync(parent.path, fork.path);
    fork.start('fork');
    await repo.world.settle();
    fork.turn('Try again');
    expect(promptsOf(repo, 'fork')).toEqual(['Stopped', 'Try again']);
  });

  test.each(['flush', 'import', 'resume'])(
    'one with capture off is not read by: %s',
    async (next) => {
      const repo = new World().repo();
      const session = new ClaudeSession(repo, 's1', { start }).prompt('Cut short').bash('make');
      if (next === 'import') repo.run('flush');
      Object.assign(session, { repo: repo.withEnv({ BACKSTORY_CAPTURE: '0' }) }).turn('Unrecorded');
      if (next === 'resume') Object.assign(session, { repo }).start('resume');
      else repo.run(next);
      await repo.world.settle();
      expect(stored(repo, 'Cut short', 'Unrecorded')).toEqual(['Cut short']);
    },
  );

  test.each([{}, { BACKSTORY_RECALL: '0' }])('one with capture off stays out: %j', async (env) => {
    const repo = new World().repo();
    const off = repo.withEnv({ BACKSTORY_CAPTURE: '0', ...env });
    const session = new ClaudeSession(off, 's1', { start });
    for (const word of ['First', 'Second']) {
      Object.assign(session, { repo: off })
        .start()
        .turn(`${word} unrecorded`, 'unrecorded.js')
        .end();
      Object.assign(session, { repo }).start('resume').turn(word).end();
      await repo.world.settle();
    }
    repo.run('import');
    expect(stored(repo, 'unrecorded')).toEqual([]);
    expect(promptsOf(repo, 's1')).toEqual(['[withheld]', 'First', '[withheld]', 'Second']);
    expect(repo.json('view', 's1').session.branch).toBe('main');
  });
});

test.each([
  ['echo ROW | tee data/a.csv', 'ROW'],
  ["python3 - <<'E'\nopen('data/a.csv', 'w').write('ROW')\nE", ''],
  ["cd data && python3 - <<'E'\np = Path('a.csv')\np.write_text('ROW')\nE", ''],
  [`node -e "fs.writeFileSync(require('path').join('data', 'a.csv'), 'ROW')"`, ''],
  [`python3 -c "(Path('data') / 'a.csv').open('w').write('ROW')"`, ''],
])('what goes into an ignored file is not stored: %s', (command, output) => {
  const repo = new World().repo();
  repo.write({ '.gitignore': 'data/\n' });
  const elsewhere = (text) => text.replaceAll('data', 'src').replaceAll('ROW', 'CODE');
  openTurn(repo, 's1', 'Write it')
    .bash(command, output)
    .bash(elsewhere(command), elsewhere(output));
  expect(stored(repo, 'ROW', 'CODE')).toEqual(['CODE']);
});

test.each([
  `python3 -c "open('a.js', 'w').write('const { PORT } = process.env; get(item.key)')"`,
  `python3 -c "p = '/tmp/x'; p = 'a.md'; open(p, 'a').write('Copy it to .env first')"`,
  `node -e "fs.writeFileSync('a.js', JSON.stringify({'credentials': 'include'}))"`,
])('a script that writes only ordinary code is kept: %s', (command) => {
  const repo = new World().repo();
  openTurn(repo, 's1', 'Write it').bash(command);
  expect(repo.events('s1').at(-1).command).toBe(command);
});

test("a test run's output is kept, whatever goes into its log", () => {
  const repo = new World().repo();
  const command = 'echo start | tee /tmp/run.log; npm test | tee -a /tmp/run.log';
  openTurn(repo, 's1', 'Test it').bash(command, 'Tests: 1 failed, 4 passed, 5 total', 1);
  expect(outputsOf(repo, 's1').join()).toContain('1 failed');
});

test('a rule that comes before the flush holds too, and a laxer one from the next turn on', async () => {
  const repo = new World().repo();
  const session = openTurn(repo, 's1', 'Fix Redwing').write('a.js', 'FIRST-PATCH\n');
  repo.write({ '.backstory.yml': `capture: summary\n${TERMS}` });
  session.reply('Done.');
  await repo.world.settle();
  remove(repo, '.backstory.yml');
  session.prompt('More').write('a.js', 'SECOND-PATCH\n');
  expect(stored(repo, 'Redwing', 'FIRST-PATCH', 'SECOND-PATCH')).toEqual(['SECOND-PATCH']);
});

describe('settings that had a mistake at the time', () => {
  const BROKEN = 'redact:\n  terms: [Redwing\n';
  const turnUnder = (settings) => {
    const repo = new World().repo();
    repo.write({ '.backstory.yml': settings });
    openTurn(repo, 's1', 'Fix Redwing today').write('redwing.js', 'PATCH\n').bash('make', 'x', 2);
    return repo;
  };

  test('count as they were corrected', () => {
    const repo = turnUnder(BROKEN);
    repo.write({ '.backstory.yml': TERMS });
    expect(stored(repo, 'Redwing', 'today')).toEqual(['today']);
  });

  test('withhold all content if they are gone, and say so', () => {
    const repo = turnUnder(BROKEN);
    remove(repo, '.backstory.yml');
    expect(repo.try('flush').stderr).toContain('s1 are stored without their content');
    expect(repo.events('s1').filter(({ kind }) => kind !== 'head')).toMatchObject([
      { kind: 'prompt', text: '[withheld]' },
      { kind: 'edit', path: '[withheld]', withheld: 'config', added: 1 },
      { kind: 'command', command: '[withheld]', exit: 2 },
    ]);
    expect(repo.everyObject()).not.toMatch(/redwing|PATCH/i);
  });

  test('withhold nothing if the mistake had no bearing on privacy', () => {
    const repo = turnUnder('memory:\n  budget: lots\n');
    remove(repo, '.backstory.yml');
    expect(stored(repo, 'Fix Redwing today', 'PATCH')).toHaveLength(2);
  });
});

test("events that the first release left waiting go by today's rules, unless the branch changed", (context) => {
  const repo = new World().repo();
  openTurn(onRelease(repo, context), 'moved', 'Words on main');
  repo.git('checkout', '-qb', 'other');
  openTurn(onRelease(repo, context), 'stayed', 'Words on other');
  expect(stored(repo, 'Words on main', 'Words on other')).toEqual(['Words on other']);
});

test.each([
  ['.config/git/config', {}],
  ['included', {}],
  ['elsewhere', { GIT_CONFIG_GLOBAL: 'elsewhere' }],
])("memory.trust in git's %s takes effect at the next hook", (file, variables) => {
  const world = new World();
  const env = Object.entries(variables).map(([name, path]) => [name, join(world.home, path)]);
  const repo = world.repo().withEnv(Object.fromEntries(env));
  repo
    .at(world.home)
    .write({ '.gitconfig': '[include]\npath = ~/included\n', '.config/git/x': '' });
  learn(repo.withEnv({ GIT_AUTHOR_EMAIL: 'other@example.com' }), 'Use pnpm', '--kind', 'rule');
  expect(hooksOf(repo).subagent('first')).toContain('Use pnpm');
  writeFileSync(join(world.home, file), '[backstory "memory"]\ntrust = mine\n');
  expect(hooksOf(repo).subagent('second')).toBe('');
});
