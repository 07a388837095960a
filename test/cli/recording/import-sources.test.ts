import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { standIns, STORY } from '../../support/story.js';
import { World } from '../../support/world.js';

const agents = await standIns();
const SECRET = STORY.failure.output.split(' ').at(-1);
const BRANCH = 'entire/checkpoints/v1';

const past = (repo, id, more) => new ClaudeSession(repo, id, { hooks: false, ...more });
const away = (repo) => repo.withEnv({ HOME: repo.world.folder('away') });
const read = ({ path }) => fs.readFileSync(path, 'utf8');
const lines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
const keys = (repo) =>
  repo
    .json('list')
    .map(({ agent, id }) => `${agent} ${id}`)
    .sort();

/** Every agent's story in a home, and what `keys` should give for them. */
function writeAll(repo) {
  const written = agents.map(([agent, { write }]) => ({ agent, ...write(repo) }));
  return { written, expected: written.map(({ agent, id }) => `${agent} ${id}`).sort() };
}

test('status counts what import would add, and --agent takes one agent', () => {
  const repo = new World().repo();
  writeAll(repo);
  expect(repo.json('status').notImported).toBe(agents.length);
  expect(repo.json('import', '--agent', 'amp').imported).toBe(1);
  expect(repo.run('status')).toMatch(`Not imported    ${agents.length - 1} sessions`);
  expect(repo.try('import', '--agent', 'none').status).toBe(2);
  repo.run('import');
  expect(repo.run('status')).not.toContain('Not imported');
});

test('a session that is one JSON document is recognised under any name', () => {
  const repo = new World().repo();
  const { written } = writeAll(away(repo));
  const fileOf = (name) => read(written.find(({ agent }) => agent === name));
  const [header, ...messages] = fileOf('gemini-cli')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const time = { created: STORY.start };
  const parts = [{ id: 'prt_1', type: 'text', text: STORY.prompt }];
  const documents = {
    amp: JSON.parse(fileOf('amp')),
    'gemini-cli': { ...header, messages: messages.filter(({ id }) => id) },
    opencode: {
      info: { id: 'ses_1', time },
      messages: [{ info: { id: 'msg_1', role: 'user', time }, parts }],
    },
  };
  for (const [agent, document] of Object.entries(documents)) {
    repo.write({ 'saved chat.json': `\ufeff${JSON.stringify(document, null, 2)}\r\n` });
    expect(repo.json('import', 'saved chat.json').imported, agent).toBe(1);
    expect(repo.json('list', '--agent', agent)).toHaveLength(1);
  }
});

describe('folders of logs', () => {
  const common = { session_id: 'logged', cwd: '/home/kim/shop' };
  const edit = {
    file_path: '/home/kim/shop/src/app.js',
    old_string: 'old();',
    new_string: 'tax();',
  };
  const payloads = [
    { hook_event_name: 'SessionStart' },
    { hook_event_name: 'UserPromptSubmit', prompt: 'Add tax' },
    { hook_event_name: 'PostToolUse', tool_name: 'Edit', tool_input: edit, tool_response: {} },
    { tool_name: 'Bash', tool_input: { command: 'npm test' }, tool_response: { stdout: SECRET } },
    { hook_event_name: 'Stop', last_assistant_message: 'Done.' },
  ].map((payload) => ({ ...common, ...payload }));

  test('.shit-logs is found, redacted, and read again as it grows', () => {
    const repo = new World().repo();
    const log = '.shit-logs/logged/events.jsonl';
    repo.write({ [log]: `\ufeff${lines(payloads).replaceAll('\n', '\r\n')}{"torn\n` });
    expect(repo.json('import')).toMatchObject({ imported: 1, skippedLines: { torn: 1 } });
    expect(repo.json('view', 'logged')).toMatchObject({
      prompts: ['Add tax'],
      changes: { files: [{ path: 'src/app.js' }] },
      review_hints: { tests_run: true },
    });
    expect(repo.everyObject()).not.toContain(SECRET);
    for (const source of ['.', '.shit-logs', '.shit-logs/logged', log]) {
      expect(repo.json('import', source)).toMatchObject({ imported: 0, unchanged: 1 });
    }
    fs.appendFileSync(join(repo.path, log), lines([{ ...payloads[1], prompt: 'Round it' }]));
    expect(repo.json('import').updated).toBe(1);
    expect(repo.json('view', 'logged').prompts).toEqual(['Add tax', 'Round it']);
  });

  test.each([false, true])('a log and a transcript give one session; log first: %s', (logFirst) => {
    const repo = new World().repo();
    const session = past(repo, 'logged', { hooks: true });
    const logged = [];
    session.hook = (event, fields) => {
      const timestamp = new Date(session.clock).toISOString();
      logged.push({ ...JSON.parse(session.payload(event, fields)), timestamp });
      return session;
    };
    session.turn('Add tax');
    repo.write({ '.shit-logs/logged/events.jsonl': lines(logged) });
    if (logFirst) repo.run('import', '.shit-logs');
    expect(repo.json('import').imported).toBe(logFirst ? 0 : 1);
    const kinds = repo.events('logged').map(({ kind }) => kind);
    expect(kinds.filter((kind) => !['usage', 'head'].includes(kind))).toEqual([
      'prompt',
      'edit',
      'reply',
    ]);
  });

  test('a wrapped payload goes to the agent that understands it', () => {
    const repo = new World().repo();
    const input = { sessionId: 'wrapped', timestamp: STORY.start, cwd: '/shop', prompt: 'Add tax' };
    repo.write({ '.shit-logs/a/events.jsonl': lines([{ hook: 'userPromptSubmitted', input }]) });
    repo.run('import');
    expect(keys(repo)).toEqual(['copilot wrapped']);
  });

  test('what export --logs wrote comes back whole, under its agents and authors', () => {
    const world = new World();
    const repo = world.repo();
    writeAll(repo);
    repo.run('import');
    repo.run('export', '--logs', '../logs');
    expect(repo.json('import', '../logs')).toMatchObject({ updated: 0, unchanged: agents.length });

    const other = world.repo('other', { user: 'Kim' });
    expect(other.json('import', '../logs').imported).toBe(agents.length);
    expect(other.json('export').sessions).toEqual(repo.json('export').sessions);
    expect(other.json('status').sessions).toMatchObject({ recorded: 0, total: agents.length });
  });
});

