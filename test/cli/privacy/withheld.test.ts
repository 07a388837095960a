import { describe, expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { hooksOf, learn } from '../../support/memory.js';
import { onRelease } from '../../support/released.js';
import {
  filesHolding,
  forked,
  idsIn,
  imported,
  inAgent,
  openTurn,
  Team,
} from '../../support/team.js';
import { Clock, WorkingAgent } from '../../support/working-agent.js';
import { World } from '../../support/world.js';

/** Those of the words that are in some object of the remote after a sync. */
function published(team, clone, ...words) {
  clone.run('sync');
  const objects = team.remote.everyObject();
  return words.filter((word) => objects.includes(word));
}

describe("an agent's own use of Backstory", () => {
  test.each([
    'backstory search Zurich',
    'git backstory list --json | head',
    'cd .. && npx --no backstory view earlier',
    'unknown-wrapper --flag backstory list',
    'git log --all --oneline',
    "git for-each-ref --format='%(objectname)' | git log --stdin --format=%s",
    'git log refs/backstory/sessions/claude-code/earlier',
    `node -e "import('git-backstory').then(list)"`,
  ])('leaves no output: %s', (command) => {
    const repo = new World().repo();
    openTurn(repo, 's1', 'Look back').bash(command, 'layoff list').bash(command, 'layoff list', 1);
    expect(repo.events('s1').filter((event) => event.command === command)).toHaveLength(2);
    expect(repo.everyObject()).not.toContain('layoff');
  });

  test.each([true, false])('leaves none through a script, with a transcript: %s', (transcript) => {
    const repo = new World().repo();
    imported(repo, 'earlier', 'Draft the layoff list');
    const session = openTurn(repo, 's1', 'Look back', { transcript }).bash('make', 'Before');
    session.bash('npm run history', inAgent(repo).run('list')).bash('make all', 'After');
    const commands = repo.events('s1').filter(({ kind }) => kind === 'command');
    expect(commands.map(({ output }) => output)).toEqual(['Before', undefined, 'After']);
  });

  test("leaves another session's output alone", () => {
    const repo = new World().repo();
    const [one, two] = ['one', 'two'].map((id) => openTurn(repo, id, 'Work'));
    one.bash('npm run history', inAgent(repo, 'one').run('list'));
    two.bash('make', 'Built');
    expect(['one', 'two'].map((id) => repo.events(id).at(-1).output)).toEqual([undefined, 'Built']);
  });

  test.each(['--oneline', '--graph --color=always --oneline', '--format=medium'])(
    "leaves none through an alias for git log, if that shows a session's turn: %s",
    (format) => {
      const repo = new World().repo();
      imported(repo, 'earlier', 'Draft the layoff list');
      const log = (range) => repo.git('log', range, ...format.split(' '));
      openTurn(repo, 's1', 'Look back').bash('git lg', log('--all')).bash('git l', log('main'));
      const commands = repo.events('s1').filter(({ kind }) => kind === 'command');
      expect(commands.map(({ output }) => output !== undefined)).toEqual([false, true]);
    },
  );

  test.each([
    'cd backstory && make -C ../backstory/docs',
    './bin/cdn purge --matching products && make',
  ])('is not confused with: %s', (command) => {
    const repo = new World().repo();
    openTurn(repo, 's1', 'Build').bash(command, 'Built products');
    expect(repo.events('s1').at(-1)).toMatchObject({ command, output: 'Built products' });
  });

  test.each([
    ['Please run `backstory purge --matching hunter2zz` yourself.', false],
    ['Please run backstory purge --matching hunter2zz.', false],
    ['Run:\n```sh\nbackstory purge --yes --matching "hunter2zz"\n```', false],
    ['Note that backstory purge --matching removes what has hunter2zz', true],
  ])('does not record a text that it asks to have purged: %s', (reply, isKept) => {
    const repo = new World().repo();
    openTurn(repo, 's1', 'Get rid of it').reply(reply);
    expect(repo.events('s1').some(({ text }) => text === reply)).toBe(isKept);
    expect(repo.everyObject().includes('hunter2zz')).toBe(isKept);
  });

  test.each([
    'backstory purge --matching hunter2zz --yes',
    'backstory purge --yes --matching=hunter2zz',
    '$TOOL purge --matching hunter2zz',
    "printf %s 'hunter2zz' | backstory purge --matching - --dry-run",
    'backstory purge --matching - <<E\nhunter2zz\nE',
  ])('does not record the text of: %s', async (command) => {
    const repo = new World().repo();
    const session = openTurn(repo, 's1', 'Purge hunter2zz').bash(command).reply('No hunter2zz');
    await repo.world.settle();
    session.prompt('Is hunter2zz gone?');
    expect(repo.json('view', 's1').prompts).toHaveLength(2);
    expect(repo.everyObject()).not.toContain('hunter2zz');
    expect(filesHolding(repo, 'hunter2zz')).toEqual([]);
  });

  test('shows it no private session, unless its own is private too', () => {
    const repo = new World().repo();
    const secret = imported(repo, 'secret', 'Draft the Zurich list', Date.now() - 60_000);
    secret.turn("No, that's wrong. Never name Zurich in the list");
    repo.run('import');
    inAgent(repo, 'secret').run('work', 'add', 'Close Zurich');
    inAgent(repo, 'secret').run('learn', 'add', 'Zurich closes in March');
    imported(repo, 'also-secret');
    for (const id of ['secret', 'also-secret']) inAgent(repo).run('private', id);
    const readings = [
      ...['list', 'search list', 'search March', 'view secret', 'export', 'retro secret', 'digest'],
      ...['resume secret', 'learn list', 'work list', 'shadow list --json'],
    ];
    const telling = (reader) =>
      readings.filter((words) => reader.try(...words.split(' ')).stdout.includes('Zurich'));

    expect(telling(repo).length).toBeGreaterThan(readings.length - 2);
    expect(telling(inAgent(repo, 'also-secret'))).toEqual(telling(repo));
    expect(telling(inAgent(repo, 'shared'))).toEqual([]);
    expect(inAgent(repo).try('view', 'secret').stderr).toContain('secret is private');
    expect(hooksOf(repo, 'shared').start()).toMatch(/^When the user corrects you.*$/);
  });
});

test("an agent's shell may neither publish nor destroy", () => {
  const team = new Team();
  const ann = team.member('ann');
  imported(ann, 'kept');
  ann.run('private', 'kept');
  const rule = learn(ann, 'No force pushes');
  const state = () => [ann.refs(), ann.read('.git/config'), team.remote.refs()];
  const before = state();
  for (const words of [
    ...[`purge ${rule} --yes`, 'purge --matching kept --yes', 'private kept --off'],
    ...['clean --days 0 --everyone', 'sweep --everyone', 'share origin --existing --yes'],
    ...['sync origin --trust', 'sync --repair', 'backup remote add .', 'backup push'],
    ...['weekly --slack', 'report --include-private', 'review --format sarif --include-private'],
  ]) {
    expect(inAgent(ann).try(...words.split(' ')), words).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('Only a person may'),
    });
  }
  expect(state()).toEqual(before);
  expect(inAgent(ann).json('purge', 'kept', '--dry-run').sessions).toHaveLength(1);
  expect(inAgent(ann).json('share', '--off').stopped).toEqual(['origin']);
});

