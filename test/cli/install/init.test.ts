import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { withOnly, withoutBackstory } from '../../support/bare-path.js';
import { ClaudeSession } from '../../support/claude-session.js';
import { World } from '../../support/world.js';

const SHARED = '.claude/settings.json';
const LOCAL = '.claude/settings.local.json';
const EXCLUDE = '.git/info/exclude';
const EVENTS = [
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'PostToolUseFailure',
  'SubagentStart',
  'SubagentStop',
  'PreCompact',
  'Stop',
  'SessionEnd',
];

const hook = (command) => ({ type: 'command', command });
const ourHook = (event) => ({
  ...hook(expect.stringContaining(`backstory log ${event} --from project`)),
  timeout: 10,
  statusMessage: 'Backstory',
});
const THEIRS = { model: 'opus', hooks: { Stop: [{ hooks: [hook('say fertig – ✓')] }] } };
const settingsOf = (repo, name = SHARED) => JSON.parse(repo.read(name).trim());
const pretty = (value, indent = 2) => `${JSON.stringify(value, null, indent)}\n`;

describe('init', () => {
  test('says what the configuration stores, and warns when it is broken', () => {
    const repo = withOnly(new World().repo(), 'backstory');
    repo.write({ '.backstory.yml': 'capture: summary\n' });
    expect(repo.try('init').stdout).toContain('no patches or output');
    repo.write({ '.backstory.yml': "redact:\n  patterns: ['(']\n" });
    const { status, stderr } = repo.try('init');
    expect(status).toBe(0);
    expect(stderr).toContain('Events will wait until the configuration is corrected. Redaction');
  });

  test('registers every event, and says what follows from that', () => {
    const repo = withOnly(new World().repo(), 'backstory');
    const { status, stdout, stderr } = repo.try('init');
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
    expect(stdout.replace(repo.world.home, '~')).toMatchInlineSnapshot(`
      "No agent was detected, so this is for Claude Code. Name another with --agent.
      Registered hooks for Claude Code in .claude/settings.json.
      Allowed it to save draft lessons without asking: mcp__backstory__save, Bash(backstory learn add:*).
      Registered the MCP server for you in ~/.claude.json.

      Recorded, with secrets redacted: prompts, replies, commands and the telling part of their
      output, edits as patches, commits and token counts. It all goes into refs/backstory/.
      Nothing leaves this machine until you run backstory share.
      Beware that "git push --mirror" publishes every local ref.

      Claude Code skips these hooks when it is started in a subdirectory.
      To record there too: backstory init --local

      Found no past sessions to import.
      For teammates without backstory, the hooks do nothing.
      For a team: commit the hooks, and then everyone runs: backstory join
      "
    `);
    const { hooks } = settingsOf(repo);
    expect(Object.keys(hooks)).toEqual(EVENTS);
    const after = (tool) =>
      hooks.PostToolUse.flatMap((group) => (RegExp(group.matcher).test(tool) ? group.hooks : []));
    for (const tool of ['Bash', 'PowerShell', 'mcp__backstory__save']) {
      expect(after(tool)).toEqual([ourHook('PostToolUse')]);
    }
    for (const tool of ['Edit', 'Read', 'mcp__issues__list']) {
      expect(after(tool)).toEqual([{ ...ourHook('PostToolUse'), async: true }]);
    }
    const permissions = { allow: ['mcp__backstory__save', 'Bash(backstory learn add:*)'] };
    expect(repo.read(SHARED)).toBe(pretty({ hooks, permissions }));
    expect(repo.json('init').agents[0].files).toEqual([{ path: SHARED, action: 'unchanged' }]);
  });

  test('its command records, and without backstory reads its input and says nothing', () => {
    const repo = new World().repo();
    repo.run('init');
    const { command } = settingsOf(repo).hooks.UserPromptSubmit[0].hooks[0];
    const payload = JSON.stringify({ session_id: 's1', cwd: repo.path, prompt: 'Fix the cart' });
    const silent = { status: 0, stdout: '', stderr: '' };

    const writer = `node -e "fs.writeFileSync(1, Buffer.alloc(5e6))"`;
    const piped = ['-o', 'pipefail', '-c', `${writer} | sh -c "$0"`, command];
    expect(withoutBackstory(repo).exec('bash', piped)).toEqual(silent);
    expect(repo.exec('sh', ['-c', command], payload)).toEqual(silent);
    expect(repo.json('list')).toMatchObject([{ id: 's1', intent: 'Fix the cart' }]);
  });

  test('--dry-run counts past sessions and writes nothing', () => {
    const repo = new World().repo();
    new ClaudeSession(repo, 's1', { hooks: false }).turn('Fix the cart');
    const exclude = repo.read(EXCLUDE);
    expect(repo.at(repo.world.root).json('init', '--local', '--dry-run', '-C', 'repo')).toEqual({
      dryRun: true,
      instructions: [],
      sharedWith: [],
      capture: 'full',
      scope: 'local',
      chosenBy: 'detection',
      agents: [
        {
          name: 'claude-code',
          title: 'Claude Code',
          files: [{ path: LOCAL, action: 'created' }],
          coversSubdirectories: true,
        },
      ],
      exclude: { path: EXCLUDE, action: 'updated' },
      mcp: [{ agent: 'claude-code', command: 'claude mcp add backstory -- backstory mcp' }],
      pastSessions: 1,
      warnings: [],
    });
    expect([repo.exists('.claude'), repo.exists('.git/backstory')]).toEqual([false, false]);
    expect(repo.read(EXCLUDE)).toBe(exclude);
  });

  test('brings older entries up to date, and leaves those of users and newer versions', () => {
    const repo = new World().repo();
    const compound = { hooks: [hook('backstory log SessionEnd && say bye')] };
    const newer = [{ hooks: [hook('backstory log Notification')] }];
    const hooks = {
      PostToolUse: [{ matcher: 'Edit', hooks: [hook('backstory log PostToolUse')] }],
      Stop: [{ hooks: [hook('backstory log Stop'), hook('say done')] }],
      SessionEnd: [compound],
      Notification: newer,
    };
    repo.write({ [SHARED]: pretty({ hooks }) });
    repo.run('init');

    const ours = (event) => ({ hooks: [ourHook(event)] });
    const said = { hooks: [hook('say done')] };
    expect(settingsOf(repo).hooks).toEqual({
      ...Object.fromEntries(EVENTS.map((event) => [event, [ours(event)]])),
      PostToolUse: [
        { ...ours('PostToolUse'), matcher: expect.stringMatching(/^Bash\|/) },
        { hooks: [{ ...ourHook('PostToolUse'), async: true }], matcher: expect.any(String) },
      ],
      Stop: [said, ours('Stop')],
      SessionEnd: [compound, ours('SessionEnd')],
      PreToolUse: [
        {
          ...ours('PreToolUse'),
          matcher: 'Bash|PowerShell|Read|Edit|MultiEdit|Write|NotebookEdit',
        },
      ],
      Notification: newer,
    });
    repo.run('uninstall');
    expect(repo.read(SHARED)).toBe(pretty({ hooks: { Stop: [said], SessionEnd: [compound] } }));
  });

  test.each([
    ['{\n  "model": "opus"\n  "env": {}\n}\n', `${SHARED}, line 3: a comma is missing`],
    ['{\n  "hooks": []\n}\n', `${SHARED}, line 2: "hooks" must be an object`],
    [Buffer.from('{"a": "é"}', 'latin1'), `${SHARED} is not UTF-8`],
  ])('leaves a file that it cannot edit, and names the cause (%#)', (content, cause) => {
    const repo = new World().repo();
    repo.write({ [SHARED]: content });
    expect(repo.try('init')).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
    expect(fs.readFileSync(join(repo.path, SHARED))).toEqual(Buffer.from(content));
  });

  test('warns of what would keep the hooks from recording', () => {
    const repo = new World().repo();
    repo.write({ [SHARED]: '{\n  // ours\n}\n', [LOCAL]: '{"disableAllHooks": true}' });
    const program = join(repo.world.bin, 'backstory');
    const { stdout } = withOnly(repo).exec(program, ['init', '--json']);
    expect(JSON.parse(stdout).warnings).toEqual([
      expect.stringContaining(`ignores all of ${SHARED}: line 2`),
      expect.stringContaining(`${LOCAL} sets disableAllHooks`),
      expect.stringContaining('backstory is not on PATH'),
    ]);
  });

  test('does not take the PATH that npx lends for an installation', () => {
    const repo = withOnly(new World().repo());
    const lent = repo.world.folder('_npx/node_modules/.bin');
    fs.symlinkSync(join(repo.world.bin, 'backstory'), join(lent, 'backstory'));
    const underNpx = repo.withEnv({ PATH: `${lent}:${repo.env.PATH}`, npm_execpath: 'npm' });
    expect(underNpx.json('init').warnings).toEqual([expect.stringContaining('not on PATH')]);
  });

  test('an unknown agent is bad usage, and a bare repository has nowhere for settings', () => {
    const world = new World();
    expect(world.repo().try('init', '--agent', 'nobody').status).toBe(2);
    expect(world.bare().try('init').stderr).toContain('is not in a work tree');
  });
});

