import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { SECRETS } from '../../support/secrets.js';
import { World } from '../../support/world.js';

/** Every git object, and every file of ours in the git directory. */
async function everythingKept(repo) {
  await repo.world.settle();
  repo.run('list');
  const files = readdirSync(join(repo.path, '.git/backstory'), {
    recursive: true,
    withFileTypes: true,
  })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'));
  return [repo.everyObject(), ...files].join('\n');
}

test.each([true, false])(
  'no secret is kept, from any field (transcript: %s)',
  async (transcript) => {
    const repo = new World().repo();
    const all = SECRETS.map(({ text }) => text).join('\n');
    const token = SECRETS[0].secret;
    new ClaudeSession(repo, 's1', { transcript, branch: `fix/${token}` })
      .prompt(all)
      .bash(`deploy\n${all}`, all)
      .bash('npm test', `Error: ${token}\n${all}`, 1)
      .write(`src/${token}.js`, all)
      .edit('src/a.js', all, `${all}\nmore`)
      .failedTool('WebFetch', { url: `https://example.com/?key=${token}` }, `Refused ${token}`)
      .bash(`git commit -m "Use ${token}"`, `[main 1234567] Use ${token}`)
      .reply(all);
    repo.exec('backstory', ['log', 'Stop'], `{"broken": ${JSON.stringify(all)}`);

    const kept = await everythingKept(repo);
    expect(kept).toContain('[REDACTED:');
    expect(SECRETS.filter(({ secret }) => kept.includes(secret)).map(({ name }) => name)).toEqual(
      [],
    );
  },
);

test('commit ids, UUIDs and lock-file hashes are left alone', () => {
  const repo = new World().repo();
  const text = [
    `Revert ${repo.git('rev-parse', 'HEAD')}`,
    'request 123e4567-e89b-12d3-a456-426614174000',
    `"integrity": "sha512-${Buffer.alloc(64, 'lock file hash').toString('base64')}"`,
  ].join('\n');
  new ClaudeSession(repo, 's1').prompt(text).reply('Done.');
  expect(repo.json('view', 's1').prompts).toEqual([text]);
});

test('file reads, ignored files and files outside the repository leave no content', async () => {
  const repo = new World().repo();
  repo.commit('Ignore', { '.gitignore': '.env\nnotes/\n' });
  repo.write({ '.env': 'DB_PASSWORD=kept-out-1\n' });
  symlinkSync(repo.world.folder('outside'), join(repo.path, 'linked'));
  new ClaudeSession(repo, 's1')
    .prompt('Set up')
    .read('README.md', 'kept-out-2')
    .bash('cat .env', 'COLOUR=kept-out-3')
    .bash('node connect.js', 'login with kept-out-1 failed', 1)
    .write('.env', 'COLOUR=kept-out-4\n')
    .bash("cat > .env <<'END'\nCOLOUR=kept-out-5\nEND")
    .write('notes/plan.md', 'kept-out-6\n')
    .write(join(repo.world.home, 'diary.txt'), 'kept-out-7\n')
    .write('linked/file.txt', 'kept-out-8\n')
    .assistant({ type: 'thinking', thinking: 'kept-out-9' })
    .reply('Done.');

  const kept = await everythingKept(repo);
  expect(kept.match(/kept-out-\d/g)).toBeNull();
  expect(repo.everyObject()).not.toContain(repo.world.root);
  expect(repo.run('view', 's1', '--diff')).toContain('git ignores this file');
});

test("the user's own terms and patterns are redacted, from each place that holds them", async () => {
  const repo = new World().repo();
  repo.write({
    '.backstory.yml': '\uFEFF# ours\r\nRedact:\r\n  patterns:\r\n    - CUST-\\d+\r\n',
    '../home/.backstory/config.yml': 'redact:\n  terms: Bluebird\n',
  });
  repo.git('config', '--add', 'backstory.redactTerm', 'Acme Corp');
  new ClaudeSession(repo, 's1').turn('Fix CUST-4471 of acme corp in project BLUEBIRD');
  expect(await everythingKept(repo)).not.toMatch(/CUST-4471|acme corp|bluebird/i);
  expect(repo.json('view', 's1').prompts[0]).toMatch(/^Fix \[REDACTED.* in project \[REDACTED/);
});

test('capture: summary stores no patches and no output, and still knows the results', async () => {
  const repo = new World().repo();
  repo.write({ '.backstory.yml': 'capture: summary\ncommands:\n  test: ./verify\n' });
  new ClaudeSession(repo, 's1')
    .prompt('Fix it')
    .edit('src/a.js', 'kept-out-1', 'kept-out-2')
    .bash('./verify --all', 'Error: kept-out-3', 1)
    .reply('It fails.');
  expect((await everythingKept(repo)).match(/kept-out-\d/g)).toBeNull();
  const { changes, review_hints: hints } = repo.json('view', 's1');
  expect(changes.files).toMatchObject([{ path: 'src/a.js', added: 1 }]);
  expect(hints).toMatchObject({ tests_run: true, tests_passed: false });
});
