import { cpSync, readdirSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { withFault } from '../../support/faults.js';
import { importMany, nameAt } from '../../support/long-history.js';
import { GITS, teamWith } from '../../support/pushing.js';
import { onRelease } from '../../support/released.js';
import { idsIn, imported, Team } from '../../support/team.js';

const PACKS = '.git/objects/pack';
const packsOf = (repo) =>
  readdirSync(join(repo.path, PACKS)).filter((name) => name.endsWith('.pack'));
const looseIn = (repo) => Number(repo.git('count-objects').split(' ')[0]);
const objectsOf = (repo) =>
  repo.git('cat-file', '--batch-all-objects', '--batch-check').split('\n');

function exchange(writer, reader, ids) {
  for (const id of ids) {
    imported(writer, id);
    writer.run('sync');
    reader.run('sync');
  }
}

/** Bob has the two packs a sync that the first release left, and one of his own. */
function littered(context) {
  const team = new Team();
  const [ann, bob] = [team.member('ann'), team.reader('bob')];
  const [own] = packsOf(bob);
  exchange(ann, onRelease(bob, context), ['s1', 's2', 's3', 's4']);
  const ours = packsOf(bob).filter((name) => name !== own);
  expect(ours).toHaveLength(8);
  return { bob, own, ours };
}

test.for(GITS)("with %s, syncs do not make the user's fetch repack", (version, context) => {
  const team = teamWith(version, context);
  const [ann, bob] = [team.member('ann'), team.reader('bob')];
  const [own] = packsOf(bob);
  const limits = ['gc.autoPackLimit=5', 'gc.autoDetach=false', 'maintenance.strategy=gc'];
  for (const limit of limits) bob.git('config', ...limit.split('='));
  const ids = ['s1', 's2', 's3', 's4', 's5', 's6'];
  for (const id of ids) {
    exchange(ann, bob, [id]);
    bob.git('fetch', '-q');
  }
  expect(packsOf(bob)).toContain(own);
  expect(idsIn(bob)).toEqual(ids);
  bob.expectSound();
});

test("merging keeps every object, and leaves the user's packs and marked ones alone", (context) => {
  const { bob, own, ours } = littered(context);
  const [kept, promised, indexed] = ours;
  bob.write({ [`${PACKS}/${kept.replace(/pack$/, 'keep')}`]: '' });
  bob.write({ [`${PACKS}/${promised.replace(/pack$/, 'promisor')}`]: '' });
  bob.exec(
    'git',
    ['multi-pack-index', 'write', '--stdin-packs'],
    `${indexed.replace(/pack$/, 'idx')}\n`,
  );
  // Another repository may lose its objects, so ours stay although it has them too.
  const lender = bob.world.clone(bob.path, 'lender', '--mirror', '--no-hardlinks');
  bob.write({ '.git/objects/info/alternates': `${lender.path}/objects\n` });
  const before = objectsOf(bob);

  bob.run('sync');
  rmSync(join(bob.path, '.git/objects/info/alternates'));
  expect(packsOf(bob)).toHaveLength(5);
  expect(packsOf(bob)).toEqual(expect.arrayContaining([own, kept, promised, indexed]));
  expect(objectsOf(bob)).toEqual(before);
  bob.git('multi-pack-index', 'verify');
  bob.expectSound();
});

test("nothing is merged while git's own housekeeping runs, or objects are precious", (context) => {
  const { bob } = littered(context);
  for (const lock of ['.git/gc.pid', '.git/objects/maintenance.lock']) {
    bob.write({ [lock]: '' });
    bob.run('sync');
    rmSync(join(bob.path, lock));
  }
  bob.git('config', 'extensions.preciousObjects', 'true');
  bob.run('sync');
  expect(packsOf(bob)).toHaveLength(9);

  bob.git('config', '--unset', 'extensions.preciousObjects');
  bob.write({ '.git/gc.pid': '' });
  utimesSync(join(bob.path, '.git/gc.pid'), 0, 0);
  bob.run('sync');
  expect(packsOf(bob)).toHaveLength(2);
});

test('a kill or a gc in the middle of a merge loses nothing', (context) => {
  const { bob, ours } = littered(context);
  const before = objectsOf(bob);
  const saved = join(bob.world.root, 'saved');
  cpSync(join(bob.path, '.git'), saved, { recursive: true });
  const removal = (extension) =>
    `rmSync ${ours[3].replace(/pack$/, extension).replace(/\d+/g, 'N')} #1`;
  const faults = [
    { at: removal('pack'), fault: 'kill' },
    { at: removal('idx'), fault: 'kill' },
    { at: removal('pack'), fault: 'script', script: 'git gc -q --prune=now && touch .git/ran' },
  ];
  for (const fault of faults) {
    const { status } = withFault(bob, fault).try('sync');
    expect([status, bob.exists('.git/ran')]).toEqual(fault.script ? [0, true] : [null, false]);
    if (!fault.script) expect(objectsOf(bob)).toEqual(before);
    bob.expectSound();
    expect(bob.json('export').sessions).toHaveLength(4);
    rmSync(join(bob.path, '.git'), { recursive: true });
    cpSync(saved, join(bob.path, '.git'), { recursive: true });
  }
});

test('the files that fill in a partial clone are merged too', () => {
  const team = new Team();
  team.remote.git('config', 'uploadpack.allowFilter', 'true');
  const [ann, bob] = [
    team.member('ann', '--as-branches'),
    team.reader('bob', '--filter=blob:none'),
  ];
  for (const id of ['s1', 's2', 's3', 's4']) {
    imported(ann, id);
    ann.run('sync');
    bob.git('fetch', '-q');
    bob.run('sync');
  }
  const isPromised = (name) => bob.exists(`${PACKS}/${name.replace(/pack$/, 'promisor')}`);
  expect(packsOf(bob).filter((name) => !isPromised(name)).length).toBeLessThan(4);
  bob.expectSound();
});

function recordMany(repo, prefix) {
  for (let number = 0; number < 16; number++) imported(repo, `${prefix}${number}`);
}

test("our loose objects are packed, the user's are not, and a purge still frees them", () => {
  const ann = new Team().reader('ann');
  const commit = ann.commit('Mine', { 'mine.txt': 'mine\n' });
  const isLoose = (oid) => ann.exists(`.git/objects/${oid.slice(0, 2)}/${oid.slice(2)}`);
  new ClaudeSession(ann, 'secret', { hooks: false }).turn('The word is quince');
  ann.run('import');
  const secret = ann.git('rev-parse', 'refs/backstory/sessions/claude-code/secret');
  recordMany(ann, 'a');
  expect(looseIn(ann)).toBeLessThan(210);
  expect([isLoose(commit), isLoose(secret)]).toEqual([true, false]);

  // What a gc has unpacked must be left to expire.
  ann.run('purge', 'secret', '--yes');
  ann.git('-c', 'gc.cruftPacks=false', 'gc', '-q');
  recordMany(ann, 'b');
  expect([packsOf(ann).length > 1, isLoose(secret)]).toEqual([true, true]);
  ann.git('gc', '-q', '--prune=now');
  expect(ann.everyObject()).not.toContain('quince');
  ann.expectSound();
});

test("the refs of sessions are packed, the user's are not, and a purge still takes one out", (context) => {
  const ann = teamWith('a new git', context).member('ann');
  ann.git('tag', 'v1');
  importMany(ann, 0, 60);
  const packed = () => ann.read('.git/packed-refs');
  expect(packed()).not.toContain('backstory');
  const before = ann.refs('refs/backstory/sessions');

  ann.run('sync');
  expect(packed().match(/\/sessions\//g)).toHaveLength(120);
  expect(packed()).not.toMatch(/refs\/(heads|tags)/);
  expect(ann.exists(`.git/${Object.keys(before)[0]}`)).toBe(false);
  expect(ann.refs('refs/backstory/sessions')).toEqual(before);
  expect(idsIn(onRelease(ann, context))).toHaveLength(60);

  ann.run('purge', nameAt(7), '--yes');
  expect(packed()).not.toContain(nameAt(7));
  expect(idsIn(ann)).toHaveLength(59);
  ann.expectSound();
});
