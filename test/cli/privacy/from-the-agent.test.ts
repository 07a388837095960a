import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { inAgent, Team } from '../../support/team.js';

const typed = (session, prompt) =>
  JSON.parse(session.hook('UserPromptSubmit', { prompt }).lastHookOutput);

test('"backstory private", as a prompt or in the shell of the agent, withholds that session', async () => {
  const team = new Team();
  const ann = team.member('ann');
  const early = new ClaudeSession(ann, 'early');
  expect(typed(early, ' Backstory private ')).toMatchObject({
    decision: 'block',
    reason: expect.stringContaining('stays on this machine'),
  });
  early.turn('A word on salaries').end();
  // The push at that session's end would take the next one along, before it is marked.
  await team.world.settle();
  const shell = new ClaudeSession(ann, 'shell').turn('A word on layoffs');
  expect(inAgent(ann, 'shell').run('private')).toContain('shell is private, and stays');
  shell.end();
  const late = new ClaudeSession(ann, 'late').turn('Add tax');
  await team.world.settle();
  ann.run('sync');
  expect(team.remote.everyObject()).not.toMatch(/salaries|layoffs/);
  expect(typed(late, 'backstory private').reason).toMatch(
    /origin has its earlier turns.*purge late/,
  );
  expect(ann.try('private').status).toBe(2);
  expect(ann.try('view', 'early', '--format', 'markdown').stderr).toContain('--include-private');
});

test.each([
  ['hooks and a transcript', {}],
  ['hooks alone', { transcript: false }],
  ['an import', { hooks: false }],
])(
  'a prompt marked [private] and the words of its turn are never stored, with %s',
  async (_, options) => {
    const team = new Team();
    const ann = team.reader('ann');
    const record = () => ann.run(options.hooks === false ? 'import' : 'list');
    const session = new ClaudeSession(ann, 'one', options).prompt(
      '[Private] Quillfeather broke the cart again',
    );
    session.write('cart.js', 'export const cart = [];\n');
    // A reading command stores the turn's first half.
    record();
    session.reply('I fixed what Quillfeather broke.');
    session.prompt('Now sort the values[private]').reply('Sorted them.');
    session.prompt('and do not tell Quillfeather [private]').reply('Quillfeather hears nothing.');
    await team.world.settle();
    record();

    expect(ann.everyObject()).not.toContain('Quillfeather');
    expect(ann.everyObject()).toContain('Sorted them.');
    expect(ann.json('list')).toMatchObject([
      { intent: 'Now sort the values[private]', files: ['cart.js'] },
    ]);
  },
);