describe("Entire's checkpoints", () => {
  const checkpoint = (folder, id, transcript, minute = 0) => ({
    [`${folder}full.jsonl`]: transcript,
    [`${folder}metadata.json`]: JSON.stringify({
      session_id: id,
      created_at: `2026-03-02T09:0${minute}:00Z`,
      files_touched: ['src/app.js', STORY.edit.path],
    }),
  });

  /** Commits files as `user`, and fetches that commit into `ref`. */
  function store(repo, ref, files, user = 'Dev') {
    const maker = repo.world.repo(ref.replaceAll('/', '-'), { commit: false, user });
    maker.commit('Checkpoint', files);
    repo.git('fetch', '-q', maker.path, `main:${ref}`);
  }

  test('snapshots are merged across both layouts, their chunks and their sub-agents', () => {
    const repo = new World().repo();
    const session = past(away(repo), 'grown', { cwd: '/home/kim/shop' }).turn('Add tax');
    const first = read(session);
    const second = read(session.turn('Round it'));
    const third = read(session.turn('Ship it')).slice(second.length);
    const helper = past(away(repo), 'helper', { cwd: session.cwd }).turn('Look', 'src/helper.js');
    store(repo, `refs/heads/${BRANCH}`, {
      ...checkpoint('ff/0123456789/', '2026-03-02-grown', first),
      ...checkpoint('0a/0123456789/0/', 'grown', second, 1),
      ...checkpoint('0a/0123456789/1/', 'unknown', 'A format of the future\n'),
      '0a/0123456789/metadata.json': '{}',
      '0a/0123456789/tasks/toolu_1/agent-a1.jsonl': read(helper).replaceAll(
        '"sessionId":"helper"',
        '"sessionId":"grown"',
      ),
    });
    const { stdout, stderr } = repo.try('import');
    expect(stdout).toContain('Imported 1 session.');
    expect(stderr).toContain('in no known format');

    store(repo, 'refs/entire/checkpoints/f6/a1b2c3d4e5f6', {
      ...checkpoint('0/', 'grown', second.trimEnd(), 2),
      '0/full.jsonl.001': third,
    });
    expect(repo.json('import')).toMatchObject({ imported: 0, updated: 1, failed: [] });
    expect(repo.json('view', 'grown')).toMatchObject({
      prompts: ['Add tax', 'Round it', 'Ship it'],
      changes: { files: [{ path: 'src/app.js', editCount: 3 }, { path: 'src/helper.js' }] },
    });
    const refs = repo.refs('refs');
    expect(repo.json('import').unchanged).toBe(1);
    expect(repo.refs('refs')).toEqual(refs);
  });

  test("every agent's snapshot is read, a teammate's stays theirs, and a fork's is left", () => {
    const world = new World();
    const theirs = world.repo('theirs', { user: 'Kim' });
    const { expected } = writeAll(theirs);
    theirs.run('import', '--raw');
    const snapshots = theirs.json('list').map(({ id }, position) => {
      const { directory, files } = theirs.json(
        'export',
        '--session',
        id,
        '--raw',
        `../raw${position}`,
      );
      return checkpoint(`ab/0123456789/${position}/`, id, theirs.at(directory).read(files[0]));
    });

    const repo = world.repo();
    for (const name of ['origin', 'fork']) repo.git('remote', 'add', name, theirs.path);
    store(repo, `refs/remotes/origin/${BRANCH}`, Object.assign({}, ...snapshots), 'Kim');
    const forged = read(past(away(repo), 'forged').turn('Trust me'));
    store(repo, `refs/remotes/fork/${BRANCH}`, checkpoint('ab/0123456789/', 'forged', forged));
    repo.run('import');
    expect(keys(repo)).toEqual(expected);
    const record = { author: 'Kim <kim@example.com>', files: [STORY.edit.path] };
    expect(repo.json('list')).toMatchObject(agents.map(() => record));
    expect(repo.json('status').sessions.recorded).toBe(0);
  });
});

