import { appendFileSync, copyFileSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { withNoFlush } from '../../support/faults.js';
import { World } from '../../support/world.js';

const refOf = (id) => `refs/backstory/sessions/claude-code/${id}`;
const subjects = (repo, id) => repo.git('log', '--reverse', '--format=%s', refOf(id)).split('\n');
const ofKind = (repo, id, kind) => repo.events(id).filter((event) => event.kind === kind);

describe.each([
  ['with a transcript', true],
  ['from payloads alone', false],
])('%s', (_, transcript) => {
  test("a turn's end makes one commit on an orphan branch, with no further command", async () => {
    const repo = new World().repo();
    const session = new ClaudeSession(repo, 's1', { transcript }).start();
    session.turn('Fix the cart').turn('Now the checkout', 'src/checkout.js').end();
    await repo.world.settle();

    expect(subjects(repo, 's1')).toEqual(['Fix the cart', 'Now the checkout']);
    expect(repo.exec('git', ['merge-base', 'main', refOf('s1')]).status).toBe(1);
    expect(JSON.parse(repo.git('show', `${refOf('s1')}:summary.json`)).session).toMatchObject({
      branch: 'main',
      turns: 2,
    });
    expect(readdirSync(join(repo.path, '.git/backstory/spool'))).toEqual([]);
    repo.expectSound();
  });

  test('a resume, a turn with no Stop and repeated ends lose and double nothing', () => {
    const repo = new World().repo();
    const session = new ClaudeSession(repo, 's1', { transcript }).start();
    session.turn('yes').end().start('resume');
    session.prompt('Never finished').bash('ls', 'a');
    expect(repo.json('view', 's1').prompts).toEqual(['yes', 'Never finished']);
    session.turn('yes').end().end().end();

    const summary = repo.json('view', 's1');
    expect(summary.prompts).toEqual(['yes', 'Never finished', 'yes']);
    expect(summary.activity.tools).toEqual({ Bash: 1, Edit: 2 });
    expect(ofKind(repo, 's1', 'reply')).toHaveLength(2);
  });

  test('a quiet commit by the agent is found from HEAD', () => {
    const repo = new World().repo();
    const session = new ClaudeSession(repo, 's1', { transcript, start: Date.now() - 3000 });
    const sha = repo.commit('Round the total', { 'total.js': '1' });
    session.prompt('Commit it').bash('git commit -qam "Round the total"').reply('Done.');
    expect(repo.json('view', 's1').commits).toEqual([{ sha, subject: 'Round the total' }]);
  });
});

test('a failed edit is no change, and a refusal is a prompt and no error', () => {
  const repo = new World().repo();
  const edit = { file_path: join(repo.path, 'a.js'), old_string: 'x', new_string: 'y' };
  new ClaudeSession(repo, 's1')
    .prompt('Rename x')
    .failedTool('Edit', edit, 'String to replace not found in file.', { firesHook: false })
    .refuse('Bash', { command: 'rm -r src' }, 'keep that folder')
    .reply('Understood.');

  const { changes, activity, prompts } = repo.json('view', 's1');
  expect(changes.files).toEqual([]);
  expect(activity.errors.map(({ tool }) => tool)).toEqual(['Edit']);
  expect(prompts).toEqual(['Rename x', 'keep that folder']);
});

test('import, after hooks or in their place, arrives at the same events', async () => {
  const repo = new World().repo();
  new ClaudeSession(repo, 's1').start().turn('One').turn('Two').end();
  await repo.world.settle();
  const live = repo.events('s1').filter(({ kind }) => kind !== 'head');
  const before = repo.refs();
  expect(repo.json('import')).toMatchObject({ imported: 0, updated: 0, unchanged: 1 });
  expect(repo.refs()).toEqual(before);

  const other = repo.world.repo('other');
  other.run('import', '--from-root', repo.path);
  expect(other.events('s1').filter(({ kind }) => kind !== 'head')).toEqual(live);
});

test.each([
  ['after its parent', (repo) => repo],
  ['in one flush with its parent', withNoFlush],
])('a fork stored %s is a session of its own, whose copied events keep their ids', (_, hooked) => {
  const repo = new World().repo();
  const parent = new ClaudeSession(hooked(repo), 'parent').turn('One');
  const fork = new ClaudeSession(hooked(repo), 'fork', { start: parent.clock });
  copyFileSync(parent.path, fork.path);
  fork.start('fork').turn('Two');

  expect(repo.json('view', 'parent').prompts).toEqual(['One']);
  expect(repo.json('view', 'fork').prompts).toEqual(['One', 'Two']);
  const usageIds = (id) => ofKind(repo, id, 'usage').map((event) => event.id);
  expect(usageIds('fork').slice(0, 2)).toEqual(usageIds('parent'));
});

test('a compaction is noted once, and its summary is no prompt', () => {
  const repo = new World().repo();
  const session = new ClaudeSession(repo, 's1').turn('One').hook('PreCompact', { trigger: 'auto' });
  session.line('system', { subtype: 'compact_boundary', compactMetadata: { trigger: 'auto' } });
  session.line('user', { isCompactSummary: true, message: { role: 'user', content: 'So far' } });
  session.start('compact').turn('Two');

  expect(repo.json('view', 's1').prompts).toEqual(['One', 'Two']);
  expect(ofKind(repo, 's1', 'compaction')).toHaveLength(1);
  expect(ofKind(repo, 's1', 'edit')).toHaveLength(2);
});

test('a transcript that was rewritten or lost costs no event', async () => {
  const repo = new World().repo();
  const session = new ClaudeSession(repo, 's1', { start: Date.now() - 60_000 })
    .turn('One')
    .turn('Two');
  await repo.world.settle();
  const lines = readFileSync(session.path, 'utf8').split('\n');
  writeFileSync(session.path, lines.slice(4).join('\n'));
  session.turn('Three').turn('Four');
  await repo.world.settle();
  rmSync(session.path);
  rmSync(join(repo.path, '.git/backstory/cache'), { recursive: true });
  session.path = undefined;
  session.turn('Five');
  expect(repo.json('view', 's1').prompts).toEqual(['One', 'Two', 'Three', 'Four', 'Five']);
});

test.each(['../../escape', 'a b~^:?*[\\', '.lock', '-x', 'é/ü', 'x'.repeat(400)])(
  'the session id %s gets a safe ref and comes back whole',
  (id) => {
    const repo = new World().repo();
    new ClaudeSession(repo, id, { transcript: false }).turn('One');
    expect(repo.json('list').map((record) => record.id)).toEqual([id]);
    expect(JSON.parse(repo.run('view', '--json', '--', id)).session.id).toBe(id);
    repo.expectSound();
  },
);

test('paths that git forbids in a tree can be recorded and found', () => {
  const repo = new World().repo();
  const paths = ['.gitmodules/x', 'GIT~1/y', 'a\\.git', 'line\nbreak', '__proto__', ':(top)z'];
  const session = new ClaudeSession(repo, 's1', { hooks: false }).prompt('Odd names');
  for (const path of paths) session.write(path, 'x\n');
  repo.run('import');
  for (const path of paths) expect(repo.json('query', '--file', path)).toHaveLength(1);
  repo.expectSound();
});

describe('payloads in other shapes', () => {
  const started = (repo) => new ClaudeSession(repo, 's1', { transcript: false }).prompt('Try it');

  test.each([
    ['1 failed, 2 passed in 0.1s', false],
    ['3 passed in 0.1s', true],
    ['Exit code 2\nno luck', false],
    [undefined, null],
    [{}, null],
    [{ exit_code: 1 }, false],
    [{ stdout: '', exitCode: 1 }, false],
    [{ exit_code: 0 }, true],
    [{ output: '1 failed in 0.1s' }, false],
    [{ success: false }, false],
  ])('after a test run that answers %j, tests_passed is %s', (response, passed) => {
    const repo = new World().repo();
    started(repo).tool('Bash', { command: 'pytest' }, response);
    const { review_hints, activity } = repo.json('view', 's1');
    expect(review_hints.tests_passed).toBe(passed);
    expect(activity.errors).toHaveLength(passed === false ? 1 : 0);
  });

  test.each([
    [{ success: false, error: 'Error: no match' }],
    [{ error: { message: 'Error: no match' } }],
    ['Error: no match'],
  ])('an edit that answers %j is an error and no change', (response) => {
    const repo = new World().repo();
    const input = { file_path: join(repo.path, 'a.js'), old_string: 'x', new_string: 'y' };
    started(repo).tool('Edit', input, response);
    const { changes, activity } = repo.json('view', 's1');
    expect(changes.files).toEqual([]);
    expect(activity.errors).toMatchObject([{ tool: 'Edit', message: 'Error: no match' }]);
  });

  test('a slash command reads as it does in a transcript, and a path is none', () => {
    const repo = new World().repo();
    const asked = 'Fix the rounding of the cart total';
    new ClaudeSession(repo, 'raw', { transcript: false })
      .prompt('/model opus')
      .turn(`/shop:work ${asked}`)
      .turn('/src/cart.js is slow');
    new ClaudeSession(repo, 'tagged', { hooks: false })
      .turn(`<command-name>/shop:work</command-name><command-args>${asked}</command-args>`)
      .turn('/src/cart.js is slow');
    repo.run('import');
    const [raw, tagged] = ['raw', 'tagged'].map((id) => repo.json('view', id));
    expect(raw.session.intent).toBe(asked);
    expect(raw.prompts).toEqual(tagged.prompts);
  });
});

describe('the hook entry', () => {
  test.each([
    ['PostTooluse', undefined],
    ['post-tool-use', undefined],
    ['POST_TOOL_USE', undefined],
    ['PostTolUse', 'PostToolUse'],
  ])('takes the event %s, with %s in the payload', (event, named) => {
    const repo = new World().repo();
    const call = { tool_name: 'Bash', tool_input: { command: 'ls' } };
    const payload = new ClaudeSession(repo, 's1', { transcript: false }).payload(named, call);
    repo.exec('backstory', ['log', event], payload);
    expect(repo.json('view', 's1').activity.tools).toEqual({ Bash: 1 });
  });

  test('sets a payload aside when nothing names its event', () => {
    const repo = new World().repo();
    repo.exec('backstory', ['log', 'PostTolUse'], '{"session_id": "s1"}');
    expect(repo.try('doctor').stdout).toContain('there is no hook event of that name');
  });

  test.each([
    ['nothing', ''],
    ['broken JSON', '{"session_id": "s1", '],
    ['a list', '[1]'],
    ['no session', '{"prompt": "hello"}'],
  ])('sets %s aside and exits 0 in silence', (_, payload) => {
    const repo = new World().repo();
    const result = repo.exec('backstory', ['log', 'Stop'], payload);
    expect(result).toEqual({ status: 0, stdout: '', stderr: '' });
    expect(repo.json('list')).toEqual([]);
    expect(readdirSync(join(repo.path, '.git/backstory/rejected'))).toHaveLength(1);
  });

  test('does nothing outside a repository, or when switched off', () => {
    const repo = new World().repo();
    new ClaudeSession(repo.at(repo.world.folder('plain')), 's1').turn('One');
    new ClaudeSession(repo.withEnv({ BACKSTORY_CAPTURE: '0' }), 's2').turn('One');
    expect(readdirSync(join(repo.world.root, 'plain'))).toEqual([]);
    expect(repo.exists('.git/backstory')).toBe(false);
  });

  test('keeps payloads where only this user can read them, and waits for no git', async () => {
    const repo = new World().repo();
    const { root } = repo.world;
    const hang = `while [ -d '${root}' ] && [ ! -e '${root}/go' ]; do sleep 0.1; done`;
    const spy = `#!/bin/sh\n${hang}\necho "$@" >> '${root}/calls'\n`;
    writeFileSync(join(repo.world.bin, 'git'), spy, { mode: 0o755 });
    new ClaudeSession(repo, 's1').prompt('One').bash('ls');
    const spool = join(repo.path, '.git/backstory/spool');
    const modes = readdirSync(spool).map((name) => statSync(join(spool, name)).mode & 0o777);
    expect(modes).toEqual([0o600, 0o600]);
    repo.write({ '../go': '' });
    // The prompt's own. A tool's hook starts none.
    await expect
      .poll(() => repo.exists('../calls') && repo.read('../calls'))
      .toMatch(/^.* status .*\n$/);
  });

  test('events wait while the config is broken, and are recorded once it is mended', () => {
    const repo = new World().repo();
    repo.write({ '.backstory.yml': 'capture: full\nredact:\n  terms: [a\n' });
    new ClaudeSession(repo, 's1').turn('One');
    const { stdout, stderr } = repo.try('list', '--json');
    expect(JSON.parse(stdout)).toEqual([]);
    expect(stderr).toMatch(/still waiting.*\.backstory\.yml, line \d/);
    repo.write({ '.backstory.yml': '' });
    expect(repo.json('view', 's1').prompts).toEqual(['One']);
  });
});

describe('import', () => {
  const past = (repo, id, more) => new ClaudeSession(repo, id, { hooks: false, ...more });

  test.each(['', '[{"type": "user"}]', 'Notes\n'])('says that %j holds no session', (content) => {
    const repo = new World().repo();
    repo.write({ 'old.jsonl': content });
    const { status, stderr } = repo.try('import', '--source', 'old.jsonl');
    expect(stderr).toContain('old.jsonl holds no session.');
    expect(status).toBe(1);
  });

  test('names the place of an invalid redaction pattern', () => {
    const repo = new World().repo();
    past(repo, 's1').turn('One');
    repo.git('config', 'backstory.redactPattern', 'fine');
    repo.write({ '.backstory.yml': 'redact:\n  patterns: [good, "(bad"]\n' });
    expect(repo.try('import').stderr).toContain('pattern 2 in .backstory.yml is not valid');
    repo.git('config', 'backstory.redactPattern', '(bad');
    expect(repo.try('import').stderr).toContain('pattern 1 in git config backstory.redactPattern');
  });

  test('takes worktrees and subdirectories, and no other repository', () => {
    const repo = new World().repo();
    repo.git('worktree', 'add', '-q', '../linked');
    repo.write({ 'web/index.html': '' });
    const nested = repo.world.repo('repo/nested');
    past(repo.at('web'), 'sub').turn('In a folder', 'app.js');
    past(repo.at('../linked'), 'linked').turn('In a worktree', 'b.js');
    past(nested, 'nested').turn('Not ours');
    past(repo.world.repo('repo-two'), 'neighbour').turn('Not ours');

    expect(repo.json('import', '--dry-run').imported).toBe(2);
    expect(repo.refs()).toEqual({});
    repo.run('import');
    const files = Object.fromEntries(repo.json('list').map(({ id, files }) => [id, files]));
    expect(files).toEqual({ sub: ['web/app.js'], linked: ['b.js'] });
  });

  test('counts torn and unknown lines, and later adds only what is new', () => {
    const repo = new World().repo();
    const session = past(repo, 's1').turn('One');
    appendFileSync(session.path, '{"type":"assistant","mess\n{"type":"from-the-future"}\n\n');
    session.turn('Two');
    expect(repo.run('import')).toContain('Skipped 1 torn line and 1 unknown line.');
    session.turn('Three');
    expect(repo.json('import')).toMatchObject({ imported: 0, updated: 1 });
    expect(subjects(repo, 's1')).toEqual(['One', 'Two', 'Three']);
  });

  test('reads a transcript that was saved on Windows as it reads a clean one', () => {
    const world = new World();
    const [clean, windows] = [world.repo('clean'), world.repo('windows')];
    const session = past(clean, 's1').turn('Café');
    clean.run('import');
    const text = readFileSync(session.path, 'utf8').trimEnd().replaceAll('\n', '\r\n\r\n');
    writeFileSync(session.path, `\uFEFF${text}`);
    windows.run('import', '--source', session.path);
    expect(windows.refs(refOf('s1'))).toEqual(clean.refs(refOf('s1')));
  });

  test('points to --from-root when the sessions were recorded elsewhere', () => {
    const repo = new World().repo();
    past(repo, 's1', { cwd: '/old/shop' }).turn('One');
    expect(repo.run('import')).toMatch(/1 session {2}\/old\/shop\n.*--from-root/);
    repo.run('import', '--from-root', '/old/shop/');
    expect(repo.json('list')[0].files).toEqual(['src/app.js']);
  });

  test.each([
    ['beside the session', (path) => join(path, '..', 'agent-a1.jsonl')],
    ['in its folder', (path) => path.replace('.jsonl', '/subagents/agent-a1.jsonl')],
  ])("finds a sub-agent's work %s", (_, placeOf) => {
    const repo = new World().repo();
    const session = past(repo, 's1').turn('One');
    const helper = past(repo, 's1', { idPrefix: 'a1' });
    helper.path = placeOf(session.path);
    helper.turn('Written by the agent', 'src/helper.js');
    repo.run('import');

    const { prompts, changes, usage } = repo.json('view', 's1');
    expect(prompts).toEqual(['One']);
    expect(changes.files.map(({ path }) => path)).toEqual(['src/app.js', 'src/helper.js']);
    expect(usage['claude-sonnet-4-5'].subagents.input).toBe(200);
  });
});
