import { describe, expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { World } from '../../support/world.js';

function past(repo, id, start, more = {}) {
  return new ClaudeSession(repo, id, { hooks: false, start, ...more });
}

/** Three imported sessions, from January to March. */
function shop() {
  const repo = new World().repo();
  past(repo, 'aaaa1111', '2026-01-05T10:00Z', { branch: 'fix/rounding' })
    .prompt('Fix the rounding bug in the cart total')
    .read('src/cart/total.js', 'the whole file')
    .bash('npm test 2>&1 | tail -3', 'FAIL test/total.test.js\nTests: 1 failed, 3 passed, 4 total')
    .edit('src/cart/total.js', 'return sum;', 'return Math.round(sum * 100) / 100;')
    .write('test/total.test.js', "test('rounds', () => {});\n")
    .bash('npm test', 'Tests: 5 passed, 5 total')
    .reply('The total is now rounded to cents.');
  past(repo, 'aaaa2222', '2026-02-05T10:00Z')
    .prompt('Add a table for coupons')
    .write('db/migrations/002_coupons.sql', 'create table coupons ();\n')
    .write('src/[id]/page.js', 'export default 1;\n')
    .reply('Added.');
  past(repo, 'bbbb3333', '2026-03-05T10:00Z').turn('Document the setup', 'docs/setup.md');
  repo.run('import');
  return repo;
}

const idsOf = (repo, ...flags) => repo.json('query', ...flags).map(({ id }) => id);

describe('list and query', () => {
  test('list shows a row a session, newest first', () => {
    const repo = shop();
    expect(repo.run('list')).toMatchInlineSnapshot(`
      "ID        STARTED           TIME  TYPE     RISK  FILES  INTENT
      bbbb3333  2026-03-05 10:00  <1m   docs     low   1      Document the setup
      aaaa2222  2026-02-05 10:00  <1m   feature  high  2      Add a table for coupons
      aaaa1111  2026-01-05 10:00  <1m   bugfix   low   2      Fix the rounding bug in the cart total
      "
    `);
    expect(repo.json('list', '--recent=1')).toMatchObject([
      {
        id: 'bbbb3333',
        date: '2026-03-05T10:00:01.000Z',
        agent: 'claude-code',
        author: 'Dev <dev@example.com>',
        type: 'docs',
        intent: 'Document the setup',
        risk: 'low',
        duration: 0,
        files: ['docs/setup.md'],
      },
    ]);
  });

  test('an empty repository says what to do next', () => {
    const repo = new World().repo();
    expect(repo.run('list')).toContain('backstory init');
    expect(repo.json('list')).toEqual([]);
    expect(repo.refs()).toEqual({});
  });

  test('each filter narrows the list', () => {
    const repo = shop();
    expect(idsOf(repo, '--type', 'Bugfix')).toEqual(['aaaa1111']);
    expect(idsOf(repo, '--type', 'bugfix,docs')).toEqual(['bbbb3333', 'aaaa1111']);
    expect(idsOf(repo, '--risk', 'high')).toEqual(['aaaa2222']);
    expect(idsOf(repo, '--agent', 'codex')).toEqual([]);
    expect(idsOf(repo, '--author', 'DEV@example')).toHaveLength(3);
    expect(idsOf(repo, '--author', 'nobody')).toEqual([]);
    expect(idsOf(repo, '--branch', 'fix/rounding')).toEqual(['aaaa1111']);
    expect(idsOf(repo, '--since', '2026-02-05')).toEqual(['bbbb3333', 'aaaa2222']);
    expect(idsOf(repo, '--since', '2026-02-05', '--file', 'src')).toEqual(['aaaa2222']);
    expect(idsOf(repo, '--file', 'src', '--recent', '1')).toEqual(['aaaa2222']);
  });

  test('--file takes a path, folder or glob from the current directory', () => {
    const repo = shop();
    repo.write({ 'src/cart/total.js': '', 'src/[id]/page.js': '' });
    const cart = repo.at('src/cart');
    expect(idsOf(repo, '--file', 'src/cart/total.js')).toEqual(['aaaa1111']);
    expect(idsOf(repo, '--file', './src/cart/')).toEqual(['aaaa1111']);
    expect(idsOf(repo, '--file', 'src/car')).toEqual([]);
    expect(idsOf(repo, '--file', '*.sql')).toEqual(['aaaa2222']);
    expect(idsOf(repo, '--file', 'src/[id]/page.js')).toEqual(['aaaa2222']);
    expect(idsOf(repo.at('src/[id]'), '--file', '*.js')).toEqual(['aaaa2222']);
    expect(idsOf(cart, '--file', 'total.js')).toEqual(['aaaa1111']);
    expect(idsOf(cart, '--file', '.')).toEqual(['aaaa1111']);
    expect(idsOf(cart, '--file', '../../docs')).toEqual(['bbbb3333']);
    expect(idsOf(cart, '--file', `${repo.path}/docs/setup.md`)).toEqual(['bbbb3333']);
    expect(idsOf(repo, '-C', 'src/cart', '--file', 'total.js')).toEqual(['aaaa1111']);
  });
});

describe('view', () => {
  test('tells what a session did, as plain git does', () => {
    const repo = shop();
    const text = repo.run('view', 'aaaa1');
    expect(text).toMatchInlineSnapshot(`
      "Fix the rounding bug in the cart total

      Changed 2 files (+2 -1) in cart. Tests passed.

      Session  aaaa1111 (claude-code)
      Author   Dev <dev@example.com>
      Branch   fix/rounding
      Time     2026-01-05 10:00 UTC, 0 min, 1 turn
      Type     bugfix
      Risk     low
      Scope    cart

      Changes
        source (1)
          src/cart/total.js  +1 -1 in 1 edit
        test (1)
          test/total.test.js  +1 -0 in 1 edit

      Tools
        Bash 2, Edit 1, Read 1 and Write 1

      Commands
        test (2)
          npm test 2>&1 | tail -3
          npm test

      Errors
        npm test 2>&1 | tail -3
          FAIL test/total.test.js

      Review hints
        ok    Tests passed.
      "
    `);
    const ref = 'refs/backstory/sessions/claude-code/aaaa1111';
    expect(repo.git('show', `${ref}:summary.txt`)).toBe(text.trimEnd());
    expect(repo.json('view', 'aaaa1')).toEqual(JSON.parse(repo.git('show', `${ref}:summary.json`)));
  });

  test('shows the conversation and the patches', () => {
    const repo = shop();
    expect(repo.run('view', 'aaaa1', '--turns')).toMatchInlineSnapshot(`
      "Turn 1, 2026-01-05 10:00
        Person:
          Fix the rounding bug in the cart total
        read src/cart/total.js
        ran npm test 2>&1 | tail -3
          failed: FAIL test/total.test.js
        edited src/cart/total.js (+1 -1)
        wrote test/total.test.js (+1 -0)
        ran npm test
        Agent:
          The total is now rounded to cents.
      "
    `);
    expect(repo.run('view', 'aaaa1', '--diff')).toMatchInlineSnapshot(`
      "--- a/src/cart/total.js
      +++ b/src/cart/total.js
      @@ -1,1 +1,1 @@
      -return sum;
      +return Math.round(sum * 100) / 100;
      --- /dev/null
      +++ b/test/total.test.js
      @@ -0,0 +1,1 @@
      +test('rounds', () => {});
      "
    `);
    const whole = repo.json('view', 'aaaa1', '--turns', '--diff');
    expect([whole.turns.length, whole.edits.length]).toEqual([1, 2]);
  });

  test('no control character from a session reaches the terminal', () => {
    const repo = new World().repo();
    const hostile = 'a\x1b]0;title\x07 \x1b[2J\x1b[8m \x9b31m \r \u202eb';
    past(repo, 'odd', '2026-01-01T00:00Z', { branch: hostile })
      .prompt(`Fix ${hostile}`)
      .write(`src/${hostile}.js`, hostile)
      .bash(`echo ${hostile}`, hostile, 1)
      .reply(hostile);
    repo.run('import');
    const commands = ['list', 'view odd', 'view odd --turns --diff', 'shadow info odd', 'export'];
    for (const args of commands.map((command) => command.split(' '))) {
      const coloured = repo.withEnv({ FORCE_COLOR: '1' }).run(...args);
      // eslint-disable-next-line no-control-regex
      const withoutOurs = coloured.replace(/\x1b\[(1|2|22|3\d)m/g, '');
      for (const text of [withoutOurs, repo.run(...args), repo.run(...args, '--json')]) {
        expect(text).not.toMatch(/[^\P{Cc}\n\t]|\u202e/u);
      }
    }
    expect(repo.json('view', 'odd').prompts).toEqual([`Fix ${hostile}`]);
  });
});

test('shadow lists the refs, and shadow info describes one', () => {
  const repo = shop();
  const branches = repo.json('shadow');
  expect(Object.fromEntries(branches.map(({ ref, tip }) => [ref, tip]))).toEqual(
    repo.refs('refs/backstory/sessions'),
  );
  const info = repo.json('shadow', 'info', branches[0].ref);
  expect(info.commits.map(({ subject }) => subject)).toEqual(['Document the setup']);
  expect(info.files.slice(1)).toEqual(['session.json', 'summary.json', 'summary.txt']);
});

describe('the index', () => {
  const INDEX = 'refs/backstory/meta/index';

  test('reindex arrives at the tree that updates made', () => {
    const repo = shop();
    const before = repo.refs();
    expect(repo.json('reindex')).toEqual({ sessions: 3, changed: false, skipped: [] });
    expect(repo.refs()).toEqual(before);
  });

  test('sessions are found when it was lost, and forgotten when their ref was', () => {
    const repo = shop();
    repo.git('update-ref', '-d', INDEX);
    expect(idsOf(repo, '--file', 'docs')).toEqual(['bbbb3333']);
    repo.git('update-ref', '-d', 'refs/backstory/sessions/claude-code/bbbb3333');
    expect(idsOf(repo)).toEqual(['aaaa2222', 'aaaa1111']);
  });

  test('refs that hold garbage are skipped with a message, and left alone', () => {
    const repo = shop();
    const junk = 'refs/backstory/sessions/claude-code/junk';
    repo.git('update-ref', junk, 'HEAD');
    repo.git('update-ref', INDEX, 'HEAD');
    const before = repo.refs();
    const { stdout, stderr } = repo.try('list', '--json');
    expect(JSON.parse(stdout)).toHaveLength(3);
    expect(stderr).toContain(`${junk} does not hold valid Backstory data`);
    expect(stderr).toContain('backstory reindex');
    expect(repo.refs()).toEqual(before);

    expect(repo.json('reindex')).toEqual({ sessions: 3, changed: true, skipped: [junk] });
    expect(repo.git('rev-list', '--count', INDEX)).toBe('1');
  });
});

describe('export', () => {
  test('prints summaries and events', () => {
    const exported = shop().json('export');
    expect(exported.project).toBe('repo');
    expect(exported.sessions.map(({ summary }) => summary.session.id)).toHaveLength(3);
    expect(exported.sessions[0].events).toContainEqual(
      expect.objectContaining({ kind: 'prompt', text: 'Document the setup' }),
    );
  });

  test('--logs writes the folder that bots expect, out of the way of git add', () => {
    const repo = shop();
    repo.run('export', '--logs', 'logs', '--session', 'aaaa1');
    repo.run('export', '--logs', 'logs', '--session', 'bbbb');
    const index = JSON.parse(repo.read('logs/index.json'));
    expect(index.sessions.map(({ id }) => id)).toEqual(['bbbb3333', 'aaaa1111']);
    expect(index.file_history['src/cart/total.js']).toEqual(['aaaa1111']);
    expect(repo.read('logs/bbbb3333/prompts.txt')).toBe('Document the setup\n');
    expect(repo.exec('ls', ['logs/aaaa1111']).stdout.trim().split('\n')).toEqual([
      'events.jsonl',
      'metadata.json',
      'prompts.txt',
      'summary.json',
      'summary.txt',
    ]);
    expect(repo.git('status', '--porcelain')).toBe('');
  });

  test("--logs does not overwrite someone else's index.json", () => {
    const repo = shop();
    repo.write({ 'site/index.json': '{"pages": []}' });
    expect(repo.try('export', '--logs', 'site').status).toBe(1);
    expect(repo.read('site/index.json')).toBe('{"pages": []}');
  });

  test.each(['BACKSTORY_LOG_DIR', 'SHIT_LOG_DIR'])('each flush keeps %s current', async (name) => {
    const repo = new World().repo().withEnv({ [name]: '.logs' });
    const session = new ClaudeSession(repo, 'live').turn('First');
    await repo.world.settle();
    session.turn('Second');
    await repo.world.settle();
    expect(repo.read('.logs/live/prompts.txt')).toBe('First\n\nSecond\n');
  });
});

test('mistakes get their cause, a next step and the right exit status', () => {
  const repo = shop();
  const mistakes = [
    'lisst',
    'list --recent=many',
    'list --nope',
    'view',
    'view aaaa',
    'view zzz',
    'query --type bug',
    'query --since 03/04/2026',
    'query --file ../elsewhere',
    'log',
    'list -C ..',
    'import --source nowhere',
    'list aaaa',
    'backup remote shwo',
    'digest -o .git',
  ];
  const log = mistakes.map((line) => {
    const { status, stdout, stderr } = repo.try(...line.split(' '));
    expect(stdout).toBe('');
    return `$ ${line} [${status}]\n${stderr.replaceAll(repo.world.root, '')}`;
  });
  expect(log.join('')).toMatchInlineSnapshot(`
    "$ lisst [2]
    error: "lisst" is not a backstory command. Did you mean "list"?
    See them all: backstory help --all
    $ list --recent=many [2]
    error: --recent takes a whole number of 1 or more, not "many".
    $ list --nope [2]
    error: list has no option --nope.
    See how to use it: backstory help list
    $ view [2]
    error: view needs <id>.
    See how to use it: backstory help view
    $ view aaaa [1]
    error: "aaaa" fits 2 sessions, such as claude-code/aaaa1111, claude-code/aaaa2222.
    Give more of the id.
    $ view zzz [1]
    error: No session's id starts with "zzz".
    See them all: backstory list
    $ query --type bug [2]
    error: There is no type "bug".
    Choose from: bugfix, feature, refactor, debug, test, docs, devops, upgrade, config, style, security, perf, unknown.
    $ query --since 03/04/2026 [2]
    error: "03/04/2026" could be either of two dates.
    Write it like 2026-03-31.
    $ query --file ../elsewhere [2]
    error: ../elsewhere is outside the repository.
    $ log [2]
    error: log is the entry for hooks, and needs the name of an event.
    To see the recorded sessions: backstory list
    $ list -C .. [1]
    error:  is not inside a git repository.
    Run this in a repository, or name one with -C <dir>.
    $ import --source nowhere [1]
    error: /repo/nowhere does not exist.
    Name an agent's home, a folder, a transcript or a bundle.
    $ list aaaa [2]
    error: list has no use for the argument "aaaa".
    See how to use it: backstory help list
    $ backup remote shwo [2]
    error: "backup remote shwo" is not a backstory command. Did you mean "backup remote show"?
    See them all: backstory help backup
    $ digest -o .git [1]
    error: /repo/.git: illegal operation on a directory.
    "
  `);
});

test('an output path gets its folders, and a dash prints', () => {
  const repo = new World().repo();
  repo.run('digest', '-o', 'out/new/week.md');
  expect(repo.read('out/new/week.md')).toContain('No sessions');
  repo.run('learn', 'add', 'Amounts are cents');
  expect(repo.run('digest', '-o', '-')).toContain('No sessions');
  expect(repo.run('learn', 'export', '-')).toContain('Amounts are cents');
});

test('an empty clone and half of a command say how to go on', () => {
  const repo = new World().repo();
  expect(repo.run('list')).toContain('backstory sync');
  expect(repo.run('backup', 'remote')).toContain('backup remote show');
});

test('every command has help with an example, and git finds the program', () => {
  const repo = new World().repo();
  const names = [
    ...repo.run('help', '--all').matchAll(/^ {2}(?!backstory)([a-z]+(?: [a-z]+)*) {2}/gm),
  ];
  expect(names.length).toBeGreaterThan(9);
  for (const [, name] of names) {
    expect(repo.run(...name.split(' '), '--help')).toMatch(/Examples\n\n.+\n {2}.*backstory /);
  }
  expect(repo.git('backstory', '--version')).toMatch(/^\d+\.\d+\.\d+$/);
});