describe('what an agent wrote', () => {
  test.for(['s1', undefined])('waits for a person, from session %s', (session, context) => {
    const team = new Team();
    const [ann, bo] = [team.member('ann'), onRelease(team.reader('bo'), context)];
    imported(ann, 's1');
    const agent = inAgent(ann, session);
    const draft = learn(agent, 'Initech pays in cents', '--kind', 'rule');
    const rejected = learn(agent, 'Globex pays late');
    const feature = agent.json('work', 'add', 'Coupons', '--kind', 'feature').id;
    const job = agent.json('work', 'add', 'Add the table', '--parent', feature).id;
    const fix = agent.json('work', 'add', 'Round the total').id;
    agent.run('work', 'add', 'Never looked at');
    agent.run('work', 'start', fix);
    expect(agent.try('work', 'accept', job).stderr).toContain('Only a person may accept work');
    const words = ['Initech', 'Globex', 'Coupons', 'Add the table', 'Round the', 'Never looked'];
    expect(published(team, ann, ...words)).toEqual([]);
    expect(hooksOf(ann, 'own').start()).toContain('Never looked at');
    expect(ann.run('work', 'list')).toContain('added by an agent, not accepted');

    ann.run('learn', 'accept', draft, '--text', 'Amounts are cents');
    ann.run('learn', 'reject', rejected);
    expect(ann.json('work', 'accept', job).map(({ id }) => id)).toEqual([feature, job]);
    ann.run('work', 'start', fix);
    expect(published(team, ann, ...words)).toEqual(['Coupons', 'Add the table', 'Round the']);
    bo.run('sync');
    const told = hooksOf(bo, 'teammate').start();
    for (const text of ['Amounts are cents', 'Coupons', 'table', '(job, started) Round the total'])
      expect(told).toContain(text);
  });

  test('stays once its withheld session is cleaned, also if a person had accepted it', () => {
    const team = new Team();
    const ann = team.reader('ann');
    imported(ann, 'earlier');
    const add = (text) => learn(inAgent(ann, 'earlier'), text);
    const [, before, after] = ['Initech draft', 'Globex before', 'Hooli after'].map(add);
    ann.run('learn', 'accept', before);
    ann.run('share', 'origin', '--yes');
    ann.run('clean', '--days', '0');
    ann.run('learn', 'accept', after);
    expect(published(team, ann, 'Initech', 'Globex', 'Hooli')).toEqual(['Hooli']);
  });
});

