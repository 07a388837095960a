import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { World } from '../../support/world.js';

const json = (value) => JSON.stringify(value, null, 2);
const hook = (command, matcher) => ({ matcher, hooks: [{ type: 'command', command }] });

/** A repository with these settings, by scope. */
function withSettings({ managed = {}, user = {}, project = {}, local = {} }, name = 'repo') {
  const repo = new World().repo(name);
  const home = repo.at(repo.world.home);
  home.write({
    'policy/managed-settings.json': json(managed),
    '.claude/settings.json': json(user),
  });
  repo.write({
    '.claude/settings.json': json(project),
    '.claude/settings.local.json': json(local),
  });
  const args = ['audit', '--managed-dir', join(home.path, 'policy')];
  return { repo, home, args, audit: () => repo.json(...args) };
}

const brief = (items, field) =>
  items.map((item) => `${item.scope} ${item[field]}${item.inactive ? ' (off)' : ''}`);

test('the four scopes are merged, and each setting says where it comes from', () => {
  const { repo, home, audit } = withSettings({
    managed: { permissions: { deny: ['WebFetch'] } },
    user: {
      permissions: { allow: ['Bash(ls:*)', 'WebFetch(domain:example.com)'], defaultMode: 'plan' },
      env: { REGION: 'eu' },
      enabledPlugins: { 'lint@acme': true },
    },
    project: { permissions: { ask: ['Bash(git push:*)'] }, disabledMcpjsonServers: ['old'] },
    local: {
      permissions: { defaultMode: 'acceptEdits' },
      env: { REGION: 'us' },
      enabledPlugins: { 'lint@acme': false },
    },
  });
  const server = { command: 'node', args: ['server.js'] };
  repo.write({ '.mcp.json': json({ mcpServers: { db: server, old: server } }) });
  home.write({
    'policy/managed-settings.d/10-team.json': json({ env: { PROXY: 'on' } }),
    '.claude.json': json({
      mcpServers: { docs: { type: 'http', url: 'https://example.com/mcp' } },
      projects: {
        [repo.path]: { mcpServers: { db: server } },
        '/other': { mcpServers: { no: server } },
      },
    }),
  });

  const { permissions, environment, plugins, mcpServers, findings } = audit();
  expect(brief(permissions, 'rule')).toEqual([
    'local acceptEdits',
    'user plan (off)',
    'managed WebFetch',
    'project Bash(git push:*)',
    'user Bash(ls:*)',
    'user WebFetch(domain:example.com) (off)',
  ]);
  expect(brief(environment, 'name')).toEqual([
    'managed PROXY',
    'local REGION',
    'user REGION (off)',
  ]);
  expect(brief(plugins, 'enabled')).toEqual(['local false', 'user true (off)']);
  expect(brief(mcpServers, 'name')).toEqual([
    'local db',
    'project db (off)',
    'project old (off)',
    'user docs',
  ]);
  expect(findings).toEqual([]);
});

test('no value of a variable, a header or a secret is shown', () => {
  const command =
    'MODE=hush-one notify --to hush-three-value https://bob:hush-four@example.com/x?k=hush-five';
  const { repo, args } = withSettings({
    user: {
      env: { TARGET: 'hush-three-value' },
      hooks: { Stop: [hook(command), hook(command)] },
      permissions: {
        allow: ['Bash(curl -H "Authorization: Bearer hush6a8Fk29dLq0Zx71mPw" example.com)'],
      },
    },
  });
  const servers = {
    a: { command: 'serve', args: ['--key', 'hush-seven-value'], env: { KEY: 'hush-seven-value' } },
    b: { url: 'https://example.com/mcp?token=hush-eight', headers: { 'X-Key': 'hush-nine' } },
  };
  repo.write({ '.mcp.json': json({ mcpServers: servers }) });
  for (const printed of [repo.run(...args), repo.run(...args, '--json')]) {
    expect(printed).toMatch(/KEY[^]*X-Key[^]*TARGET/);
    expect(printed).not.toContain('hush');
  }
});

