import { expect, test } from 'vitest';
import { learn } from '../support/memory.js';
import { usePowerShell } from '../support/real-powershell.js';
import { World } from '../support/world.js';
import { call, claude, say } from './support/claude-code.js';

const powershell = (command) => call('PowerShell', { command });

test("Claude Code's PowerShell tool meets guards, and its commands are judged", async (context) => {
  const world = usePowerShell(new World(), context);
  const repo = world.repo().withEnv({ CLAUDE_CODE_USE_POWERSHELL_TOOL: '1', DESK: 'in-the-env' });
  repo.commit('Start', {
    '.gitignore': 'local.json\n',
    'local.json': '{"host": "only-on-this-desk"}\n',
    'db/001.sql': 'select 1;\n',
    'a.test.js': "require('node:test')('fails', () => require('node:assert').fail());\n",
  });
  repo.run('init');
  learn(repo, 'Applied migrations stay', '--deny-path', 'db');

  const replies = [
    powershell('Remove-Item .\\db\\001.sql'),
    powershell('gc .\\local.json'),
    powershell('Get-Item Env:DESK'),
    powershell("Set-Content local.json -Value 'written-in-private'"),
    powershell('backstory share origin --yes'),
    powershell('node --test 2>&1 | Select-Object -Last 12'),
    say('One test fails.'),
  ];
  const permissions = ['--permission-mode', 'acceptEdits', '--allowedTools', 'PowerShell'];
  const { id, requests } = await claude(repo, 'Tidy up', replies, { permissions });

  const told = JSON.stringify(requests.at(-1));
  for (const text of [
    'Applied migrations stay',
    'only-on-this-desk',
    'in-the-env',
    'Only a person',
  ])
    expect(told).toContain(text);
  expect(repo.exists('db/001.sql')).toBe(true);
  expect(repo.read('local.json')).toBe('written-in-private\n');
  expect(repo.everyObject()).not.toMatch(/only-on-this-desk|in-the-env|written-in-private/);
  const events = repo.events(id);
  expect(events.filter(({ kind }) => kind === 'refusal')).toMatchObject([{ tool: 'PowerShell' }]);
  expect(events.findLast(({ kind }) => kind === 'command').verdicts).toEqual({ test: 'failed' });
});
