import { join } from 'node:path';
import { parse } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { learn } from '../../support/memory.js';
import {
  eventsByKind,
  fireHook,
  linesOf,
  recordsOf,
  sampleFor,
  textsOf,
} from '../../support/samples.js';
import { World } from '../../support/world.js';

const PROMPTS = [
  'Add discount support to the cart and commit it.',
  'no, use integer cents instead of floats',
];
const CONFIG = '.codex/config.toml';

const sample = (repo, name) => recordsOf(sampleFor(repo, `codex/${name}.jsonl`));
const tokensOf = (repo) => Object.values(repo.json('cost').models).map(({ main }) => main);

/** Leaves a rollout in Codex's home, and returns its id. */
function leave(repo, records, folder = 'sessions/2026/12/25') {
  const { id } = records[0].payload ?? records[0];
  repo.at(repo.world.home).write({ [`.codex/${folder}/rollout-${id}.jsonl`]: linesOf(records) });
  return id;
}

function imported(repo, records, folder) {
  const id = leave(repo, records, folder);
  expect(repo.json('import')).toMatchObject({ failed: [], skippedLines: { torn: 0, unknown: 0 } });
  return eventsByKind(repo, id);
}

describe('rollouts', () => {
  test.each([
    ['in code mode', 'rollout', 'sessions/2026/12/25'],
    ['with direct tools, archived', 'rollout-direct-tools', 'archived_sessions'],
  ])('a session %s', (_how, name, folder) => {
    const repo = new World().repo();
    const records = [...sample(repo, name), ...sample(repo, 'rollout-injected-lines')];
    const ofKind = imported(repo, records, folder);
    expect(textsOf(ofKind('prompt'))).toEqual(PROMPTS);
    expect(ofKind('reply')).toHaveLength(2);
    expect(ofKind('read')).toMatchObject([{ path: 'src/cart.js' }]);
    expect(ofKind('edit').map(({ op, path, added }) => `${op} ${path} ${added}`)).toEqual([
      'edit src/cart.js 3',
      'write src/discount.js 1',
      'edit src/discount.js 1',
    ]);
    expect(ofKind('command').map(({ exit }) => exit)).toEqual([0, 0, 2, 0, 0]);
    expect(ofKind('commit')).toHaveLength(2);
    expect(ofKind('tool')).toMatchObject([
      {
        tool: 'apply_patch',
        path: 'src/cart.js',
        error: expect.stringMatching(/^apply_patch ver/),
      },
      { tool: 'mcp__memory__recall' },
      { tool: 'mcp__memory__remember', error: expect.stringContaining('approval is unavailable') },
    ]);
    // Request n of the eleven sent 1000n tokens, of which 600n were cached.
    expect(tokensOf(repo)).toMatchObject([{ input: 26_400, cacheRead: 39_600, output: 550 }]);
    expect(repo.everyObject()).not.toMatch(/MARK_|environment_context|no such line/);
  });

  test.each(['0.63', '0.128'])('of version %s, whose totals repeat', (version) => {
    const repo = new World().repo();
    const ofKind = imported(repo, sample(repo, `rollout-${version}`));
    expect(textsOf(ofKind('prompt'))).toEqual(['Zold', 'Zmore']);
    expect(textsOf(ofKind('reply'))).toEqual(['Old done', 'Done.']);
    expect(ofKind('command').map(({ exit }) => exit)).toEqual([2, 2, null, 0]);
    expect(ofKind('command')[0]).toMatchObject({ command: 'ls nothing', failed: true });
    expect(ofKind('edit')).toMatchObject([
      { path: 'b.txt', op: 'write', added: 1 },
      { path: 'src/cart.js', op: 'edit', added: 1, removed: 1 },
    ]);
    expect(tokensOf(repo)).toMatchObject([{ input: 14_400, cacheRead: 21_600, output: 400 }]);
  });

  test('a command that the sandbox stopped has no item, and is found in its script', () => {
    const repo = new World().repo();
    const denial = "fatal: Unable to create '.git/index.lock': Read-only file system";
    const line = (type, payload) => ({ type, payload });
    const script = (call_id, input, printed, ...items) => [
      line('response_item', { type: 'custom_tool_call', name: 'exec', call_id, input }),
      ...items.map((item) => line('event_msg', { type: 'item_completed', item })),
      line('response_item', { type: 'custom_tool_call_output', call_id, output: printed }),
    ];
    const item = { type: 'CommandExecution', id: 'i', command: 'make', exit_code: 2 };
    const ofKind = imported(repo, [
      sample(repo, 'rollout')[0],
      ...script('a', 'text((await tools.exec_command({"cmd":"git add ."})).output)', denial),
      ...script(
        'b',
        "text(await tools.exec_command({cmd: 'git stash'}))",
        JSON.stringify({ output: denial }),
      ),
      ...script('c', 'await tools.exec_command({cmd: "npm start"})', 'Listening'),
      ...script(
        'd',
        'if (!(await tools.exec_command({cmd: "make"})).exit_code) tools.exec_command({cmd: "ls"})',
        denial,
        { ...item, aggregated_output: denial },
      ),
    ]);
    expect(ofKind('command')).toMatchObject([
      { command: 'git add .', failed: true, error: denial },
      { command: 'git stash', failed: true, error: denial },
      { command: 'make', exit: 2 },
    ]);
  });

  test('one that Codex has converted since it was imported adds nothing', () => {
    const repo = new World().repo();
    imported(repo, sample(repo, 'rollout-0.63'));
    leave(repo, sample(repo, 'rollout-0.63-migrated'));
    expect(repo.json('import')).toMatchObject({ updated: 0, unchanged: 1 });
  });

  test('the earliest, of bare items, with a command that was polled to its end', () => {
    const repo = new World().repo();
    const said = (role, text) => ({ type: 'message', role, content: [{ text }] });
    const called = (call_id, name, input, output) => [
      { type: 'function_call', name, call_id, arguments: JSON.stringify(input) },
      { type: 'function_call_output', call_id, output },
    ];
    const running = 'Wall time: 1 seconds\nProcess running with session ID 7\nOutput:\nFAIL cart\n';
    const ofKind = imported(repo, [
      { id: 'early', timestamp: '2025-08-01T09:00:00.000Z', instructions: null },
      { record_type: 'state' },
      said('user', `<environment_context>\nCurrent working directory: ${repo.path}\n`),
      said('user', '# Context from my IDE setup:\n\na.js\n\n## My request for Codex:\nTest it\n'),
      ...called('a', 'exec_command', { cmd: 'npm test' }, running),
      ...called('b', 'write_stdin', { session_id: 7 }, 'Process exited with code 1\nOutput:\n'),
      ...called('c', 'shell', { command: ['rm', 'a b'] }, 'exec command rejected by user'),
      said('assistant', 'It fails.'),
    ]);
    expect(ofKind('prompt')).toMatchObject([{ text: 'Test it', at: '2025-08-01T09:00:00.002Z' }]);
    expect(ofKind('command')).toMatchObject([{ exit: 1, output: 'FAIL cart' }]);
    expect(ofKind('refusal')).toMatchObject([{ by: 'person' }]);
    expect(textsOf(ofKind('reply'))).toEqual(['It fails.']);
  });

  test.each([
    ['with turn ids', true],
    ['without them', false],
  ])("a fork that replays its parent's 100 tokens and reaches 150 adds 50, %s", (_how, hasIds) => {
    const repo = new World().repo();
    const start = Date.parse('2026-05-01T09:00:00Z');
    const idAt = (second) =>
      `${(start + second * 1000).toString(16).padStart(12, '0').replace(/.{8}/, '$&-')}-7000-8000-000000000000`;
    const stamped = (second, records) =>
      records.map((record) => ({ ...record, timestamp: new Date(start + second * 1000) }));
    const meta = (id, more) => ({ type: 'session_meta', payload: { id, cwd: repo.path, ...more } });
    const turn = (second, message, output_tokens) => [
      { type: 'turn_context', payload: { model: 'gpt-5', turn_id: hasIds && idAt(second) } },
      { type: 'event_msg', payload: { type: 'user_message', message } },
      {
        type: 'event_msg',
        payload: { type: 'token_count', info: { total_token_usage: { output_tokens } } },
      },
    ];
    const parent = [meta(idAt(0)), ...turn(1, 'Begin', 100)];
    leave(repo, stamped(0, parent));
    const ofKind = imported(repo, [
      ...stamped(60, [meta(idAt(60), { forked_from_id: idAt(0) }), ...parent]),
      ...stamped(70, turn(70, 'Go on', 150)),
    ]);
    expect(textsOf(ofKind('prompt'))).toEqual(['Go on']);
    expect(ofKind('usage')).toMatchObject([{ output: 50 }]);
    expect(tokensOf(repo)).toMatchObject([{ output: 150 }]);
  });
});

