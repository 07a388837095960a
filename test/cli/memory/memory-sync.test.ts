import { expect, test } from 'vitest';
import { hooksOf, learn } from '../../support/memory.js';
import { imported, reachableText, Team } from '../../support/team.js';

const MEMORY = 'refs/backstory/meta/memory';
const syncAll = (...clones) => [...clones, ...clones].forEach((clone) => clone.run('sync'));
const textsIn = (repo) =>
  repo
    .json('learn', 'list')
    .map(({ text }) => text)
    .sort();

test('concurrent edits converge, and the text that lost stays in the history', () => {
  const team = new Team();
  const [ann, bob] = [team.member('ann'), team.member('bob')];
  const id = learn(ann, 'First words');
  syncAll(ann, bob);
  ann.run('learn', 'edit', id, "Ann's words", '--tags', 'a');
  bob.run('learn', 'edit', id, "Bob's words", '--severity', 'high');
  syncAll(ann, bob);

  expect(ann.json('learn', 'list')).toEqual(bob.json('learn', 'list'));
  expect(ann.json('learn', 'show', id)).toMatchObject({ tags: ['a'], severity: 'high' });
  const trees = [ann, bob, team.remote].map((repo) => repo.git('rev-parse', `${MEMORY}^{tree}`));
  expect(new Set(trees).size).toBe(1);
  expect(bob.run('learn', 'history', id)).toMatch(
    /Ann's words.*Bob's words|Bob's words.*Ann's words/s,
  );
});

test('a sweep reaches everyone, yields to an edit that it had not seen, and can be undone anywhere', () => {
  const team = new Team();
  const [ann, bob] = [team.member('ann'), team.member('bob')];
  const [over, renewed] = ['Over', 'Renewed'].map((text) =>
    learn(ann, text, '--expires=2020-01-01'),
  );
  syncAll(ann, bob);
  bob.run('learn', 'edit', renewed, '--expires=none');
  ann.run('sweep');
  syncAll(ann, bob);
  expect([textsIn(ann), textsIn(bob)]).toEqual([['Renewed'], ['Renewed']]);

  const newcomer = team.member('cy');
  newcomer.run('sync');
  newcomer.run('learn', 'restore', over);
  syncAll(newcomer, ann);
  expect(textsIn(ann)).toEqual(['Over', 'Renewed']);
});

test('what was changed and swept between two syncs can be restored by a teammate, as it last was', () => {
  const team = new Team();
  const [ann, bob] = [team.member('ann'), team.member('bob')];
  const edited = learn(ann, 'First words');
  ann.run('sync');
  ann.run('learn', 'edit', edited, 'Last words', '--expires=2020-01-01');
  const brief = learn(ann, 'Never sent', '--expires=2020-01-01');
  ann.run('sweep');
  team.wipe();
  syncAll(ann, bob);
  for (const id of [edited, brief]) bob.run('learn', 'restore', id);
  expect(textsIn(bob)).toEqual(['Last words', 'Never sent']);
});

test('with memory.trust: mine, only what this user wrote or accepted is recalled', () => {
  const team = new Team();
  const [ann, bob] = [team.member('ann'), team.member('bob')];
  const id = learn(ann, 'Zebras need stripes', '--deny-command', 'paint');
  syncAll(ann, bob);
  const isRecalled = () => bob.json('recall', 'zebra').items.length > 0;
  expect(isRecalled()).toBe(true);
  bob.git('config', 'backstory.memory.trust', 'mine');
  expect(isRecalled()).toBe(false);
  expect(hooksOf(bob).mayRun('paint')).toEqual({});
  bob.run('learn', 'accept', id);
  expect(isRecalled()).toBe(true);

  syncAll(bob, ann);
  ann.run('learn', 'edit', id, 'Zebras need spots');
  syncAll(ann, bob);
  expect(isRecalled()).toBe(false);
});

test("another remote's memory is recalled only once trusted, and is never passed on", () => {
  const team = new Team();
  const [ann, bob] = [team.member('ann'), team.reader('bob')];
  const other = team.world.bare('other.git');
  learn(bob, 'Zebras need stripes');
  bob.run('share', other.path, '--yes');
  bob.run('sync');

  ann.git('remote', 'add', 'other', other.path);
  ann.run('sync', 'other');
  expect(ann.json('recall', 'zebra').items).toEqual([]);
  ann.run('sync', 'other', '--trust');
  ann.run('learn', 'edit', ann.json('recall', 'zebra').items[0].id, '--tags', 'animals');
  ann.run('sync');
  expect(team.remote.everyObject()).not.toMatch(/Zebras|animals/);
});

test('a learning that cites a private session stays here', () => {
  const team = new Team();
  const ann = team.member('ann');
  imported(ann, 'hush-hush');
  ann.run('private', 'hush-hush');
  const id = learn(ann.withEnv({ CLAUDE_CODE_SESSION_ID: 'hush-hush' }), 'The merger is in May');
  ann.run('learn', 'accept', id);
  learn(ann, 'Common knowledge');
  ann.run('sync');
  expect(team.remote.everyObject()).toContain('Common knowledge');
  expect(team.remote.everyObject()).not.toMatch(new RegExp(`hush-hush|merger|${id}`));
});

test.each(['by id', 'by its text'])(
  'a learning purged %s leaves every history, for good',
  (how) => {
    const team = new Team();
    const [ann, bob] = [team.member('ann'), team.member('bob')];
    const id = learn(ann, 'The door code is quince-4471');
    learn(ann, 'Kept');
    ann.run('learn', 'edit', id, 'Ask for the door code');
    syncAll(ann, bob);
    bob.run('learn', 'edit', id, '--tags', 'office');
    ann.run('purge', ...(how === 'by id' ? [id] : ['--matching', 'quince-4471']), '--yes');
    syncAll(bob, ann);

    for (const repo of [ann, bob, team.remote])
      expect(reachableText(repo)).not.toMatch(/quince|door/);
    expect([textsIn(ann), textsIn(bob)]).toEqual([['Kept'], ['Kept']]);
    expect(bob.exec('grep', ['-rl', 'door', '.git/backstory']).stdout).toBe('');
  },
);

test('purging a session names the learnings that were drawn from it', () => {
  const ann = new Team().member('ann');
  imported(ann, 's1');
  const id = learn(ann.withEnv({ CLAUDE_CODE_SESSION_ID: 's1' }), 'From that session');
  expect(ann.json('purge', 's1', '--yes').derived).toEqual([id]);
});

test('share says that the memory is published, and status counts it', () => {
  const ann = new Team().reader('ann');
  learn(ann, 'For the team');
  learn(ann, 'Over', '--expires=2020-01-01');
  learn(ann, 'For me', '--global');
  learn(ann.withEnv({ CLAUDECODE: '1' }), 'Perhaps');
  expect(ann.run('share', 'origin', '--yes')).toContain('learnings, drafts and work');
  expect(ann.json('status').learnings).toEqual({ project: 1, global: 1, drafts: 1 });
  expect(ann.run('status')).toMatch(/Drafts +1 waiting.*learn review/);
});
