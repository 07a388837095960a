import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { withOnly } from '../../support/bare-path.js';
import { ClaudeSession } from '../../support/claude-session.js';
import { learn } from '../../support/memory.js';
import { usePowerShell } from '../../support/real-powershell.js';
import { GITS, push, teamWith } from '../../support/pushing.js';
import { onRelease } from '../../support/released.js';
import { skipUnlessRequired } from '../../support/skip.js';
import { writeScript } from '../../support/team.js';
import { World } from '../../support/world.js';

const ROOT = join(import.meta.dirname, '..', '..', '..');
const SHARED = '.claude/settings.json';
const SILENT = { status: 0, stdout: '', stderr: '' };

const commandsFor = (repo, event, file = SHARED) =>
  JSON.parse(repo.read(file)).hooks[event].flatMap(({ hooks }) =>
    hooks.map(({ command }) => command),
  );

function fire(repo, event, fields, command = commandsFor(repo, event)[0]) {
  const payload = JSON.stringify({ session_id: 's1', cwd: repo.path, ...fields });
  return repo.start('sh', ['-c', command], payload);
}

/** As an editor that was started from the Dock sees it: no Backstory, and no Node. */
function fromDock(repo, ...programs) {
  const bare = withOnly(repo, ...programs);
  fs.rmSync(join(bare.env.PATH, 'node'));
  return bare;
}

/** The first Node on PATH says that it is 18. */
function withOldNode(repo) {
  const folder = repo.at(repo.world.folder('node-18'));
  folder.write({
    'old.cjs': "Object.defineProperty(process.versions, 'node', { value: '18.20.4' });",
  });
  writeScript(folder, 'node', `exec '${process.execPath}' -r '${folder.path}/old.cjs' "$@"`);
  return repo.withEnv({ PATH: `${folder.path}:${repo.world.env.PATH}` });
}

test("every agent's hooks record in each shell, and are silent without Backstory", async (context) => {
  const world = new World();
  usePowerShell(world, context);
  const script = join(ROOT, 'test', 'installed', 'hooks.js');
  const { status, stdout } = await world.repo().start('node', ['--test-reporter=tap', script]);
  expect(status, stdout).toBe(0);
  expect(stdout.match(/^ok .* under pwsh$/gm)).toHaveLength(5);
});

test("actionlint accepts the project's own workflow", (context) => {
  const tools = process.env.BACKSTORY_TEST_ACTIONLINT;
  if (!tools) skipUnlessRequired(context, 'set BACKSTORY_TEST_ACTIONLINT to a folder that has it');
  const repo = new World().repo();
  const workflow = join(ROOT, '.github', 'workflows', 'test.yml');
  const linter = repo.withEnv({ PATH: `${tools}:${repo.world.env.PATH}` });
  expect(linter.exec('actionlint', [workflow])).toEqual(SILENT);
});