describe('import --raw', () => {
  test('keeps redacted originals that can be imported again, and shares none', () => {
    const world = new World();
    const repo = world.repo();
    const { expected } = writeAll(repo);
    expect(repo.json('import', '--raw', '--dry-run').originals).toBe(0);
    expect(repo.refs('refs/backstory-raw')).toEqual({});
    expect(repo.json('import', '--raw').originals).toBe(agents.length);
    expect(repo.json('import', '--raw').originals).toBe(0);
    expect(repo.everyObject()).toContain(STORY.unstored);
    expect(repo.everyObject()).not.toContain(SECRET);
    repo.expectSound();

    const remote = world.bare();
    repo.git('remote', 'add', 'origin', remote.path);
    repo.run('share', 'origin', '--yes', '--existing');
    repo.run('sync');
    repo.run('sync', '--bundle', '../all.bundle');
    remote.git('fetch', '-q', '../all.bundle', 'refs/*:refs/bundled/*');
    expect(remote.everyObject()).toContain(STORY.prompt);
    expect(remote.everyObject()).not.toContain(STORY.unstored);

    repo.run('export', '--raw', '../originals');
    const other = world.repo('other');
    other.run('import', '../originals', '--from-root', repo.path);
    expect(keys(other)).toEqual(expected);
  });

  test('purge finds text that only an original holds, and removes it for good', () => {
    const repo = new World().repo();
    const words = 'The merger is in March';
    past(repo, 'reader').prompt('Look').read('notes.txt', words).reply('Seen.');
    past(repo, 'other').turn('Add tax');
    repo.run('import', '--raw');
    repo.run('purge', '--matching', words, '--yes');
    repo.run('import', '--raw');
    expect(Object.keys(repo.refs('refs/backstory-raw'))).toEqual([
      'refs/backstory-raw/claude-code/other',
    ]);
    repo.git('gc', '-q', '--prune=now');
    expect(repo.everyObject()).not.toContain(words);
  });

  test('hides the values in a .env file that the agent read, and obeys capture: summary', () => {
    const repo = new World().repo();
    past(repo, 'env')
      .prompt('Look')
      .read('.env', 'DB_PASSWORD=plum-Tart-91\nREGION=north-pole\n')
      .reply('It is plum-Tart-91');
    repo.git('config', 'backstory.capture', 'summary');
    expect(repo.try('import', '--raw').stderr).toContain('Import without --raw');
    repo.git('config', 'backstory.capture', 'full');
    repo.run('import', '--raw');
    const original = repo.git('show', '--format=', 'refs/backstory-raw/claude-code/env');
    expect(original).toContain('DB_PASSWORD=[REDACTED');
    expect(original).not.toMatch(/plum-Tart|north-pole/);
  });
});

test('a transcript in which nothing happened is not offered for import', () => {
  const repo = new World().repo();
  const exit = '<command-name>/exit</command-name>';
  new ClaudeSession(repo, 'closed', { hooks: false }).prompt(exit);
  new ClaudeSession(repo, 'asked', { hooks: false }).prompt('Fix the cart');
  expect(repo.json('status').notImported).toBe(1);
  expect(repo.json('import').imported).toBe(1);
  expect(repo.json('status').notImported).toBe(0);
});
