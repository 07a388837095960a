import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { Team } from '../../support/team.js';

const SESSIONS = 1120;
const HOUR = 60 * 60_000;

test('the older part of a long history goes straight into archives, where a teammate finds it', () => {
  const team = new Team();
  const ann = team.reader('ann');
  const ids = Array.from({ length: SESSIONS }, (_, number) => `s${number + 1000}`);
  for (const [number, id] of ids.entries()) {
    const start = Date.UTC(2025, 0, 29) + number * HOUR;
    new ClaudeSession(ann, id, { hooks: false, start }).turn(`Work on ${id}`);
  }
  ann.run('import');
  ann.run('private', ids[0]);
  team.remoteHook('pre-receive', 'cat >> received');
  ann.run('share', 'origin', '--existing', '--yes');
  expect(ann.json('sync').remotes[0].pushed.toSorted()).toEqual(ids.slice(1));

  const everPushed = team.remote.read('received').match(/(?<=\/sessions\/claude-code\/)s\d+/g);
  expect(everPushed.toSorted()).toEqual(ids.slice(-1000));
  expect(Object.keys(team.remote.refs('refs/backstory/archive'))).toEqual([
    'refs/backstory/archive/2025-01',
    'refs/backstory/archive/2025-02',
  ]);
  expect(team.remote.everyObject()).not.toContain(`Work on ${ids[0]}`);
  expect(ann.json('status').remotes[0]).toMatchObject({ shared: SESSIONS - 1, unshared: 0 });

  const settled = team.remote.refs();
  const bob = team.member('bob');
  bob.run('sync');
  expect(bob.json('query')).toHaveLength(SESSIONS - 1);
  for (const id of [ids[1], ids[119], ids.at(-1)]) {
    expect(bob.events(id)).toContainEqual(expect.objectContaining({ text: `Work on ${id}` }));
  }
  ann.run('sync');
  expect(team.remote.refs()).toEqual(settled);
  team.remote.expectSound();
});
