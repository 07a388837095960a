import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { World } from '../../support/world.js';

test.each([
  ['imported', false],
  ['recorded turn by turn', true],
])('rewound turns count only in cost, when %s', async (_, hooks) => {
  const repo = new World().repo();
  const session = new ClaudeSession(repo, 's1', { hooks });
  session
    .prompt('Add the tax')
    .edit('src/tax.js', 'a', 'b')
    .bash('npm test', '# pass 3\n# fail 0')
    .reply('Done.');
  const kept = session.last;
  for (const prompt of ['Move it to Redis', 'Try Redis again', 'Once more']) {
    await repo.world.settle();
    session
      .prompt(prompt)
      .edit('src/redis.js', 'a', prompt)
      .bash('npm test', '# fail 1', 1)
      .reply('Broken.');
  }
  await repo.world.settle();
  session.last = kept;
  session.prompt('Describe it').reply('It adds a fifth.');
  await repo.world.settle();
  if (!hooks) repo.run('import');

  const expectRewound = () =>
    expect(repo.json('view', 's1')).toMatchObject({
      changes: { files: [{ path: 'src/tax.js' }] },
      review_hints: { tests_passed: true, tests_after_last_edit: true },
      prompts: ['Add the tax', 'Describe it'],
      activity: { rewinds: 1 },
    });
  expectRewound();
  const events = repo.events('s1');
  expect(events.filter(({ kind, rewound }) => kind === 'edit' && rewound)).toHaveLength(3);
  const replies = events.filter(({ kind }) => kind === 'usage').length;
  expect(repo.json('cost').models['claude-sonnet-4-5'].main.output).toBe(10 * replies);
  expect(repo.json('resume', 's1', '--no-fetch').brief).not.toContain('Redis');
  expect(repo.json('query', '--file', 'src/redis.js')).toEqual([]);

  // Counted afresh from the refs.
  repo.exec('rm', ['-rf', '.git/backstory/cache']);
  session.line('assistant', { message: { content: 'Anything else?' } });
  repo.run('import');
  expectRewound();
});

test('records that name no parent rewind nothing', () => {
  const repo = new World().repo();
  const session = new ClaudeSession(repo, 's1', { hooks: false });
  for (const content of ['Add the tax', 'Add a coupon']) {
    session.line('user', { parentUuid: null, message: { content } });
  }
  repo.run('import');
  expect(repo.json('view', 's1').prompts).toHaveLength(2);
});