test('broad permissions are flagged, and narrow ones are not', () => {
  const broad = [
    'Bash',
    'Bash(*)',
    'Bash(python3:*)',
    'Bash(sudo *)',
    'Bash(node -e *)',
    'Bash(uv run:*)',
  ];
  broad.push(
    'Bash(rm:*)',
    'Bash(git *)',
    'Bash(/usr/bin/curl:*)',
    'Read(//**)',
    'Edit(~/**)',
    'WebFetch',
  );
  const narrow = [
    'Bash(npm test:*)',
    'Bash(git status *)',
    'Bash(python3 -m pytest:*)',
    'Bash(rm a.txt)',
  ];
  narrow.push('Bash(grep -e *)', 'Edit(src/**)', 'WebFetch(domain:example.com)', 'mcp__db__query');
  const permissions = {
    allow: [...broad, ...narrow],
    deny: ['Read(~/**)'],
    additionalDirectories: ['~', '../docs'],
  };
  const { repo, args, audit } = withSettings({
    project: { permissions },
    user: { permissions: { defaultMode: 'bypassPermissions' } },
  });
  const flagged = audit().findings.map(({ message }) => message.split(' lets the agent')[0]);
  expect(flagged).toEqual(['bypassPermissions', ...broad, '~']);
  expect([repo.try(...args).status, repo.try(...args, '--strict').status]).toEqual([0, 1]);
});

test('duplicate hooks and missing programs are flagged, and no hook is run', () => {
  const fine = [
    '"$CLAUDE_PROJECT_DIR"/hooks/ok.sh',
    'cd "$CLAUDE_PROJECT_DIR/sub" && ./unknown.sh',
    'cat | grep x >/dev/null || exit 0',
    '"$SOMEWHERE/tool" && node -e "require(1.js)"',
  ];
  const broken = [
    'no-such-program --fix',
    'true && node ${CLAUDE_PROJECT_DIR}/gone.js',
    'hooks/plain.sh',
    '~/gone.sh',
  ];
  const { repo, home, audit } = withSettings(
    {
      user: {
        hooks: { PostToolUse: [hook('touch ran', 'Edit|Write'), hook('touch  ran', 'Bash')] },
      },
      project: {
        hooks: {
          PostToolUse: [hook('touch ran', 'Write')],
          Stop: [...fine, ...broken].map((each) => hook(each)),
        },
      },
    },
    'my repo',
  );
  repo.write({ 'hooks/ok.sh': '#!/bin/sh\ntouch ran\n', 'hooks/plain.sh': '' });
  chmodSync(join(repo.path, 'hooks/ok.sh'), 0o755);
  repo.run('init', '--agent', 'claude-code');

  expect(audit().findings.map(({ message }) => message)).toEqual([
    `One PostToolUse hook is in .claude/settings.json and in ${home.path}/.claude/settings.json: touch ran`,
    'A hook cannot run: no-such-program is not on PATH.',
    `A hook cannot run: ${repo.path}/gone.js does not exist.`,
    `A hook cannot run: ${repo.path}/hooks/plain.sh is not executable.`,
    `A hook cannot run: ${home.path}/gone.sh does not exist.`,
  ]);
  expect(repo.exists('ran')).toBe(false);
});

test('a managed policy shuts other rules and hooks out', () => {
  const settings = { permissions: { allow: ['Bash'] }, hooks: { Stop: [hook('no-such-program')] } };
  const managed = {
    allowManagedHooksOnly: true,
    allowManagedPermissionRulesOnly: true,
    hooks: { Stop: [hook('true')] },
  };
  const { hooks, permissions, findings } = withSettings({ managed, project: settings }).audit();
  expect(brief(hooks, 'runs')).toEqual(['managed true', 'project no-such-program (off)']);
  expect(brief(permissions, 'rule')).toEqual(['project Bash (off)']);
  expect(findings).toEqual([]);
});

test('a file saved on Windows is read, a broken one is named, and no repository is needed', () => {
  const { repo, home, args, audit } = withSettings({});
  home.write({
    '.claude/settings.json': `\uFEFF${json({ env: { A: '1' } }).replaceAll('\n', '\r\n')}`,
  });
  repo.write({
    '.claude/settings.json': '{\n  // ours\n  "env": {"B": "1"}\n}',
    '.mcp.json': '{"a": 1',
  });
  const { environment, findings } = audit();
  expect(brief(environment, 'name')).toEqual(['user A']);
  expect(findings.map(({ message }) => message.replace(`${repo.path}/`, ''))).toEqual([
    '.claude/settings.json, line 2: there is a comment or a trailing comma.',
    '.mcp.json, line 1: a closing } is missing.',
  ]);
  expect(brief(home.json(...args).environment, 'name')).toEqual(['user A']);
});
