import { readFileSync, statSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { useNewGit } from '../../support/new-git.js';
import { World } from '../../support/world.js';

function cloneOf(world, ...flags) {
  const origin = world.repo('origin');
  origin.git('config', 'uploadpack.allowFilter', 'true');
  origin.commit('Second', { 'README.md': 'changed' });
  return world.clone(`file://${origin.path}`, 'clone', ...flags);
}

function configured(world, ...setting) {
  const repo = world.repo();
  repo.git('config', ...setting);
  return repo;
}

const KINDS = {
  'a linked worktree': (world) => {
    const main = world.repo();
    main.git('worktree', 'add', '-q', '../linked');
    return main.at('../linked');
  },
  'a submodule': (world) => {
    const parent = world.repo();
    const url = world.repo('library').path;
    parent.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', url, 'lib');
    return parent.at('lib');
  },
  'a worktree of a bare repository': (world) => {
    const bare = cloneOf(world, '--bare');
    bare.git('worktree', 'add', '-q', '../checkout', 'main');
    return bare.at('../checkout');
  },
  'a shallow clone': (world) => cloneOf(world, '--depth=1'),
  'a blobless clone': (world) => cloneOf(world, '--filter=blob:none'),
  'a reftable repository': (world, context) =>
    useNewGit(world, context).repo('repo', { init: ['--ref-format=reftable'] }),
  'a SHA-256 repository': (world) => world.repo('repo', { init: ['--object-format=sha256'] }),
  'a repository with no commit': (world) => world.repo('repo', { commit: false }),
  'a repository with no user.name': (world) => world.repo('repo', { commit: false, user: '' }),
  'a repository that signs commits': (world) => configured(world, 'commit.gpgsign', 'true'),
  'a path with spaces and accents': (world) => world.repo('mon café (2)'),
  'a symlinked checkout': (world) => {
    const repo = world.repo();
    symlinkSync(repo.path, join(world.root, 'link'));
    return repo.at('../link');
  },
};

test.for(Object.keys(KINDS))('a session is recorded in %s', async (kind, context) => {
  const repo = KINDS[kind](new World(), context);
  const session = new ClaudeSession(repo, 's1').start().turn('One');
  await repo.world.settle();
  expect(repo.json('list')).toMatchObject([{ id: 's1', files: ['src/app.js'] }]);
  session.turn('Two', 'b.js');
  await repo.world.settle();

  expect(repo.json('query', '--file', 'b.js')).toHaveLength(1);
  expect(repo.run('view', 's1', '--diff')).toContain('+change');
  expect(repo.git('rev-list', '--count', 'refs/backstory/sessions/claude-code/s1')).toBe('2');
  repo.expectSound();
});

test("an agent may start in a subdirectory, and its paths start at the repository's root", () => {
  const repo = new World().repo();
  const deep = repo.at(repo.world.folder('repo/packages/cart'));
  new ClaudeSession(deep, 's1').start().turn('One', 'total.js');
  expect(repo.json('list')).toMatchObject([{ files: ['packages/cart/total.js'] }]);
});

test('an agent may start in one worktree, and edit and commit in another', () => {
  const main = new World().repo();
  main.git('worktree', 'add', '-q', '-b', 'side', '../side');
  const session = new ClaudeSession(main.withEnv({ CLAUDE_PROJECT_DIR: main.path }), 's1');
  session.prompt('Work on the side branch');
  session.cwd = join(main.world.root, 'side');
  const sha = main.at('../side').commit('Add b', { 'b.js': '1' }).slice(0, 7);
  session.write('b.js', '1').bash('git commit -am "Add b"', `[side ${sha}] Add b`).reply('Done.');

  const summary = main.json('view', 's1');
  expect(summary.changes.files.map(({ path }) => path)).toEqual(['b.js']);
  expect(summary.commits).toEqual([{ sha, subject: 'Add b' }]);
  expect(summary.session.branches).toContain('side');
});

test("the user's index, HEAD, branches and hooks are untouched, whatever is inherited", async () => {
  const world = new World();
  const [repo, other] = [world.repo(), world.repo('other')];
  const hook = `#!/bin/sh\ntouch '${world.root}/hook-ran'\n`;
  writeFileSync(join(repo.path, '.git/hooks/reference-transaction'), hook, { mode: 0o755 });
  // With a file that looks changed, even `git status` would rewrite the index.
  utimesSync(join(repo.path, 'README.md'), 1, 1);
  const state = () =>
    ['index', 'HEAD', 'refs/heads/main', 'logs/HEAD', 'config'].map((name) => {
      const path = join(repo.path, '.git', name);
      return [readFileSync(path), statSync(path).mtimeMs];
    });
  const before = state();

  const inherited = repo.withEnv({
    GIT_DIR: join(other.path, '.git'),
    GIT_WORK_TREE: other.path,
    GIT_INDEX_FILE: join(repo.path, '.git/index'),
  });
  new ClaudeSession(inherited, 's1').start().turn('One').end();
  await world.settle();
  for (const command of ['list', 'import', 'reindex']) inherited.run(command);

  expect(state()).toEqual(before);
  expect(repo.exists('../hook-ran')).toBe(false);
  expect(other.refs()).toEqual({});
  expect(repo.json('list')).toHaveLength(1);
});