describe('hooks', () => {
  test('an item that the rollout lacked at PostToolUse keeps its exit status', async () => {
    const repo = new World().repo();
    const [rollout, hooks] = [sample(repo, 'rollout'), sample(repo, 'hooks')];
    const fire = (payload) => fireHook(repo, 'codex', payload.hook_event_name, payload);
    const grow = (length) => {
      const lines = linesOf(rollout.slice(0, length));
      repo.at('/').write({ [hooks[0].transcript_path]: lines });
    };
    const failing = hooks.findLast(({ tool_input }) => tool_input?.command.startsWith('ls '));
    const { session_id: id, tool_use_id: callId } = failing;
    grow(rollout.findIndex(({ payload }) => payload.item?.type === 'UserMessage'));
    fire(hooks[1]);
    expect(textsOf(eventsByKind(repo, id)('prompt'))).toEqual([PROMPTS[0]]);
    grow(rollout.findIndex(({ payload }) => payload.item?.id === callId));
    fire(failing);
    expect(eventsByKind(repo, id)('command')).toHaveLength(2);

    // After an error of the model there is no Stop, and a resume follows SessionEnd.
    for (const length of [
      rollout.findLastIndex(({ payload }) => payload.type === 'task_started'),
      Infinity,
    ]) {
      grow(length);
      fire(hooks.at(-1));
      await repo.world.settle();
    }
    const ofKind = eventsByKind(repo, id);
    expect(textsOf(ofKind('prompt')).sort()).toEqual(PROMPTS);
    expect(ofKind('command').map(({ exit }) => exit)).toEqual([0, 0, 2, 0, 0]);
    expect(tokensOf(repo)).toMatchObject([{ output: 550 }]);
    expect(repo.json('import')).toMatchObject({ updated: 0, unchanged: 1 });
  });

  test('paths are found in patches and reads, from the directory that Codex started in', () => {
    const repo = new World().repo();
    repo.write({ 'src/tax.js': '' });
    learn(repo, 'The lock file is generated', '--deny-path', 'deps.lock');
    learn(repo, 'Rates are in basis points', '--paths', 'src/tax.js');
    const fire = (event, tool_name, command) => {
      const payload = { session_id: 's', cwd: join(repo.path, 'src'), tool_name };
      return fireHook(repo, 'codex', event, { ...payload, tool_input: { command } });
    };
    const moving = '*** Begin Patch\r\n*** Update File: a.js\r\n*** Move to: ../deps.lock\r\n';
    expect(fire('PreToolUse', 'apply_patch', moving).hookSpecificOutput).toMatchObject({
      permissionDecision: 'deny',
    });
    // Codex drops an answer that has any other key.
    expect(fire('PostToolUse', 'Bash', "sed -n '1,80p' tax.js")).toEqual({
      hookSpecificOutput: {
        hookEventName: 'PostToolUse',
        additionalContext: expect.stringContaining('basis points'),
      },
      systemMessage: expect.stringContaining('basis points'),
    });
  });
});

