import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { npmShim, onWindows, startWindows } from '../../support/wine/windows.js';
import { World } from '../../support/world.js';

const ID = '11111111-2222-4333-8444-555555555555';
const TASK = 'Round the cart total to cents';
const SLOW_PUSH_MS = 14_000;
const ROUNDED = 'exports.total = (a, b) => Math.round((a + b) * 100) / 100;';

test('with Windows Node, a session is recorded, guarded, shared and reviewed', async (context) => {
  const world = new World();
  const { cmd, run, programs } = await startWindows(world, context);
  const remote = world.bare();
  const repo = world.repo('My Shop');
  repo.commit('Add the cart', { 'src/total.js': '', '.gitignore': 'local.json\ngit.exe\n' });
  repo.git('remote', 'add', 'origin', remote.path);
  // Windows would start this one for a bare `git`, and every command would fail.
  symlinkSync(process.env.BACKSTORY_TEST_WINDOWS_NODE, join(repo.path, 'git.exe'));
  const root = onWindows(repo.path);

  repo.write({ '.cursor/hooks.json': '{ "version": 1, "hooks": {} }\n' });
  const holder = onWindows(join(import.meta.dirname, '../../support/wine/hold-open.cjs'));
  run(repo, `node "${holder}" .cursor\\hooks.json backstory init --agent cursor`);
  expect(repo.read('.cursor/hooks.json')).toContain('backstory');
  run(repo, 'backstory learn add "Applied migrations stay" --deny-path db\\migrations');
  repo.commit('Record sessions');
  repo.git('push', '-q', 'origin', 'main');
  repo.git('checkout', '-q', '-b', 'rounding');

  // As Cursor spells it, with a drive letter in lower case.
  const common = { conversation_id: ID, workspace_roots: [`/z:${repo.path}`] };
  const hook = (event, payload) =>
    run(repo, `backstory log ${event} --agent cursor`, JSON.stringify({ ...common, ...payload }));
  const shell = (command) => ({
    tool_name: 'Shell',
    tool_input: { command },
    tool_use_id: command,
  });
  const ran = (command, output) =>
    hook('postToolUse', {
      ...shell(command),
      tool_output: JSON.stringify({ exitCode: 0, output }),
    });

  hook('sessionStart', {});
  hook('beforeSubmitPrompt', { prompt: TASK, generation_id: 'one' });
  for (const command of [
    'del db\\migrations\\001.sql',
    `bash -c 'rm "/z${repo.path}/db/migrations/001.sql"'`,
  ]) {
    expect(hook('preToolUse', shell(command)), command).toMatch(/"deny".*migrations stay/);
  }
  expect(hook('preToolUse', shell('type db\\migrations\\001.sql'))).not.toContain('deny');
  ran('type local.json', '{"host": "only-on-this-desk"}');
  ran('gci env:', 'TEAM  only-in-the-environment');
  repo.write({ 'src/total.js': `${ROUNDED}\n` });
  const edits = [{ old_string: '', new_string: ROUNDED }];
  hook('afterFileEdit', { file_path: `${root}\\src\\total.js`, edits });
  ran(`cd "${root}"; .\\gradlew.bat test`, `${root}\\build\nBUILD SUCCESSFUL in 2s`);
  hook('stop', { status: 'completed' });
  await world.settle();
  repo.commit('Round the total');

  expect(run(repo, 'backstory list')).toContain(TASK);
  expect(run(repo, `backstory view ${ID}`)).toContain(
    'Changed src/total.js (+1 -0). Tests passed.',
  );
  expect(run(repo, 'backstory review')).toMatch(/^Review: pass[^]*1 of 1 added line/);
  run(repo, 'backstory share origin --existing --yes');

  // The hook cannot see its git, and this push arrives only after the first look at the remote.
  const update = `refs/heads/rounding ${repo.git('rev-parse', 'HEAD')} refs/heads/rounding ${'0'.repeat(40)}`;
  run(repo, `backstory pre-push origin ${remote.path}`, `${update}\n`);
  await sleep(SLOW_PUSH_MS);
  expect(remote.refs()).toEqual({});
  repo.git('push', '-q', '--no-verify', 'origin', 'rounding');
  await world.settle();
  expect(Object.keys(remote.refs())).toContain(`refs/backstory/sessions/cursor/${ID}`);
  run(repo, 'backstory sync');
  expect(remote.everyObject()).not.toMatch(/only-on-this-desk|only-in-the-environment|My Shop/);

  const teammate = world.clone(remote.path, 'Lin');
  teammate.run('sync');
  expect(teammate.events(ID).findLast(({ kind }) => kind === 'command')).toMatchObject({
    command: 'cd "."; .\\gradlew.bat test',
    shell: 'powershell',
    verdicts: { test: 'passed' },
  });

  // An agent that npm installed is given the whole brief, line breaks and all.
  const given = join(world.root, 'given.json');
  writeFileSync(join(programs, 'claude'), '#!/bin/sh\n');
  writeFileSync(join(programs, 'claude.cmd'), npmShim('agent.cjs'));
  writeFileSync(
    join(programs, 'agent.cjs'),
    `require('fs').writeFileSync('Z:${given}', JSON.stringify(process.argv.slice(2)));`,
  );
  run(repo, `backstory resume ${ID} --agent claude-code`);
  expect(JSON.parse(readFileSync(given, 'utf8')).at(-1)).toMatch(new RegExp(`\n[^]*${TASK}`));

  // This machine's npm installed no Windows build of libsql.
  const { status, stderr } = cmd(repo, 'backstory search cart');
  expect([status, stderr]).toEqual([1, expect.stringContaining('could not be loaded on win32')]);
});
