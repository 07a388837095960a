import { renameSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isSameRepository } from '../../../src/git/same-repository.js';
import { onRelease } from '../../support/released.js';
import { idsIn, imported, reachableText, Team } from '../../support/team.js';

const learn = (repo, text, ...flags) => repo.json('learn', 'add', text, ...flags).id;
const copiesOf = (repo) => Object.values(repo.refs('refs/backstory-remotes')).sort();
const now = () => new Date(Date.now() + 1000).toISOString();

/** Ann has shared two sessions and a learning, and Bob has fetched them. */
function sharingTeam() {
  const team = new Team();
  const [ann, bob] = [team.member('ann'), team.member('bob')];
  imported(ann, 'a1');
  imported(ann, 'a2', 'Second', '2026-01-06T10:00Z');
  learn(ann, 'Prices are whole cents');
  ann.run('sync');
  bob.run('sync');
  return { team, ann, bob };
}

function newHost(team) {
  const host = team.world.bare('new.git');
  team.remote.git('push', '-q', host.path, 'main');
  return Object.assign(host, { url: `file://${host.path}` });
}

function readerOf(host, name = 'newcomer') {
  const reader = host.world.clone(host.url, name);
  reader.run('sync');
  return reader;
}

test('a new URL deletes nothing and is sent nothing, and a change back restores as before', () => {
  const { team, bob } = sharingTeam();
  const [host, copies] = [newHost(team), copiesOf(bob)];
  bob.git('remote', 'set-url', 'origin', host.url);
  const hint = `backstory share origin --move-from ${team.url}`;
  expect(bob.run('share', 'origin', '--existing', '--yes')).toContain(hint);
  const planned = bob.run('sync', '--dry-run');
  expect(planned).not.toContain('restored');
  expect(bob.run('sync')).toBe(planned);
  expect(planned).toContain(hint);
  expect(bob.run('status')).toContain(hint);
  expect([copiesOf(bob), host.refs()]).toEqual([copies, {}]);
  bob.git('gc', '-q', '--prune=now');
  expect(idsIn(bob)).toEqual(['a1', 'a2']);
  expect(bob.events('a1')[0].text).toBe('Work on a1');

  team.wipe();
  bob.git('remote', 'set-url', 'origin', team.url);
  bob.run('share', 'origin', '--yes');
  expect(bob.run('sync')).toContain('restored 2 sessions');
  expect(bob.run('status')).not.toContain('--move-from');
});

test('another spelling, a new name and a removal all keep the copies, once', () => {
  const { team, bob } = sharingTeam();
  const copies = copiesOf(bob);
  bob.git('remote', 'set-url', 'origin', team.remote.path);
  expect(bob.try('sync').stdout).not.toContain('--move-from');
  bob.git('remote', 'rename', 'origin', 'upstream');
  bob.run('sync', 'upstream');
  expect(copiesOf(bob)).toEqual(copies);

  bob.git('remote', 'remove', 'upstream');
  expect(idsIn(bob)).toEqual(['a1', 'a2']);
  const host = newHost(team);
  bob.git('remote', 'add', 'upstream', host.url);
  bob.run('share', 'upstream', '--yes');
  bob.run('sync', 'upstream');
  expect([copiesOf(bob), host.refs()]).toEqual([copies, {}]);
});

test.each([
  ['git@example.com:team/shop.git', 'https://example.com/team/shop', true],
  ['ssh://git@Example.com:22/team/shop.git', 'https://example.com:443/team/shop.git/', true],
  ['file:///srv/shop.git', '/srv/shop.git/', true],
  ['/srv/shop', '/srv/shop.git', false],
  ['ann@example.com:shop.git', 'bob@example.com:shop.git', false],
  ['https://example.com:3000/team/shop', 'https://example.com:4000/team/shop', false],
  ['https://example.com/team/shop', 'https://example.com/ann/shop', false],
])('%s and %s are one repository: %s', (a, b, expected) => {
  expect(isSameRepository(a, b)).toBe(expected);
});

