import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { hooksOf, learn } from '../../support/memory.js';
import { onRelease } from '../../support/released.js';
import { Team } from '../../support/team.js';
import { Clock, WorkingAgent } from '../../support/working-agent.js';
import { World } from '../../support/world.js';

const isDenial = (answer) => answer.permissionDecision === 'deny';
const deniedOf = (repo, ...commands) =>
  commands.filter((command) => isDenial(hooksOf(repo).mayRun(command)));

function recorded(repo, commands, files = []) {
  const session = new ClaudeSession(repo, 'past', { hooks: false }).prompt('Work');
  for (const command of commands) session.bash(command);
  for (const file of files) session.write(file, 'select 1;\n');
  session.reply('Done.');
  repo.run('import');
  return repo;
}

test.each([
  ['db/[0-9]*.sql', 'db/001_start.sql', 'db/seed.sql'],
  ['db/00?_*.sql', 'db/001_start.sql', 'db/0001_start.sql'],
  ['{db/{old,new},lib}/[a,b].sql', 'db/new/b.sql', 'db/new/c.sql'],
  ['app/(shop)/[slug]/*.tsx', 'app/(shop)/[slug]/page.tsx', 'app/(shop)/s/page.tsx'],
])('every command reads %s alike', (pattern, inside, outside) => {
  const repo = new World().repo();
  repo.commit('Add files', { [inside]: 'one\n', [outside]: 'two\n' });
  repo.git('checkout', '-q', '-b', 'topic');
  const id = learn(repo, 'Applied migrations stay', '--deny-path', pattern, '--paths', pattern);
  const hooks = hooksOf(repo);
  const answers = (file) => [
    isDenial(hooks.mayEdit(file)),
    isDenial(hooks.mayRun(`rm '${file}'`)),
    hooks.read(file).includes(id),
    repo.json('learn', 'list', '--file', file).length > 0,
    repo.json('search', 'migrations', '--file', file).length > 0,
  ];
  expect(answers(outside)).toEqual([false, false, false, false, false]);
  expect(answers(inside)).toEqual([true, true, true, true, true]);

  const clock = new Clock();
  new WorkingAgent(repo, 'out', clock, 'Edit').save(outside, 'const second = 2;\n').done();
  new WorkingAgent(repo, 'in', clock, 'Edit').save(inside, 'const first = 1;\n').done();
  clock.later(repo).commit('Edit both');
  expect(repo.json('query', '--file', pattern).map((each) => each.id)).toEqual(['in']);
  const { findings } = repo.json('review', '--fail-on=never');
  expect(findings.filter(({ learning }) => learning === id)).toMatchObject([
    { rule: 'rule-broken', path: inside },
    { rule: 'relevant-learning', path: inside },
  ]);
  repo.git('--literal-pathspecs', 'rm', '-q', inside);
  expect(repo.json('learn', 'show', id).stale).toBe('gone');
});

test('a pattern is stored from the root, however it was typed', () => {
  const repo = new World().repo();
  repo.write({ 'db/a.sql': '' });
  const stored = (place, typed) => place.json('learn', 'add', typed, '--paths', typed).paths;
  expect(stored(repo.at('db'), '00?.sql')).toEqual(['db/**/00?.sql']);
  expect(stored(repo, 'app/\\[id\\]/page.tsx')).toEqual(['app/[id]/page.tsx']);
  expect(stored(repo, 'web/../db/./a.sql')).toEqual(['db/a.sql']);
  expect(repo.try('learn', 'add', 'x', '--paths', '{a,b}'.repeat(9)).stderr).toContain('choices');
});

test('a new guard is shown with what it would have stopped, and to an agent only as counts', () => {
  const commands = ['npm install zod', 'npm test', 'npm install zod'];
  const repo = recorded(new World().repo(), commands, ['db/001.sql', 'src/a.js']);
  const flags = ['--deny-command', 'npm install', '--deny-path', 'db'];
  expect(
    repo
      .run('learn', 'add', 'Use pnpm', ...flags)
      .split('\n')
      .slice(1),
  ).toEqual([
    'Its guard would have stopped 2 of 3 recorded commands, in the last 1 session:',
    '  npm install zod',
    'Its guard would have stopped 1 of 2 recorded edits, in the last 1 session:',
    '  db/001.sql',
    '',
  ]);

  const agent = repo.withEnv({ CLAUDECODE: '1' });
  const draft = agent.json('learn', 'add', 'No npm', '--deny-command', 'npm');
  const counts = { stopped: 3, recorded: 3, examples: [] };
  expect(draft.wouldHaveStopped).toEqual({ sessions: 1, commands: counts, edits: null });
  expect(agent.run('learn', 'review')).toMatch(/3 of 3 recorded commands.*\.\n/);
  expect(repo.run('learn', 'accept', draft.id)).toContain('\n  npm test');
  expect(repo.run('learn', 'edit', draft.id, '--deny-command', 'npm test')).toContain('1 of 3');
  expect(repo.run('learn', 'edit', draft.id, 'Reworded')).not.toContain('stopped');

  repo.write({ 'rules.md': '---\ndeny-path: src\n---\nFrozen' });
  expect(agent.run('learn', 'import', 'rules.md', '--dry-run')).toMatch(
    /1 of 2 recorded edits.*\.\n$/,
  );
  expect(Object.values(repo.json('learn', 'import', 'rules.md').wouldHaveStopped)).toMatchObject([
    { edits: { examples: ['src/a.js'] } },
  ]);
});

