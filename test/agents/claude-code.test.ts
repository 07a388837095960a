import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { withoutBackstory } from '../support/bare-path.js';
import { World } from '../support/world.js';
import { bash, call, claude, say } from './support/claude-code.js';

const SHARED = '.claude/settings.json';
const TASK = 'Fix the rounding bug in the cart total';
const SEARCH = 'Find the callers of total';

function shop() {
  const repo = new World().repo();
  repo.commit('Add the cart', {
    'src/total.js': 'exports.total = (a, b) => a + b;\n',
    'test/total.test.js': `require('node:test')('rounds', () => {
      require('node:assert').equal(require('../src/total.js').total(0.1, 0.2), 0.3);
    });\n`,
  });
  repo.run('init');
  repo.commit('Record sessions');
  return repo;
}

function fixTheBug(repo) {
  const file_path = join(repo.path, 'src/total.js');
  const rounded = 'Math.round((a + b) * 100) / 100';
  const delegation = { description: 'Find callers', prompt: SEARCH, run_in_background: false };
  const replies = [
    call('Read', { file_path }, 'I will read it first.'),
    bash('node --test 2>&1 | tail -12'),
    call('Edit', { file_path, old_string: 'not in the file', new_string: 'never written' }),
    call('Edit', { file_path, old_string: 'a + b', new_string: rounded }),
    bash('node missing.js'),
    call('Agent', { ...delegation, subagent_type: 'general-purpose' }),
    bash('node --test'),
    bash('git commit -am "Round the total to cents"'),
    say('The total is now rounded.'),
  ];
  const subagents = { [SEARCH]: [bash('git grep -l total'), say('Only the test calls it.')] };
  return claude(repo, TASK, replies, { subagents });
}

function tokensOf(requests, thread) {
  const sum = (field) =>
    requests.filter((each) => each.thread === thread).reduce((n, { usage }) => n + usage[field], 0);
  return {
    input: sum('input_tokens'),
    output: sum('output_tokens'),
    cacheRead: sum('cache_read_input_tokens'),
    cacheWrite: sum('cache_creation_input_tokens'),
  };
}

const refOf = (id) => `refs/backstory/sessions/claude-code/${id}`;
const summaryOf = (repo, id) => JSON.parse(repo.git('show', `${refOf(id)}:summary.json`));
const check = (repo, name) => repo.json('doctor').checks.find((each) => each.name === name);

/** A line for each thing that was said or done. */
function story(repo, id) {
  return repo
    .events(id)
    .filter(({ kind }) => kind !== 'usage' && kind !== 'head')
    .map(({ subagent, kind, text, command, subject, path, tool, trigger, failed, error }) => {
      const what = text ?? command ?? subject ?? path ?? tool ?? trigger;
      return `${subagent ? '  ' : ''}${kind}: ${what}${failed || error ? ' (failed)' : ''}`;
    });
}