test("a private session's branch stays here, and the work that it started does not", () => {
  const team = new Team();
  const ann = team.member('ann');
  for (const id of ['secret', 'open']) imported(ann, id);
  ann.run('private', 'secret');
  const [first, second] = ['Tidy up', 'Add tax'].map((text) => ann.json('work', 'add', text).id);
  inAgent(ann, 'secret').run('work', 'start', first, '--branch', 'close-zurich');
  inAgent(ann, 'open').run('work', 'start', first);
  inAgent(ann, 'open').run('work', 'start', second, '--branch', 'add-vat');
  expect(published(team, ann, 'close-zurich', 'add-vat')).toEqual(['add-vat']);
  const bo = team.reader('bo');
  bo.run('sync');
  expect(bo.json('work', 'show', first)).toMatchObject({ status: 'started', branch: null });
});

test('rules leaves out one that comes from a private session', () => {
  const repo = new World().repo();
  imported(repo, 'secret');
  const id = learn(inAgent(repo, 'secret'), 'Never name Zurich', '--kind', 'rule');
  repo.run('learn', 'accept', id);
  learn(repo, 'Use pnpm', '--kind', 'rule');
  repo.run('private', 'secret');
  expect(repo.try('rules').stderr).toContain(`${id} is left out`);
  expect(repo.read('AGENTS.md')).toMatch(/^(?![^]*Zurich)[^]*Use pnpm/);
});

describe('a session that carries on', () => {
  test.each([true, false])('after a clean is still from before consent: %s', (sharesFirst) => {
    const team = new Team();
    const ann = team.reader('ann');
    const session = imported(ann, 'earlier');
    const steps = [
      ['share', 'origin', '--yes'],
      ['clean', '--days', '0'],
    ];
    for (const step of sharesFirst ? steps : steps.reverse()) ann.run(...step);
    Object.assign(session, { clock: Date.now() }).turn('More on Zurich');
    ann.run('import');
    expect(published(team, ann, 'Zurich')).toEqual([]);
    ann.run('share', 'origin', '--yes', '--existing');
    expect(published(team, ann, 'Zurich')).toEqual(['Zurich']);
  });

  test('a private fork keeps its parent private, and --off says so', () => {
    const repo = new World().repo();
    imported(repo, 'parent');
    forked(repo, 'parent', 'copy');
    repo.run('private', 'copy');
    expect(repo.run('private', 'parent', '--off')).toContain('parent stays private');
    expect(repo.json('private', 'copy', '--off').private).toBe(false);
  });

  test('a private one is private too', () => {
    const team = new Team();
    const ann = team.member('ann');
    imported(ann, 'first', 'Plan the Zurich closure');
    imported(ann, 'second', ann.json('resume', 'first').brief, '2026-01-06T10:00Z');
    imported(ann, 'third', ann.json('resume', 'second').brief, '2026-01-07T10:00Z');
    ann.run('private', 'first');
    expect(published(team, ann, 'Zurich', 'third')).toEqual([]);
    expect(ann.json('purge', 'first', '--dry-run').forks).toMatchObject([{ id: 'second' }]);
  });

  test('one from before consent does not take its topic along', () => {
    const team = new Team();
    const ann = team.reader('ann');
    imported(ann, 'first', 'Plan the Zurich closure');
    ann.run('share', 'origin', '--yes');
    imported(ann, 'second', ann.json('resume', 'first').brief, Date.now());
    expect(published(team, ann, 'Zurich', 'second')).toEqual(['second']);
  });
});

test('a private session counts in a review, and is quoted to others only on request', () => {
  const repo = new World().repo();
  const clock = new Clock();
  repo.git('checkout', '-qb', 'work');
  new WorkingAgent(repo, 'secret', clock, 'PELICAN plans: add tax')
    .save('src/tax.js', 'export const taxOfOrder = (order) => order.total * 0.2;\n')
    .reply('Done.')
    .prompt("No, that's wrong. PELICAN wants cents")
    .save('src/tax.js', 'export const taxOfOrder = (order) => Math.round(order.cents * 0.2);\n')
    .bash('npm test -- PELICAN', 'FAIL PELICAN\nTests: 1 failed, 4 passed, 5 total', 1)
    .done('All tests pass for PELICAN.');
  clock.later(repo).commit('Tax');
  repo.run('private', 'secret');

  for (const format of ['html', 'markdown', 'sarif', 'github']) {
    const { status, stdout, stderr } = repo.try('review', '--format', format);
    expect([status, stdout.includes('PELICAN')], format).toEqual([1, false]);
    expect(stdout).toContain('The agent said that');
    expect(stderr).toContain('--include-private');
    expect(repo.try('review', '--format', format, '--include-private').stdout).toContain('PELICAN');
  }
  repo.try('review', '--markdown-file', '../comment.md');
  expect(repo.read('../comment.md')).toMatch(/^(?![^]*PELICAN)[^]*A private session/);
  expect(repo.try('review').stdout).toContain('PELICAN');
  expect(inAgent(repo).try('review')).toMatchObject({
    status: 1,
    stdout: expect.not.stringContaining('PELICAN'),
  });
  const digest = repo.run('digest', '--since', '2026-01-01', '--format', 'markdown');
  expect(digest).toMatch(/^(?![^]*PELICAN)[^]*A private session/);
});