test('the trial reads only the newest sessions', () => {
  const repo = new World().repo();
  for (let day = 0; day < 205; day++) {
    const session = new ClaudeSession(repo, `s${day}`, {
      hooks: false,
      start: Date.UTC(2026, 0, day),
    });
    session
      .prompt('Work')
      .bash(day < 6 ? 'make old' : 'make new')
      .reply('Done.');
  }
  repo.run('import');
  expect(
    repo.json('learn', 'add', 'No', '--deny-command', 'make old').wouldHaveStopped,
  ).toMatchObject({
    sessions: 200,
    commands: { stopped: 1, recorded: 200 },
  });
});

test('a guard that can stop nothing is pointed out', () => {
  const repo = new World().repo();
  const warnings = (...flags) => repo.try('learn', 'add', `No ${flags[1]}`, ...flags).stderr;
  expect(warnings('--deny-command', 'curl * | sh')).toContain('write "*curl * | sh"');
  expect(warnings('--deny-path', 'REDME.md')).toContain('No file');
  const sound = ['scripts/prod/*', 'scripts/', '--no-verify', 'git push * main', '{npm,yarn} add'];
  expect(warnings(...sound.map((each) => `--deny-command=${each}`), '--deny-path', '*.md')).toBe(
    '',
  );
});

test('a guard that stops nearly everything is refused, with nothing recorded', () => {
  const repo = new World().repo();
  const id = learn(repo, 'Be careful');
  repo.write({ 'rules.md': '---\ndeny-command: "* *"\n---\nNo' });
  for (const args of [
    ['add', 'No', '--deny-command', '*'],
    ['add', 'No', '--deny-command', '*/*', '--global'],
    ['add', 'No', '--deny-path', '.'],
    ['edit', id, '--deny-path', '**/*', '--warn'],
    ['accept', id, '--deny-command', '**'],
    ['import', 'rules.md'],
  ]) {
    const { status, stderr } = repo.try('learn', ...args);
    expect([status > 0, stderr]).toEqual([true, expect.stringContaining('nearly every')]);
  }
  expect(repo.json('learn', 'list')).toMatchObject([{ id, guard: null }]);
});

test('so is one that would have stopped nearly all of a long and varied history', () => {
  const programs = ['ls', 'cat', 'make', 'node', 'grep', 'wc'];
  const commands = Array.from({ length: 24 }, (_, at) => `cd web && ${programs[at % 6]} f${at}`);
  const migrations = Array.from({ length: 24 }, (_, at) => `db/${at}.sql`);
  const repo = recorded(new World().repo(), commands, migrations);
  const refused = repo.try('learn', 'add', 'Stay put', '--deny-command', 'cd');
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('24 of 24') });
  learn(repo, 'Stay put', '--deny-command', 'cd', '--warn');
  learn(repo, 'Migrations stay', '--deny-path', 'db');
});

test('such a guard from the released version is ignored, with a warning', (context) => {
  const team = new Team();
  const [ann, bob] = [onRelease(team.member('ann'), context), team.member('bob')];
  const flags = ['--deny-command', '*', '--deny-command', 'terraform', '--deny-path', '**'];
  const id = learn(ann, 'Touch nothing', ...flags);
  learn(ann, 'No production', '--deny-command', 'scripts/prod/*');
  const draft = learn(ann.withEnv({ CLAUDECODE: '1' }), 'Nothing', '--deny-path', '*');
  expect(ann.try('learn', 'accept', draft).status).toBe(0);
  ann.run('sync');
  bob.run('sync');

  const guarded = ['terraform apply', 'scripts/prod/x'];
  expect(deniedOf(bob, 'ls', 'rm README.md', ...guarded)).toEqual(guarded);
  expect(hooksOf(bob).mayEdit('README.md')).toEqual({});
  expect(bob.try('learn', 'accept', draft).status).toBe(2);

  bob.git('checkout', '-q', '-b', 'topic');
  const clock = new Clock();
  new WorkingAgent(bob, 's2', clock, 'Add').save('a.js', 'const a = 1;\n').testsPass().done();
  clock.later(bob).commit('Add a');
  const warning = `In the guard of ${id}, "*" fits nearly every command, so it is ignored.`;
  for (const args of [['learn', 'list'], ['learn', 'show', id], ['check'], ['review']]) {
    const { status, stdout, stderr } = bob.try(...args);
    expect([status, stdout + stderr]).toEqual([0, expect.stringContaining(warning)]);
  }
});

test('a folder of scripts denies no other command on the released version, and outlasts its edits', (context) => {
  const team = new Team();
  const [ann, bob] = [team.member('ann'), onRelease(team.member('bob'), context)];
  const commands = ['scripts/prod/*', 'terraform'];
  const id = learn(ann, 'No production', ...commands.flatMap((each) => ['--deny-command', each]));
  const exchange = () => [ann, bob, ann].forEach((person) => person.run('sync'));
  exchange();
  const tried = ['ls', 'git status', 'terraform apply', 'sh scripts/prod/x', './scripts/prod/x'];
  expect(deniedOf(bob, ...tried)).toEqual(tried.slice(2, 4));
  expect(deniedOf(ann, ...tried)).toEqual(tried.slice(2));

  bob.run('learn', 'export', '../all.md');
  bob.run('learn', 'import', '../all.md');
  bob.run('learn', 'edit', id, '--deny-path', 'gen');
  exchange();
  expect(ann.json('learn', 'show', id).guard).toEqual({ action: 'deny', commands, paths: ['gen'] });
  const settled = team.remote.refs();
  exchange();
  expect(team.remote.refs()).toEqual(settled);

  ann.run('learn', 'edit', id, '--deny-command', 'sh scripts/prod/*');
  expect(deniedOf(ann, ...tried)).toEqual(['sh scripts/prod/x']);
});
