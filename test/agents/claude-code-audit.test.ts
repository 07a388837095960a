import { expect, inject, test } from 'vitest';
import { World } from '../support/world.js';
import { ScriptedModel } from './support/anthropic-model.js';
import { runAgainst } from './support/claude-code.js';

test('audit finds the servers and plugins that the real Claude Code has set up', async () => {
  const repo = new World().repo();
  const market = repo.at(repo.world.folder('market'));
  const command = '${CLAUDE_PLUGIN_ROOT}/gone.sh';
  market.write({
    '.claude-plugin/marketplace.json': JSON.stringify({
      name: 'acme',
      owner: { name: 'Acme' },
      plugins: [{ name: 'lint', source: './lint' }],
    }),
    'lint/.claude-plugin/plugin.json': JSON.stringify({ name: 'lint', version: '1.0.0' }),
    'lint/hooks/hooks.json': JSON.stringify({
      hooks: { Stop: [{ hooks: [{ type: 'command', command }] }] },
    }),
    'lint/.mcp.json': JSON.stringify({ mcpServers: { rules: { command: 'cat' } } }),
  });
  const steps = [
    ...['local', 'project', 'user'].map((scope) => [
      'mcp',
      'add',
      '--scope',
      scope,
      `${scope}-server`,
      '--',
      'cat',
    ]),
    ['plugin', 'marketplace', 'add', market.path],
    ['plugin', 'install', 'lint@acme', '--scope', 'project'],
  ];
  for (const args of steps) {
    const program = inject('agentPrograms')['claude-code'];
    const { status, stdout, stderr } = await runAgainst(new ScriptedModel([]), repo, [
      program,
      ...args,
    ]);
    expect(status, stdout + stderr).toBe(0);
  }

  const { mcpServers, plugins, findings } = repo.json(
    'audit',
    '--managed-dir',
    repo.world.folder('policy'),
  );
  expect(mcpServers.map(({ scope, name }) => `${scope} ${name}`)).toEqual([
    'local local-server',
    'project project-server',
    'user user-server',
    'plugin rules',
  ]);
  expect(plugins).toMatchObject([
    { name: 'lint@acme', scope: 'project', enabled: true, installed: true },
  ]);
  expect(findings).toMatchObject([{ rule: 'missing-program', scope: 'plugin' }]);
});
