/** On Windows these agents hand the committed commands to PowerShell. Here they are made to. */
import { expect, test } from 'vitest';
import { withoutBackstory } from '../support/bare-path.js';
import { learn } from '../support/memory.js';
import { usePowerShell } from '../support/real-powershell.js';
import { World } from '../support/world.js';
import driveClaude from './drivers/claude-code.js';
import driveCopilot from './drivers/copilot.js';

const RULE = 'Nobody deploys from a café';
/** In seconds. PowerShell starts slowly on a busy machine. */
const PATIENCE = 60;

function changeHooks(repo, file, change) {
  const settings = JSON.parse(repo.read(file));
  for (const entry of Object.values(settings.hooks).flat())
    (entry.hooks ?? [entry]).forEach(change);
  repo.write({ [file]: JSON.stringify(settings) });
}

function shopUnderPowerShell(agent, context) {
  const repo = usePowerShell(new World(), context).repo();
  repo.run('init', '--agent', 'claude-code', '--agent', agent);
  repo.commit('Add a script', { 'deploy.sh': 'touch deployed\n' });
  const through = (command) =>
    `exec pwsh -NoProfile -Command '${command.replaceAll("'", `'\\''`)}'`;
  if (agent === 'claude-code') {
    changeHooks(repo, '.claude/settings.json', (hook) =>
      Object.assign(hook, { shell: 'powershell', timeout: PATIENCE }),
    );
  } else {
    changeHooks(repo, '.claude/settings.json', (hook) =>
      Object.assign(hook, { command: through(hook.command), timeout: PATIENCE }),
    );
    changeHooks(repo, '.github/hooks/backstory.json', (hook) =>
      Object.assign(hook, { bash: through(hook.powershell), timeoutSec: PATIENCE }),
    );
  }
  return repo;
}

test.for([
  ['claude-code', driveClaude],
  ['copilot', driveCopilot],
])('%s is recorded and guarded, and works without Backstory', async ([agent, drive], context) => {
  const repo = shopUnderPowerShell(agent, context);
  learn(repo, RULE, '--deny-command', 'sh deploy.sh');
  const steps = [{ run: 'sh deploy.sh' }, { say: 'Done.' }];
  const { id, requests } = await drive(repo, 'Ship it', steps);
  expect(requests[0].text.split(RULE)).toHaveLength(2);
  expect(requests[1].text).not.toContain('backstory log');
  expect(repo.exists('deployed')).toBe(false);

  const teammate = withoutBackstory(repo, 'unshare', 'touch', 'dirname');
  const PATH = `${teammate.env.PATH}:${process.env.BACKSTORY_TEST_POWERSHELL}`;
  await drive(teammate.withEnv({ PATH }), 'Ship it', steps);
  expect(repo.exists('deployed')).toBe(true);
  expect(repo.json('list')).toMatchObject([{ agent, id, intent: 'Ship it' }]);
});