describe("where the agent's PATH is not the user's", () => {
  test('hooks find the program and Node, and say when they are gone', async () => {
    const repo = new World().repo();
    repo.run('init', '--agent', 'claude-code');
    const docked = fromDock(repo);
    expect(await fire(docked, 'UserPromptSubmit', { prompt: 'Fix the cart' })).toEqual(SILENT);
    expect(await fire(docked, 'Stop', {})).toEqual(SILENT);
    await repo.world.settle();
    expect(Object.keys(repo.refs('refs/backstory/sessions'))).toHaveLength(1);

    const moved = repo.world.folder("Ann's tools");
    fs.renameSync(join(repo.world.bin, 'backstory'), join(moved, 'backstory'));
    const { status, stdout } = await fire(docked, 'SessionStart', { source: 'startup' });
    expect([status, JSON.parse(stdout).systemMessage]).toEqual([
      0,
      expect.stringContaining('is gone. Run backstory doctor'),
    ]);
    expect(await fire(docked, 'Stop', {})).toEqual(SILENT);

    repo.withEnv({ PATH: `${moved}:${repo.world.env.PATH}` }).try('doctor');
    await fire(docked, 'UserPromptSubmit', { session_id: 's2', prompt: 'Again' });
    expect(JSON.parse(repo.git('backstory', 'list', '--json'))).toHaveLength(2);
  });

  test('an old Node hands over to the noted one, or says that there is none', async () => {
    const repo = new World().repo();
    repo.run('init', '--agent', 'claude-code');
    const old = withOldNode(repo);
    await fire(old, 'UserPromptSubmit', { prompt: 'Fix the cart' });
    expect(await fire(old, 'Stop', {})).toEqual(SILENT);
    await repo.world.settle();
    expect(Object.keys(repo.refs('refs/backstory/sessions'))).toHaveLength(1);
    expect(old.try('view', 'nothing').status).toBe(repo.try('view', 'nothing').status);

    fs.rmSync(join(repo.world.home, '.backstory', 'bin'), { recursive: true });
    const reason = expect.stringContaining('needs Node 20 or newer');
    expect(old.try('doctor')).toMatchObject({ status: 1, stderr: reason });
    const { stdout } = await fire(old, 'SessionStart', { source: 'startup' });
    expect(JSON.parse(stdout)).toEqual({ systemMessage: reason });
    await fire(old, 'UserPromptSubmit', { session_id: 's2', prompt: 'This waits' });
    expect(repo.json('list')).toHaveLength(2);
  });

  test('doctor starts the program as a hook would', () => {
    const repo = new World().repo();
    const program = fs.realpathSync(join(repo.world.bin, 'backstory'));
    const findings = (script) => {
      fs.rmSync(join(repo.world.bin, 'backstory'));
      writeScript(repo.at(repo.world.bin), 'backstory', script);
      const { checks } = JSON.parse(repo.exec(program, ['doctor', '--json']).stdout);
      return checks
        .filter(({ name }) => name === 'program')
        .map(({ status, message }) => `${status} ${message}`);
    };
    expect(findings('echo No version is set >&2; exit 126')).toEqual([
      expect.stringMatching(/^fail .*No version is set$/),
    ]);
    // As the shim of a version manager, which is itself found on PATH.
    expect(findings('exec git-backstory "$@"').at(-1)).toMatch(
      /^warn .*from the Dock, records nothing/,
    );
  });

  test.for(GITS)('a push carries the sessions, with %s', async (version, context) => {
    const team = teamWith(version, context);
    const ann = team.member('ann');
    ann.run('init', '--agent', 'claude-code');
    ann.run('share', 'origin', '--yes');
    new ClaudeSession(ann, 's1', { hooks: false }).turn('Fix the cart');
    ann.run('import');
    ann.commit('Fix the cart');
    expect(await push(fromDock(ann, 'sleep', 'tr', 'ps'), 'origin', 'HEAD')).toBe(0);
    expect(Object.keys(team.remote.refs('refs/backstory/sessions'))).toHaveLength(1);
  });
});

test('beside the release: its hooks are updated, and if it adds them again, one acts', async (context) => {
  const repo = new World().repo();
  const released = onRelease(repo, context);
  const agents = ['claude-code', 'codex', 'copilot', 'cursor', 'gemini-cli', 'opencode'].flatMap(
    (name) => ['--agent', name],
  );
  const fresh = repo.world.repo('fresh');
  fresh.run('init', ...agents);
  const treeOf = (each) => each.git('rev-parse', `${each.commit('Hooks')}^{tree}`);
  const current = treeOf(fresh);

  released.run('init', ...agents);
  const [older] = commandsFor(repo, 'UserPromptSubmit');
  expect(await fire(repo, 'UserPromptSubmit', { prompt: 'Old hook' }, older)).toEqual(SILENT);
  const { stdout, stderr } = repo.try('init', ...agents);
  expect(stdout).toContain(`Updated the older hooks in ${SHARED}.\n`);
  expect(stdout).toContain('Took the MCP server out of .mcp.json');
  expect(stderr).toContain('must trust its hooks again');
  expect(treeOf(repo)).toBe(current);

  expect(await fire(released, 'UserPromptSubmit', { prompt: 'New hook' })).toEqual(SILENT);
  released.run('init', ...agents);
  learn(repo, 'Nobody deploys from a laptop', '--deny-command', 'sh deploy.sh');
  const both = commandsFor(repo, 'PreToolUse');
  expect(both).toHaveLength(2);
  const deploy = { tool_name: 'Bash', tool_input: { command: 'sh deploy.sh' } };
  for (const attempt of ['first', 'second']) {
    const answers = await Promise.all(both.map((each) => fire(repo, 'PreToolUse', deploy, each)));
    expect(
      answers.filter((answer) => answer.stdout.includes('deny')),
      attempt,
    ).toHaveLength(1);
  }
  expect(repo.json('view', 's1').prompts).toEqual(['Old hook', 'New hook']);
  expect(repo.try('doctor').stdout).toContain(`The hooks in ${SHARED} are out of date`);

  // It takes out only what it wrote.
  released.run('uninstall');
  expect(commandsFor(repo, 'PreToolUse')).toEqual(commandsFor(fresh, 'PreToolUse'));
  repo.run('init', ...agents);
  expect(treeOf(repo)).toBe(current);
});

test('a payload may begin with several byte-order marks', () => {
  const repo = new World().repo();
  const payload = JSON.stringify({
    conversation_id: 'c1',
    workspace_roots: [repo.path],
    prompt: 'Hi',
  });
  repo.exec(
    'backstory',
    ['log', 'beforeSubmitPrompt', '--agent', 'cursor'],
    `\uFEFF\uFEFF${payload}\r\n`,
  );
  expect(repo.json('list')).toMatchObject([{ id: 'c1' }]);
});
