import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { onRelease } from '../../support/released.js';
import { Team } from '../../support/team.js';
import { World } from '../../support/world.js';

const past = (repo, id) => new ClaudeSession(repo, id, { hooks: false });
const intents = (repo) =>
  Object.fromEntries(repo.json('list').map(({ id, intent }) => [id, intent]));
const named = (session, customTitle) =>
  appendFileSync(session.path, `${JSON.stringify({ type: 'custom-title', customTitle })}\n`);

test('text that three sessions begin with is no intent, also when they come one by one', async () => {
  const repo = new World().repo();
  const tasks = {
    a: 'Round the total',
    b: 'Add a coupon field',
    c: 'Cache the rates',
    d: 'Drop the old page',
  };
  const preamble = 'Acme Fleet has started this worker.\nReport progress in STATUS.md every hour.';
  for (const [id, task] of Object.entries(tasks)) {
    new ClaudeSession(repo, id).turn(`${preamble}\n\n${task}\n\nEnd with a short summary.`);
    await repo.world.settle();
  }
  expect(intents(repo)).toEqual(tasks);
  expect(repo.json('view', 'a').prompts[0]).toContain(preamble);
  const refs = repo.refs('refs/backstory/sessions');
  repo.run('import');
  expect(repo.refs('refs/backstory/sessions')).toEqual(refs);
});

test('a sentence that a person repeats stays their intent', () => {
  const repo = new World().repo();
  for (const id of ['a', 'b', 'c']) past(repo, id).turn('Update the changelog');
  repo.run('import');
  expect(new Set(Object.values(intents(repo)))).toEqual(new Set(['Update the changelog']));
});

test("a task's notice is no prompt, an image is one, and a team member's task is its intent", () => {
  const repo = new World().repo();
  const image = { type: 'image', source: { type: 'base64', data: 'iVBORw0KGgo=' } };
  past(repo, 'lead')
    .prompt('Build the cart')
    .line('queue-operation', {
      operation: 'enqueue',
      content: '{"task_id":"b1","task_type":"bash"}',
    })
    .line('queue-operation', { operation: 'remove' })
    .reply('Done.')
    .turn([image]);
  const message = (summary) =>
    `<teammate-message teammate_id="lead" summary="${summary}">See src/tax.js</teammate-message>`;
  past(repo, 'member').turn(message('Review the tax rules')).turn(message('Shut down'));
  repo.run('import');

  expect(repo.json('view', 'lead')).toMatchObject({
    session: { turns: 2, intent: 'Build the cart' },
    prompts: ['Build the cart', '[Image]'],
  });
  expect(repo.everyObject()).not.toContain('iVBOR');
  expect(repo.json('view', 'member')).toMatchObject({
    session: { intent: 'Review the tax rules' },
    prompts: [],
  });
});

test('the last name that a session was given is shown and searched, and redacted', () => {
  const repo = new World().repo();
  repo.git('config', 'backstory.redactTerm', 'Bluebird');
  const session = past(repo, 's1').turn('Have a look');
  named(session, 'first-try');
  repo.run('import');
  named(session.turn('Go on'), 'ledger-audit for Bluebird');
  repo.run('import');
  for (const command of [['list'], ['view', 's1']])
    expect(repo.run(...command)).toContain('ledger-audit');
  expect(repo.json('search', 'ledger-audit')).toMatchObject([{ id: 's1' }]);
  expect(repo.everyObject()).not.toContain('Bluebird');
});

test('a teammate on the first release reads and syncs a named and rewound session', (context) => {
  const team = new Team();
  const [ann, old] = [team.member('ann'), onRelease(team.reader('old'), context)];
  const session = past(ann, 's1').turn('Add the tax');
  const kept = session.last;
  session.turn('Use Redis', 'src/redis.js').last = kept;
  named(session.turn('Use memory'), 'taxes');
  ann.run('import');
  ann.run('sync');
  expect(old.try('sync')).toMatchObject({ status: 0, stderr: '' });
  expect(old.events('s1')).toHaveLength(ann.events('s1').length);
  expect(old.json('list')).toMatchObject([{ intent: 'Add the tax' }]);
});