describe('a session of Claude Code', () => {
  test('is recorded once, through a resume, /compact and a fork', async () => {
    const repo = shop();
    const first = await fixTheBug(repo);
    const { id } = first;
    // No backstory command has run since: the hooks alone did this.
    expect(repo.git('show', `${refOf(id)}:summary.txt`)).toContain(TASK);
    expect(repo.git('show', refOf(id))).toContain('Math.round((a + b) * 100) / 100');

    const note = call('Write', { file_path: join(repo.path, 'NOTES.md'), content: 'Cents.\n' });
    const second = await claude(repo, 'Note that down', [note, say('Noted.')], { resume: id });
    const compact = await claude(repo, '/compact', [], { resume: id });
    expect(compact.requests.map(({ thread }) => thread)).toContain('compaction');
    const fork = await claude(repo, 'Would integers do?', [say('They would.')], {
      resume: id,
      flags: ['--fork-session'],
    });

    expect(story(repo, id)).toMatchInlineSnapshot(`
      [
        "prompt: Fix the rounding bug in the cart total",
        "reply: I will read it first.",
        "read: src/total.js",
        "command: node --test 2>&1 | tail -12 (failed)",
        "tool: src/total.js (failed)",
        "edit: src/total.js",
        "command: node missing.js (failed)",
        "  command: git grep -l total",
        "  reply: Only the test calls it.",
        "tool: Agent",
        "command: node --test",
        "command: git commit -am "Round the total to cents"",
        "commit: Round the total to cents",
        "reply: The total is now rounded.",
        "prompt: Note that down",
        "edit: NOTES.md",
        "reply: Noted.",
        "compaction: manual",
      ]
    `);
    // A fork opens with a copy of what the compaction kept.
    expect(story(repo, fork.id)).toMatchInlineSnapshot(`
      [
        "reply: Noted.",
        "compaction: manual",
        "prompt: Would integers do?",
        "reply: They would.",
      ]
    `);

    const summary = summaryOf(repo, id);
    const requests = [...first.requests, ...second.requests];
    expect(Object.values(summary.usage)).toEqual([
      { main: tokensOf(requests, 'main'), subagents: tokensOf(requests, 'subagent') },
    ]);
    expect(Object.values(summaryOf(repo, fork.id).usage)).toEqual([
      { main: tokensOf(fork.requests, 'main'), subagents: tokensOf([], 'subagent') },
    ]);
    expect(summary).toMatchObject({
      session: { type: 'bugfix', turns: 2, branch: 'main' },
      changes: { files: [{ editCount: 1 }, { editCount: 1 }] },
      activity: { refusals: 0, compactions: 1, subagents: 1 },
      review_hints: { tests_run: true, tests_passed: true },
    });
    expect(summary.activity.errors.map(({ tool }) => tool)).toEqual(['Bash', 'Edit', 'Bash']);
    expect(summary.commits).toHaveLength(1);
    expect(repo.git('rev-parse', summary.commits[0].sha)).toBe(repo.git('rev-parse', 'HEAD'));

    expect(
      repo
        .json('list')
        .map((row) => row.id)
        .sort(),
    ).toEqual([id, fork.id].sort());
    expect(repo.run('list')).toContain(TASK);
    const view = repo.run('view', id.slice(0, 8));
    for (const fact of [TASK, 'src/total.js', 'node --test', 'Round the total to cents']) {
      expect(view).toContain(fact);
    }

    const refs = repo.refs();
    expect(repo.json('import')).toMatchObject({
      imported: 0,
      updated: 0,
      unchanged: 2,
      skippedLines: { torn: 0, unknown: 0 },
    });
    expect(repo.refs()).toEqual(refs);
    expect(repo.json('doctor').checks.filter(({ status }) => status !== 'ok')).toEqual([]);
    expect(repo.git('status', '--porcelain')).toBe('?? NOTES.md');
    repo.expectSound();
  });

  test('that is forked before any compaction shares its events, and not its tokens', async () => {
    const repo = shop();
    const parent = await claude(repo, 'Show the log', [bash('git log'), say('Three commits.')]);
    const fork = await claude(repo, 'Whose are they?', [say('All by Dev.')], {
      resume: parent.id,
      flags: ['--fork-session'],
    });
    const copied = repo.events(parent.id).filter(({ kind, hook }) => kind !== 'usage' && !hook);
    expect(repo.events(fork.id)).toEqual(expect.arrayContaining(copied));
    for (const { id, requests } of [parent, fork]) {
      expect(Object.values(summaryOf(repo, id).usage)).toMatchObject([
        { main: tokensOf(requests, 'main') },
      ]);
    }
  });

  test('has a refusal, and no error, for each call that permissions deny', async () => {
    const repo = shop();
    const file_path = join(repo.path, 'src/total.js');
    const replies = [
      bash('git push'),
      bash('npm publish'),
      bash('rm -r src'),
      bash('echo x > notes.txt'),
      bash('echo $(touch notes.txt)'),
      call('Write', { file_path: join(repo.path, 'new.js'), content: 'x' }),
      call('Read', { file_path }),
      say('I may not.'),
    ];
    const denied = ['Bash(git push:*)', 'Read(./src/**)'];
    const permissions = ['--permission-mode', 'default', '--disallowedTools', ...denied];
    const { id } = await claude(repo, 'Release it', replies, { permissions });
    expect(summaryOf(repo, id)).toMatchObject({
      activity: { refusals: 7, errors: [] },
      changes: { files: [] },
    });
  });

  test('that keeps no transcript is recorded whole, also by the hooks that it does not wait for', async () => {
    const repo = shop();
    const file_path = join(repo.path, 'src/total.js');
    const replies = [
      call('Read', { file_path }),
      call('Edit', { file_path, old_string: 'a + b', new_string: 'b + a' }),
      bash('git status'),
      say('Swapped.'),
    ];
    const { id } = await claude(repo, TASK, replies, { flags: ['--no-session-persistence'] });
    const calls = repo.events(id).filter(({ tool }) => tool);
    // A scripted model answers so soon that one call's hook may overtake another's.
    expect(calls.map(({ tool }) => tool).sort()).toEqual(['Bash', 'Edit', 'Read']);
  });

  test('goes on as usual where backstory is not installed', async () => {
    const repo = shop();
    const teammate = withoutBackstory(repo, 'unshare');
    const { id, result, stderr, requests } = await claude(teammate, 'What is the last commit?', [
      bash('git log -1 --format=%s'),
      say('It sets up recording.'),
    ]);
    expect(result).toBe('It sets up recording.');
    // In a folder that nobody has trusted, it says that it ignores the permission to save lessons.
    expect(stderr.replace(/^Ignoring 2 permissions\.allow entries.*\n/, '')).toBe('');
    expect(requests.at(-1).text).toContain('Record sessions');
    expect(repo.exists('.git/backstory/spool')).toBe(false);

    const transcripts = teammate.exec('sh', ['-c', `cat ~/.claude/*/*/${id}.jsonl`]);
    expect(transcripts.stdout).toContain('"hookErrors":[]');
    expect(transcripts.stdout).not.toMatch(/hook_\w*error/);
  });
});

