import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { idsIn, imported, Team, writeScript } from '../../support/team.js';

const SESSIONS = 'refs/backstory/sessions/claude-code';
const META = 'refs/backstory/meta';

/** Writes objects straight into a repository, as no well-behaved clone would. */
function forge(repo) {
  repo.identify('Mallory');
  const write = (args, input) => repo.exec('git', args, input).stdout.trim();
  const blob = (text) => `100644 blob ${write(['hash-object', '-w', '--stdin'], text)}`;
  const tree = (entries) => {
    const lines = Object.entries(entries).map(([name, entry]) => `${entry}\t${name}\n`);
    return `040000 tree ${write(['mktree', '--missing'], lines.join(''))}`;
  };
  const put = (ref, entries) => {
    const commit = repo.git('commit-tree', '-m', 'Forged', tree(entries).split(' ')[2]);
    repo.git('update-ref', ref, commit);
  };
  const session = (id, entries = {}, fields = {}) => {
    const header = { format: 1, agent: 'claude-code', id, author: 'M <m@example.com>' };
    const json = JSON.stringify({ ...header, start: '2026-01-01T00:00:00.000Z', ...fields });
    put(`${SESSIONS}/${id}`, { 'session.json': blob(json), ...entries });
  };
  /** Nine small trees that spell out a thousand million paths. */
  const endless = () => {
    let entry = blob('x');
    for (let level = 0; level < 9; level++) {
      entry = tree(Object.fromEntries([...'0123456789'].map((name) => [name, entry])));
    }
    return entry;
  };
  return { blob, tree, put, session, endless, format: (n) => blob(`{"format":${n}}`) };
}

const synced = (repo, ...flags) =>
  JSON.parse(repo.try('sync', '--json', ...flags).stdout).remotes[0];
const skippedBy = (repo, ...flags) =>
  Object.fromEntries(synced(repo, ...flags).skipped.map(({ ref, reason }) => [ref, reason]));

test('garbage and newer formats are skipped with a message, never rewritten or swept', () => {
  const team = new Team();
  const { remote } = team;
  const { blob, tree, put, session, endless } = forge(remote);
  put(`${SESSIONS}/garbage`, { 'notes.txt': blob('hello') });
  session('newer', {}, { format: 99 });
  session('liar', {}, { id: '../../../escaped' });
  session('dotgit', { '.git': tree({ config: blob('x') }) });
  session('huge', { events: tree({ 'a.jsonl': blob('x'.repeat(17 * 1024 * 1024)) }) });
  session('endless', { events: endless() });
  remote.git('update-ref', `${SESSIONS}/blob`, blob('x').split(' ')[2]);
  for (const name of ['--upload-pack=x', '$(id)', 'a/b']) {
    remote.git('update-ref', `${SESSIONS}/${name}`, 'main');
  }
  remote.git('update-ref', 'refs/backstory/archive/2026-01', 'main');
  const forged = remote.refs();

  const ann = team.member('ann');
  for (const id of ['fine', 'garbage', 'newer']) imported(ann, id);
  const invalid = ['blob', 'dotgit', 'endless', 'garbage', 'huge', 'liar'];
  expect(skippedBy(ann)).toEqual({
    ...Object.fromEntries(invalid.map((id) => [`sessions/claude-code/${id}`, 'invalid'])),
    'sessions/claude-code/newer': 'newer',
    'archive/2026-01': 'invalid',
  });
  expect(ann.try('sweep', '--keep=0').stdout).toMatch(/Skipped .*garbage.*--repair.*newer format/s);
  // Only one whose own work is held up has failed.
  expect(ann.try('sync')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/has for .*garbage, .*newer was not pushed/),
  });
  expect(team.reader('bob').try('sync').status).toBe(0);
  expect(remote.refs()).toMatchObject(forged);
  expect(ann.try('list')).toMatchObject({ status: 0, stderr: '' });
  expect(idsIn(ann)).toEqual(['fine', 'garbage', 'newer']);
  for (const id of ['dotgit', 'endless']) {
    remote.git('bundle', 'create', '-q', '../forged.bundle', `${SESSIONS}/${id}`);
    expect(ann.try('import', '../forged.bundle').stderr).toContain('cannot be read');
  }
  ann.expectSound();

  expect(synced(ann, '--repair').pushed).toEqual(['garbage']);
  expect(remote.refs()[`${SESSIONS}/newer`]).toBe(forged[`${SESSIONS}/newer`]);
});

test('an invalid index is left alone until --repair, and unreadable tombstones revive nothing', () => {
  const team = new Team();
  const { put, format, endless } = forge(team.remote);
  const [ann, bob] = [team.member('ann'), team.member('bob')];
  put(`${META}/index`, { 'format.json': format(1), sessions: endless() });
  const forged = team.remote.refs();
  for (const id of ['s1', 's2']) imported(ann, id);
  expect(skippedBy(ann)).toEqual({ 'meta/index': 'invalid' });
  expect(team.remote.refs()).toMatchObject(forged);
  expect(synced(bob).blocked).toEqual(['meta/index']);
  expect(idsIn(bob)).toEqual(['s1', 's2']);
  expect(skippedBy(ann, '--repair')).toEqual({});

  // A newer version deletes a session, in a way that this one cannot read.
  put(`${META}/tombstones`, { 'format.json': format(99) });
  team.remote.git('update-ref', '-d', `${SESSIONS}/s1`);
  imported(ann, 's3');
  for (const clone of [ann, bob]) {
    expect(skippedBy(clone, '--repair')).toEqual({ 'meta/tombstones': 'newer' });
  }
  expect(team.live()).toEqual(['s2', 's3']);
});

test('entries that lead to no object stop neither a merge nor a purge', () => {
  const team = new Team();
  const { blob, tree, put, session, format } = forge(team.remote);
  const ann = team.member('ann');
  const nowhere = '1'.repeat(40);
  const link = `160000 commit ${nowhere}`;
  for (const id of ['gone', 'other']) imported(ann, id);
  ann.run('sweep', '--keep=0');

  const archive = 'refs/backstory/archive/2026-01';
  const listed = team.remote.git('ls-tree', '-r', '--name-only', archive).match(/.*other/)[0];
  const rewrite = [
    `commit ${archive}\ncommitter M <m@example.com> 1 +0000\ndata 0\nfrom ${archive}^0`,
    `M 100644 ${blob(`${nowhere}\n`).split(' ')[2]} ${listed}\n`,
  ];
  team.remote.exec('git', ['fast-import', '--quiet'], rewrite.join('\n'));
  put(`${META}/index`, { 'format.json': format(1), link });
  session('mixed', { learnings: tree({ link }) });
  new ClaudeSession(ann, 'mixed', { hooks: false }).turn('Ours');
  ann.run('import');

  ann.run('purge', 'gone', '--yes');
  const bob = team.reader('bob');
  bob.run('sync');
  expect(idsIn(bob)).toEqual(['mixed', 'other']);
});

test('a transfer that breaks off is not taken for an invalid ref', () => {
  const team = new Team();
  const [ann, bob] = [team.member('ann'), team.member('bob')];
  imported(ann, 's1');
  ann.run('sync');
  imported(bob, 's2');
  const before = team.remote.refs();
  const hook = writeScript(bob, '.git/cut-short', '"$@" | head -c 100');
  bob.at(bob.env.HOME).git('config', '--global', 'uploadpack.packObjectsHook', hook);

  const { stdout, status } = bob.try('sync', '--repair');
  expect({ status, stdout }).toEqual({ status: 1, stdout: expect.stringMatching(/^Could not/) });
  expect(team.remote.refs()).toEqual(before);
});