test('a move takes live and folded sessions and the memory, also those never fetched', (context) => {
  const { team, ann, bob } = sharingTeam();
  const carl = onRelease(team.reader('carl'), context);
  carl.run('share', 'origin', '--existing', '--yes');
  carl.run('sync');
  imported(ann, 'a3', 'Third', '2026-01-07T10:00Z');
  ann.run('sweep', '--keep=1');
  expect(team.live()).toEqual(['a3']);

  const host = newHost(team);
  for (const repo of [ann, bob, carl]) repo.git('remote', 'set-url', 'origin', host.url);
  const shown = bob.run('share', 'origin', '--move-from', team.url, '--yes');
  expect(shown).toContain(`The next sync pushes 3 sessions from ${team.url}`);
  expect(host.refs()).toEqual({});
  rmSync(team.remote.path, { recursive: true });
  bob.run('sync');
  expect(bob.run('sync')).toBe('origin: up to date.\n');
  expect(bob.run('status')).not.toContain('--move-from');
  const newcomer = readerOf(host);
  expect(idsIn(newcomer)).toEqual(['a1', 'a2', 'a3']);
  expect(newcomer.events('a1')[0].text).toBe('Work on a1');
  expect(newcomer.run('learn', 'list')).toContain('whole cents');

  for (const [repo, id] of [
    [ann, 'a4'],
    [carl, 'c1'],
  ]) {
    repo.run('share', 'origin', '--yes');
    imported(repo, id, 'Later', now());
    repo.run('sync');
    expect(repo.try('view', 'a1')).toMatchObject({ status: 0, stderr: '' });
  }
  expect(idsIn(carl)).toEqual(['a1', 'a2', 'a3', 'a4', 'c1']);
  host.expectSound();
});

test('the old host is gone: each clone adds what it has', () => {
  const { team, ann, bob } = sharingTeam();
  imported(ann, 'a3', 'Third', '2026-01-07T10:00Z');
  ann.run('sweep', '--keep=0');
  bob.run('sync');
  const host = newHost(team);
  rmSync(team.remote.path, { recursive: true });
  for (const repo of [ann, bob]) repo.git('remote', 'set-url', 'origin', host.url);
  bob.try('sync');
  expect(idsIn(bob)).toEqual(['a1', 'a2', 'a3']);
  expect(bob.try('search', 'Second').stdout).toContain('a2');
  expect(bob.try('view', 'a3').stderr).toContain(`Could not reach ${team.url}`);

  const shown = bob.run('share', 'origin', '--move-from', team.url, '--yes');
  expect(shown).toContain(`Could not reach ${team.url}`);
  expect(shown).toContain('leaves out 1 session that this clone lacks');
  bob.run('sync');
  expect(bob.json('export').sessions).toHaveLength(2);
  const newcomer = readerOf(host);
  expect(idsIn(newcomer)).toEqual(['a1', 'a2']);
  expect(newcomer.run('learn', 'list')).toContain('whole cents');

  ann.run('share', 'origin', '--move-from', team.url, '--yes');
  ann.run('sync');
  bob.run('sync');
  expect(bob.try('view', 'a3')).toMatchObject({ status: 0, stderr: '' });
});

test('what is private, from before consent or purged does not move', () => {
  const team = new Team();
  const ann = team.reader('ann');
  imported(ann, 'early', 'quince');
  ann.run('share', 'origin', '--yes');
  const sessions = {
    kept: 'Public',
    regretted: 'medlar',
    purged: 'damson',
    late: 'sloe',
    never: 'rowan',
  };
  for (const [id, word] of Object.entries(sessions)) imported(ann, id, word, now());
  ann.run('private', 'never');
  const item = learn(ann, 'Mind the greengage');
  ann.run('sync');
  const bob = team.member('bob');
  bob.run('sync');
  ann.run('private', 'regretted');
  ann.run('purge', 'purged', '--yes');
  imported(ann, 'unsent', 'Shared, but not yet pushed', now());
  const host = newHost(team);
  renameSync(team.remote.path, `${team.remote.path}.gone`);
  for (const id of ['late', item]) ann.try('purge', id, '--yes');

  for (const repo of [ann, bob]) repo.git('remote', 'set-url', 'origin', host.url);
  expect(ann.run('share', 'origin', '--move-from', team.url, '--yes')).toContain(
    'leaves out 1 private session',
  );
  ann.run('sync');
  expect(idsIn(readerOf(host))).toEqual(['kept', 'unsent']);
  expect(host.everyObject()).not.toMatch(/quince|medlar|damson|sloe|rowan|greengage/);

  // Bob has not heard of the purges.
  bob.run('share', 'origin', '--move-from', team.url, '--yes');
  bob.run('sync');
  expect(host.everyObject().match(/damson|sloe|greengage/g)).toBeNull();
  expect(reachableText(bob)).not.toMatch(/damson|sloe|greengage/);
});

test('a move from a remote that still exists, and mistakes in naming it', () => {
  const { team, bob } = sharingTeam();
  const host = newHost(team);
  bob.git('remote', 'add', 'new', host.url);
  const moveFrom = (from) => bob.try('share', 'new', '--move-from', from, '--yes');
  expect(moveFrom(host.path).stderr).toContain('nothing to move');
  expect(moveFrom('../mistyped.git').stderr).toContain(
    'cannot be reached, and this clone has none',
  );
  expect(bob.json('status').remotes.map(({ name }) => name)).toEqual(['origin']);

  expect(moveFrom('origin').status).toBe(0);
  bob.run('sync');
  expect(idsIn(readerOf(host))).toEqual(['a1', 'a2']);
});
