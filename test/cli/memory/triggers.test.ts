import { expect, test } from 'vitest';
import { hooksOf, learn } from '../../support/memory.js';
import { World } from '../../support/world.js';

const told = (answer) => answer.additionalContext ?? '';

test('a lesson comes before the command that it names, once, and stops nothing', () => {
  const repo = new World().repo();
  const id = learn(repo, 'Ask the on-call first', '--on-command', 'make deploy');
  const hooks = hooksOf(repo);
  expect(hooks.mayRun('echo make deploy')).toEqual({});
  expect(hooks.mayRun('cd ops && make deploy')).toEqual({
    additionalContext: expect.stringContaining(id),
  });
  expect(hooks.mayRun('make deploy')).toEqual({});

  repo.run('learn', 'edit', id, '--on-command', 'none');
  expect(hooksOf(repo, 's2').mayRun('make deploy')).toEqual({});
});

test('a plain lesson comes for the commands, files and identifiers in its text', () => {
  const repo = new World().repo();
  const amend = learn(repo, "Don't amend commits");
  const config = learn(repo, 'The settings are in ruff.toml, and there is no setup.cfg');
  const logger = learn(repo, 'Use the logger, and no console.log');
  const hooks = hooksOf(repo);
  for (const command of ['git commit -m "Amend the terms"', 'git status', 'npm test']) {
    expect(hooks.mayRun(command), command).toEqual({});
  }
  expect(hooks.mayWrite('src/cart.js', 'return total;')).toEqual({});
  expect(told(hooks.mayRun('git commit --amend --no-edit'))).toContain(amend);
  expect(told(hooks.mayRead('setup.cfg'))).toContain(config);
  expect(told(hooks.mayWrite('src/cart.js', 'console.log(total);'))).toContain(logger);
});

test('--when says when a lesson applies, to the agent and to recall', () => {
  const repo = new World().repo();
  learn(repo, 'Take a snapshot first', '--when', 'upgrading Postgres');
  expect(hooksOf(repo).prompt('Move us to Postgres 17')).toContain(
    'Take a snapshot first (When: upgrading Postgres)',
  );
});

test('--hold stops the call once in each context, even if the lesson was told before', () => {
  const repo = new World().repo();
  repo.commit('Add the schema', { 'db/schema.sql': '' });
  learn(repo, 'Stripe webhooks must be paused', '--on-command', 'make deploy', '--hold');
  learn(repo, 'Write a migration', '--paths', 'db', '--hold');
  const hooks = hooksOf(repo);
  expect(hooks.prompt('Look at the Stripe webhooks')).toContain('must be paused');
  expect(hooks.mayRun('make deploy')).toMatchObject({
    permissionDecision: 'deny',
    permissionDecisionReason: expect.stringContaining('must be paused'),
  });
  expect(hooks.mayRun('make deploy')).toEqual({});
  expect(hooks.mayRead('db/schema.sql').permissionDecision).toBeUndefined();
  expect(hooks.mayEdit('db/schema.sql').permissionDecision).toBe('deny');
  expect(hooks.mayEdit('db/schema.sql')).toEqual({});
  expect(hooksOf(repo, 's2').mayRun('make deploy').permissionDecision).toBe('deny');

  const { status, stderr } = repo.try('learn', 'add', 'Be careful', '--hold');
  expect({ status, stderr }).toEqual({
    status: 2,
    stderr: expect.stringContaining('--on-command'),
  });
});

test('rules that do not fit a start are named to the agent, and check reports them', () => {
  const repo = new World().repo();
  const rules = Array.from(
    { length: 30 },
    (_, n) => `- Service ${n} is deployed by its own team, on weekdays only`,
  );
  repo.write({ 'RULES.md': `---\nkind: rule\n---\n${rules.join('\n')}\n` });
  repo.run('learn', 'import', '--split', 'RULES.md');
  const start = hooksOf(repo).start();
  expect(start.length).toBeLessThanOrEqual(2000);
  const ids = repo.json('learn', 'list').map(({ id }) => id);
  expect(ids).toHaveLength(30);
  expect(ids.filter((id) => !start.includes(id))).toEqual([]);
  const [, missing] = /(\d+) team rules did not fit/.exec(start);
  expect(start.match(/^- \[/gm)).toHaveLength(30 - missing);
  expect(repo.try('check').stdout).toContain(`${missing} rules will not fit`);
});

const INSTRUCTIONS = `# Shop

@AGENTS.md

## Testing

- Run \`make test\`, never bare pytest.
- Keep fixtures small,
  and in one folder.

To release:

1. Tag it
2. Push the tag

## Never do these

- Delete the lock file

## Money

- Run \`make test\`, never bare pytest.

Amounts are integer cents.

\`\`\`py
# not a heading
total = 1999
\`\`\`
`;

test.each([
  ['clean', INSTRUCTIONS],
  ['as Windows saves it', `\uFEFF${INSTRUCTIONS.replaceAll('\n', '\r\n')}`],
])('import --split makes one learning of each rule in a file that is %s', (_, content) => {
  const repo = new World().repo();
  repo.write({ 'CLAUDE.md': content });
  for (let times = 0; times < 2; times++) repo.run('learn', 'import', '--split', 'CLAUDE.md');
  const found = repo.json('learn', 'list').map(({ when, text }) => [when, text]);
  expect(found.sort()).toEqual([
    [null, 'Never do these: Delete the lock file'],
    ['Money', 'Amounts are integer cents.\n```py\n# not a heading\ntotal = 1999\n```'],
    ['Testing', 'Keep fixtures small,\nand in one folder.'],
    ['Testing', 'To release:\n1. Tag it\n2. Push the tag'],
    ['Testing; Money', 'Run `make test`, never bare pytest.'],
  ]);
});

test('without --split a long file is one learning, with a warning', () => {
  const repo = new World().repo();
  repo.write({ 'CLAUDE.md': INSTRUCTIONS.repeat(20) });
  expect(repo.try('learn', 'import', 'CLAUDE.md').stderr).toMatch(/no agent can be given.*--split/);
  expect(repo.json('learn', 'list')).toHaveLength(1);
});

test('triggers survive an export and an import', () => {
  const world = new World();
  const [first, second] = [world.repo('first'), world.repo('second')];
  learn(first, 'Migrate first', '--on-command', 'make deploy', '--when', 'releasing', '--hold');
  second.write({ 'all.md': first.run('learn', 'export') });
  second.run('learn', 'import', 'all.md');
  expect(second.json('learn', 'list')).toMatchObject([
    { onCommands: ['make deploy'], when: 'releasing', hold: true },
  ]);
});
