import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { serveGit } from '../../support/git-http.js';
import { imported, Team } from '../../support/team.js';
import { dist } from '../../support/world.js';

const INDEX = 'refs/backstory/meta/index';
const refOf = (id) => `refs/backstory/sessions/claude-code/${id}`;

/** Each gives a newcomer's way in: where to stand, the flags, and the library call. */
const READERS = {
  local(team, url) {
    const place = team.world.clone(url, `reader-${crypto.randomUUID()}`);
    place.run('sync');
    return { place, flags: [], opening: `openBackstory('.', options)` };
  },
  remote(team, url) {
    const name = crypto.randomUUID();
    const bin = team.world.folder(`bin-${name}`);
    symlinkSync(process.execPath, join(bin, 'node'));
    const folder = team.world.folder(`empty-${name}`);
    const env = { PATH: `${team.world.bin}:${bin}`, TMPDIR: folder };
    const place = team.remote.at(folder).withEnv(env);
    return { place, flags: ['--remote-url', url], opening: `openRemote('${url}', options)` };
  },
};

describe.each(Object.keys(READERS))('the %s reader', (kind) => {
  async function setUp(...shareFlags) {
    const team = new Team();
    const server = await serveGit(team.world);
    const open = () => {
      const { place, flags, opening } = READERS[kind](team, server.urlOf(team.remote));
      const json = (...args) => place.json(...args, ...flags);
      return {
        place,
        json,
        try: (...args) => place.try(...args, ...flags),
        ids: (...filters) => json('query', ...filters).map(({ id }) => id),
        prompts: (id) => json('view', id, '--turns').turns.map((turn) => promptOf(turn)),
        library: (body) => runBot(place, opening, body),
      };
    };
    return { team, ann: team.member('ann', ...shareFlags), open };
  }

  function threeSessions(ann) {
    const options = (start) => ({ hooks: false, start });
    new ClaudeSession(ann, 'aa11', options('2026-01-05T10:00Z'))
      .turn('Fix the login crash', 'src/auth/login.js')
      .turn('Now the café menu ☕', 'docs/menü.md');
    new ClaudeSession(ann, 'aa22', options('2026-01-20T10:00Z')).turn('Add orders', 'db/one.sql');
    new ClaudeSession(ann, 'odd id/3', options('2026-02-02T10:00Z')).turn('Tidy', 'src/app.js');
    ann.run('import');
    ann.run('sync');
  }

  test.each([
    ['live', [], false],
    ['folded', [], true],
    ['folded, as branches', ['--as-branches'], true],
  ])('reads what the author reads: %s', async (_, shareFlags, isFolded) => {
    const { team, ann, open } = await setUp(...shareFlags);
    threeSessions(ann);
    if (isFolded) ann.run('sweep', '--keep', '0');
    const live = Object.keys(team.remote.refs('refs')).filter((ref) => ref.includes('/sessions/'));
    expect(live).toHaveLength(isFolded ? 0 : 3);
    const reader = open();

    expect(reader.json('list')).toEqual(ann.json('list'));
    expect(reader.ids('--recent', '2')).toEqual(['odd id/3', 'aa22']);
    expect(reader.ids('--file', 'src')).toEqual(['odd id/3', 'aa11']);
    expect(reader.ids('--file', '*.sql', '--since', '2026-01-10')).toEqual(['aa22']);
    const view = ['view', 'aa1', '--turns', '--diff'];
    expect(reader.try(...view)).toEqual({ status: 0, stdout: ann.run(...view), stderr: '' });
    expect(reader.try('view', 'aa').stderr).toContain('"aa" fits 2 sessions');
    expect(reader.try('view', 'zz').stderr).toContain(`No session's id starts with "zz"`);
    const all = 'Promise.all((await reader.sessions()).map((session) => session.whole()))';
    expect(reader.library(all)).toEqual({ value: ann.json('export').sessions, warnings: [] });
    if (kind === 'remote') expect(readdirSync(reader.place.path)).toEqual([]);
  });

  test('finds nothing where nothing was shared', async () => {
    const { open } = await setUp();
    expect(open().library('reader.query()')).toEqual({ value: [], warnings: [] });
  });

  test('finds sessions that the index lacks, or has at an older tip', async () => {
    const { team, ann, open } = await setUp();
    const first = imported(ann, 'aa11', 'First');
    ann.run('sync');
    const lagging = team.remote.git('rev-parse', INDEX);
    first.turn('Second', 'lib/new.js');
    imported(ann, 'bb22', 'Other', '2026-01-06T10:00Z');
    ann.run('sync');
    team.remote.git('update-ref', INDEX, lagging);

    const reader = open();
    expect(reader.json('list')).toEqual(ann.json('list'));
    expect(reader.ids('--file', 'lib')).toEqual(['aa11']);
    expect(reader.prompts('aa11')).toEqual(['First', 'Second']);
  });

  test('reads all of a session that went on after it was folded', async () => {
    const { ann, open } = await setUp();
    const session = imported(ann, 'aa11', 'First');
    ann.run('sweep', '--keep', '0');
    session.turn('Second');
    ann.run('import');
    ann.run('sync');
    expect(open().prompts('aa11')).toEqual(['First', 'Second']);
  });

  test('hides what tombstones cover, though the refs and the index still hold it', async () => {
    const { team, ann, open } = await setUp();
    imported(ann, 'old1');
    imported(ann, 'leak', 'Oops', new Date().toISOString());
    imported(ann, 'kept', 'Stay', new Date().toISOString());
    const resumed = imported(ann, 'back', 'Before');
    ann.run('sync');
    const before = team.remote.refs();

    // Ann goes on with a session that Bob cleans meanwhile.
    const bob = team.member('bob');
    resumed.clock = Date.now();
    resumed.turn('After');
    bob.run('sync');
    bob.run('clean', '--days=30', '--everyone');
    bob.run('purge', 'leak', '--yes');
    bob.run('sync');
    ann.run('import');
    for (const [ref, oid] of Object.entries(before)) team.remote.git('update-ref', ref, oid);
    ann.git('push', '-q', '--no-verify', 'origin', refOf('back'));

    const reader = open();
    expect(reader.ids().sort()).toEqual(['back', 'kept']);
    expect(reader.prompts('back')).toEqual(['After']);
    for (const id of ['old1', 'leak']) expect(reader.try('view', id).status).toBe(1);
  });

  test('skips refs that are invalid or newer', async () => {
    const { team, ann, open } = await setUp();
    imported(ann, 'good');
    ann.run('sync');
    const forge = team.world.repo('forge');
    forge.git('push', '-q', team.url, `HEAD:${refOf('junk')}`);
    forge.commit('Newer', { 'session.json': '{"format": 99}' });
    forge.git('push', '-q', team.url, `HEAD:${refOf('next')}`);

    const { value, warnings } = open().library('reader.query()');
    expect(value.map(({ id }) => id)).toEqual(['good']);
    // A clone hears of them when it syncs.
    if (kind === 'local') return;
    expect(warnings).toEqual([
      `${refOf('junk')} does not hold valid Backstory data. It is skipped.`,
      `${refOf('next')} was written in a newer format. It is skipped.`,
    ]);
  });

  test('reads a remote that has no HEAD', async () => {
    const { team, ann, open } = await setUp();
    imported(ann, 'aa11', 'First');
    ann.run('sync');
    team.remote.git('update-ref', '-d', 'refs/heads/main');
    expect(open().prompts('aa11')).toEqual(['First']);
  });
});

function promptOf(turn) {
  return turn.find(({ kind }) => kind === 'prompt').text;
}

function runBot(place, opening, expression) {
  const script = `
    import { openBackstory, openRemote } from ${JSON.stringify(join(dist(), 'index.js'))};
    const warnings = [];
    const options = { onWarning: (warning) => warnings.push(warning) };
    const reader = await ${opening};
    const value = await ${expression};
    reader.close();
    console.log(JSON.stringify({ value, warnings }));`;
  const { stdout, stderr } = place.exec('node', ['--input-type=module', '-e', script]);
  expect(stderr).toBe('');
  return JSON.parse(stdout);
}