describe('config.toml', () => {
  test.each([
    '# Ours\nmodel = "gpt-5.5"\n\n[mcp_servers.docs]\ncommand = "docs" # keep\n',
    '\uFEFFmodel = "gpt-5.5"\r\n[features]\r\napps = false',
  ])('gains the server, and gets its text back: %j', (text) => {
    const repo = new World().repo();
    const home = repo.at(repo.world.home);
    home.write({ [CONFIG]: text });
    repo.run('init', '--agent', 'codex');
    const added = home.read(CONFIG);
    expect(added.startsWith(text)).toBe(true);
    expect(parse(added.trim()).mcp_servers.backstory.args).toContain('mcp');
    repo.run('init', '--agent', 'codex');
    expect(home.read(CONFIG)).toBe(added);
    repo.run('uninstall');
    expect(home.read(CONFIG)).toBe(text);
  });

  test.each([
    ['model = "a"\nmodel = gpt\n', 'line 2: this is not TOML'],
    ['[mcp_servers."backstory"]\ncommand = "mine"\n', 'already has a server named'],
    ['mcp_servers = { docs = { command = "docs" } }\n', 'no table can be added'],
    ['# backstory:mcp:start\n', 'do not pair up'],
  ])('is left alone, and the hooks still go in: %j', (text, problem) => {
    const repo = new World().repo();
    const home = repo.at(repo.world.home);
    home.write({ [CONFIG]: text });
    const { stdout, stderr } = repo.try('init', '--agent', 'codex');
    expect(stdout + stderr).toContain(problem);
    expect([home.read(CONFIG), repo.exists('.codex/hooks.json')]).toEqual([text, true]);
  });

  test('keeps a table that Codex has put inside our block', () => {
    const repo = new World().repo();
    const home = repo.at(repo.world.home);
    repo.run('init', '--agent', 'codex');
    const trust = '[projects."/shop"]\ntrust_level = "trusted"\n';
    home.write({ [CONFIG]: home.read(CONFIG).replace('# backstory:mcp:end', `\n${trust}$&`) });
    home.run('init', '--global', '--agent', 'codex');
    expect(Object.keys(parse(home.read(CONFIG)))).toEqual(['mcp_servers', 'projects']);
    home.run('uninstall', '--global');
    repo.run('uninstall');
    expect(home.read(CONFIG)).toBe(trust);
  });

  test('doctor says when it switches hooks off, in the home that CODEX_HOME names', () => {
    const world = new World();
    const repo = world.repo().withEnv({ CODEX_HOME: world.folder('elsewhere') });
    repo.at(repo.env.CODEX_HOME).write({ 'config.toml': '[features]\nhooks = false\n' });
    repo.run('init', '--agent', 'codex');
    expect(repo.try('doctor').stdout).toContain('sets features.hooks');
  });
});