describe('where Claude Code finds the hooks', () => {
  test('in a subdirectory, only after init --local, as doctor says', async () => {
    const repo = shop();
    await claude(repo.at('src'), 'Explain the total', [say('It adds.')]);
    expect(repo.refs()).toEqual({});
    expect(check(repo, 'transcripts')).toMatchObject({
      status: 'warn',
      message: '1 session of this repository is not recorded; 1 began in a subdirectory.',
      fix: expect.stringContaining('backstory init --local'),
    });
    expect(check(repo, 'last-event').message).toContain('was started in a subdirectory');

    repo.at('src').run('init', '--local');
    const read = call('Read', { file_path: join(repo.path, 'src/total.js') });
    const expected = ['prompt: Read it', 'read: src/total.js', 'reply: Done.'];
    // At the root, both settings files apply.
    for (const directory of ['src', '.']) {
      const { id } = await claude(repo.at(directory), 'Read it', [read, say('Done.')]);
      expect(story(repo, id)).toEqual(expected);
    }
    expect(repo.json('import')).toMatchObject({ imported: 1, updated: 0 });
    expect(check(repo, 'transcripts').status).toBe('ok');
  });

  test("in a linked worktree's subdirectory, after init --local there", async () => {
    const repo = shop();
    repo.git('worktree', 'add', '-q', '../linked');
    const linked = repo.at('../linked');
    linked.run('init', '--local');
    const { id } = await claude(linked.at('src'), 'Explain the total', [say('It adds.')]);
    expect(repo.json('list')).toMatchObject([{ id, branches: ['linked'] }]);
    expect(repo.git('status', '--porcelain')).toBe('');
  });

  test.each([
    ['a byte-order mark and CRLF', '\uFEFF{\r\n\t"env": {}\r\n}', true],
    ['a comment', '{\n  // Ours\n  "env": {}\n}\n', false],
    ['a trailing comma', '{\n  "env": {},\n}\n', false],
    ['disableAllHooks', '{"disableAllHooks": true}', false],
  ])('init and doctor are right about a file with %s', async (_, text, works) => {
    const repo = new World().repo();
    repo.write({ [SHARED]: text });
    expect(repo.json('init').warnings).toHaveLength(works ? 0 : 1);
    await claude(repo, 'Say hello', [say('Hello.')]);
    expect(repo.json('list')).toHaveLength(works ? 1 : 0);
    expect(repo.try('doctor').status).toBe(works ? 0 : 1);
  });
});