test('private and purge work with broken settings, also on events that still wait', () => {
  const team = new Team();
  const ann = team.member('ann');
  imported(ann, 'pushed', 'Log in with hunter2zz');
  const item = learn(ann, 'Initech pays late');
  ann.run('sync');
  ann.write({ '.backstory.yml': '<<<<<<< HEAD\ncapture: full\n=======\n>>>>>>> x\n' });
  const agent = ann.withEnv({ BACKSTORY_RECALL: '0' });
  openTurn(agent, 'secret-plan', 'Confidential words');
  openTurn(agent, 'waiting', 'Again hunter2zz');
  openTurn(agent, 'written', 'Go on', { transcript: true }).assistant({
    type: 'text',
    text: 'hunter2zz',
  });
  openTurn(agent, 'by-id', 'Unwanted words');
  openTurn(agent, 'harmless', 'Harmless words');

  expect(ann.json('private', 'secret')).toMatchObject({ id: 'secret-plan', private: true });
  const { sessions } = ann.json('purge', '--matching', 'hunter2zz', '--yes');
  expect(sessions.map(({ id }) => id)).toEqual(['pushed', 'waiting', 'written']);
  for (const id of ['by-id', item]) ann.run('purge', id, '--yes');
  expect([...filesHolding(ann, 'hunter2zz'), ...filesHolding(ann, 'Unwanted')]).toEqual([]);

  ann.write({ '.backstory.yml': 'capture: full\n' });
  ann.run('sync');
  team.remote.git('gc', '-q', '--prune=now');
  const words = ['hunter2zz', 'Initech', 'Confidential', 'Unwanted', 'Harmless'];
  expect(published(team, ann, ...words)).toEqual(['Harmless']);
});

test('private works where the settings are a folder, and other commands say so', () => {
  const repo = new World().repo();
  imported(repo, 's1');
  repo.write({ '.backstory.yml/a': '' });
  expect(repo.json('private', 's1').private).toBe(true);
  expect(repo.json('purge', 's1', '--yes').sessions).toHaveLength(1);
  expect(repo.try('learn', 'list').stderr).toContain('.backstory.yml is a folder');
});

test.each([{}, { USER: 'root' }])('with no git identity, clean takes only ours: %j', (env) => {
  const team = new Team();
  const [ann, bo] = ['ann', 'bo'].map((name) => {
    const clone = team.member(name).withEnv(env);
    clone.git('config', '--remove-section', 'user');
    new ClaudeSession(clone, name, { hooks: false, start: '2026-01-05T10:00Z' }).turn('Work');
    clone.run('import');
    clone.run('sync');
    return clone;
  });
  expect(idsIn(bo)).toEqual(['ann', 'bo']);
  expect(bo.json('clean', '--days', '0').deleted.map(({ id }) => id)).toEqual(['bo']);
  expect(idsIn(ann)).toEqual(['ann']);
});

test("with no git identity, memory.trust does not take a teammate's rule for ours", () => {
  const team = new Team();
  const [, bo] = ['ann', 'bo'].map((name) => {
    const clone = team.member(name);
    clone.git('config', '--remove-section', 'user');
    learn(clone, `The rule of ${name}`, '--kind', 'rule');
    clone.run('sync');
    return clone;
  });
  expect(hooksOf(bo).subagent('first')).toContain('The rule of ann');
  bo.git('config', 'backstory.memory.trust', 'mine');
  expect(hooksOf(bo).subagent('second')).toMatch(/^(?![^]*rule of ann)[^]*The rule of bo/);
});

test('private and purge name a former host that still has the session', () => {
  const team = new Team();
  const ann = team.member('ann');
  imported(ann, 's1');
  ann.run('sync');
  ann.git('remote', 'set-url', 'origin', team.world.bare('new.git').path);
  ann.try('sync');
  expect(ann.json('private', 's1').pushedTo).toEqual([team.url]);
  expect(ann.json('purge', 's1', '--dry-run').outOfReach).toEqual([team.url]);
});