describe('uninstall', () => {
  test("says when a file that it changes is the whole team's", () => {
    const repo = new World().repo();
    repo.run('init');
    expect(repo.run('uninstall', '--dry-run')).not.toContain('whole team');
    repo.commit('Record sessions');
    expect(repo.run('uninstall')).toContain(
      `the change to ${SHARED}, it holds for your whole team`,
    );
  });

  test.each(
    Object.entries({
      'four spaces': pretty(THEIRS, 4),
      'tabs, CRLF and a byte-order mark': `\uFEFF${pretty(THEIRS, '\t').replaceAll('\n', '\r\n')}`,
      'one line and no final newline': JSON.stringify(THEIRS),
      comments: '// Team settings\n{\n  "model": "opus", // the best\n}\n',
      'empty containers': '{\n  "hooks": {\n    "Stop": [ ]\n  }\n}\n',
      'an empty object': '{ }',
      'no text': '',
      'a byte-order mark alone': '\uFEFF\r\n',
    }),
  )('gives back the bytes of a file with %s', (_, text) => {
    const repo = withOnly(new World().repo(), 'backstory');
    repo.write({ [SHARED]: text });
    repo.run('init');
    const registered = repo.read(SHARED);
    expect(registered.match(/&& backstory log/g)).toHaveLength(EVENTS.length + 1);
    repo.run('init');
    expect(repo.json('uninstall', '--dry-run').files).toEqual([
      { path: SHARED, action: 'updated' },
    ]);
    expect(repo.read(SHARED)).toBe(registered);
    repo.run('uninstall');
    expect(repo.read(SHARED)).toBe(text);
  });

  test('removes what init made, in both scopes, and keeps the sessions', () => {
    const repo = new World().repo('repo', { init: ['--template='] });
    repo.run('init');
    repo.run('init', '--local');
    new ClaudeSession(repo, 's1').turn('Fix the cart');
    repo.run('uninstall', '--agent', 'claude-code');
    expect(['.claude', '.git/info'].filter((path) => repo.exists(path))).toEqual([]);
    expect(repo.json('list')).toHaveLength(1);
    expect(repo.run('uninstall')).toBe('There are no hooks to remove.\n');
  });

  test('keeps a folder that was there, and settings that came later', () => {
    const repo = new World().repo();
    fs.mkdirSync(join(repo.path, '.claude'));
    repo.run('init');
    repo.run('uninstall');
    expect(fs.readdirSync(join(repo.path, '.claude'))).toEqual([]);

    repo.run('init');
    repo.write({ [SHARED]: pretty({ ...settingsOf(repo), model: 'opus' }) });
    repo.run('uninstall');
    expect(repo.read(SHARED)).toBe(pretty({ model: 'opus' }));
  });

  test("in a teammate's clone, removes our entries and what they leave empty", () => {
    const world = new World();
    const repo = world.repo();
    repo.write({ [SHARED]: pretty(THEIRS) });
    repo.run('init');
    repo.commit('Record sessions');
    const clone = world.clone(repo.path, 'clone');
    clone.run('uninstall');
    expect(clone.read(SHARED)).toBe(pretty(THEIRS));
  });

  test('a linked file stays a link, with its mode', () => {
    const repo = new World().repo();
    repo.write({ 'team.json': '{}\n', '.claude/README.md': '' });
    fs.chmodSync(join(repo.path, 'team.json'), 0o660);
    fs.symlinkSync('../team.json', join(repo.path, SHARED));
    repo.run('init');
    expect(Object.keys(settingsOf(repo, 'team.json').hooks)).toEqual(EVENTS);
    fs.rmSync(join(repo.path, '.git/backstory'), { recursive: true });
    repo.run('uninstall');
    expect(fs.readlinkSync(join(repo.path, SHARED))).toBe('../team.json');
    expect(fs.statSync(join(repo.path, SHARED)).mode & 0o777).toBe(0o660);
    expect(repo.read(SHARED)).toBe('{}\n');
  });

  test('names a file that does not parse, and still cleans the other', () => {
    const repo = new World().repo();
    repo.run('init', '--local');
    repo.write({ [SHARED]: '{\n<<<<<<< HEAD\n' });
    const { status, stderr } = repo.try('uninstall');
    expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining('line 2') });
    expect([repo.read(SHARED), repo.exists(LOCAL)]).toEqual(['{\n<<<<<<< HEAD\n', false]);
  });
});

describe('init --local', () => {
  test.each(['*.log\n', '*.log', '*.log\r\n', ''])('hides its file from git, after %j', (text) => {
    const repo = new World().repo();
    repo.write({ [EXCLUDE]: text });
    repo.run('init', '--local');
    repo.run('init', '--local');
    expect([repo.exists(LOCAL), repo.git('status', '--porcelain')]).toEqual([true, '']);
    repo.run('uninstall');
    expect(repo.read(EXCLUDE)).toBe(text);
  });

  test('adds no rule for a file that is ignored, and warns of one that is tracked', () => {
    const repo = new World().repo();
    repo.commit('Ignore', { '.gitignore': '*.local.json\n' });
    expect(repo.json('init', '--local')).not.toHaveProperty('exclude');
    repo.git('add', '--force', LOCAL);
    expect(repo.json('init', '--local').warnings).toEqual([expect.stringContaining('Git tracks')]);
  });
});
