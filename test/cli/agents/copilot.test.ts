import { setTimeout as sleep } from 'node:timers/promises';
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

const ID = '9397038f-dcee-46fc-9404-53919ed295c6';
const PROMPTS = [
  'Add discount support to the cart and commit it.',
  'no, use integer cents instead of floats',
];
/** Request n of the nine sent 1000n tokens, of which 600n were cached. */
const TOKENS = { input: 18_000, cacheRead: 27_000, output: 450 };

const sample = (repo, name) => recordsOf(sampleFor(repo, `copilot/${name}.jsonl`));
const tokensOf = (repo) => Object.values(repo.json('cost').models).map(({ main }) => main);

function leave(repo, records) {
  const name = `.copilot/session-state/${ID}/events.jsonl`;
  repo.at(repo.world.home).write({ [name]: linesOf(records) });
}

function expectTheWork(repo) {
  const ofKind = eventsByKind(repo, ID);
  expect(textsOf(ofKind('prompt'))).toEqual(PROMPTS);
  expect(ofKind('read')).toMatchObject([{ path: 'src/cart.js' }]);
  expect(ofKind('edit').map(({ op }) => op)).toEqual(['edit', 'write', 'edit']);
  expect(ofKind('command')).toMatchObject([{ exit: 2, failed: true }, { exit: 0 }]);
  expect(ofKind('tool')).toMatchObject([{ tool: 'edit', error: 'No match found' }]);
  expect(ofKind('commit')).toMatchObject([{ sha: '7fda649' }]);
  expect(repo.everyObject()).not.toMatch(/MARK_|shellId/);
  return ofKind;
}

describe('transcripts', () => {
  test.each([
    ['a record a request', () => true],
    ['only totals that grow across a resume', ({ type }) => type !== 'session.usage_record'],
  ])('a resumed session with %s', (_how, isKept) => {
    const repo = new World().repo();
    leave(repo, sample(repo, 'events').filter(isKept));
    expect(repo.json('import')).toMatchObject({ skippedLines: { torn: 0, unknown: 0 } });
    const ofKind = expectTheWork(repo);
    expect(ofKind('edit')[0].patch).toContain('\n+export function total(items, rate = 0) {\n');
    expect(tokensOf(repo)).toMatchObject([TOKENS]);
  });

  test("patches, a person's refusal, and messages that no person typed", () => {
    const repo = new World().repo();
    const [start] = sample(repo, 'events');
    const patch = '*** Begin Patch\n*** Add File: a.js\n+a\n*** Delete File: b.js\n*** End Patch\n';
    const result = { kind: 'denied-interactively-by-user', feedback: 'Use pnpm' };
    const records = [
      ['user.message', { content: 'Begin' }],
      ['user.message', { content: 'A skill', source: 'skill-pdf' }],
      ['user.message', { content: 'Keep going', isAutopilotContinuation: true }],
      ['user.message', { content: 'And hurry', delivery: 'steering' }],
      ['tool.execution_start', { toolCallId: 'a', toolName: 'apply_patch', arguments: patch }],
      ['tool.execution_complete', { toolCallId: 'a', success: true }],
      [
        'tool.execution_start',
        { toolCallId: 'b', toolName: 'bash', arguments: '{"command":"npm i"}' },
      ],
      ['permission.completed', { toolCallId: 'b', result }],
      ['tool.execution_complete', { toolCallId: 'b', success: false, error: { code: 'denied' } }],
      ['abort', { reason: 'user_initiated' }],
    ];
    leave(repo, [start, ...records.map(([type, data], id) => ({ type, data, id: `e${id}` }))]);
    repo.run('import');
    expect(repo.events(ID).filter(({ kind }) => kind !== 'head')).toMatchObject([
      { kind: 'prompt', text: 'Begin' },
      { kind: 'prompt', text: 'And hurry', via: 'queued' },
      { kind: 'edit', path: 'a.js', op: 'write', added: 1 },
      { kind: 'edit', path: 'b.js', op: 'delete' },
      { kind: 'refusal', by: 'person' },
      { kind: 'prompt', text: 'Use pnpm', via: 'refusal' },
      { kind: 'interrupt' },
    ]);
  });
});

describe('hooks', () => {
  test('with no transcript, the payloads are the source', () => {
    const repo = new World().repo();
    const hooks = sample(repo, 'hooks').filter(({ hook }) => /^(user|post)/.test(hook));
    for (const { hook, input } of hooks) fireHook(repo, 'copilot', hook, input);
    expectTheWork(repo);
  });

  test('lines that Copilot writes only after the last hook are waited for', async () => {
    const repo = new World().repo();
    const records = sample(repo, 'events');
    leave(repo, records.slice(0, 10));
    const { hook, input } = sample(repo, 'hooks').at(-2);
    fireHook(repo, 'copilot', hook, input);
    await sleep(700);
    leave(repo, records);
    await repo.world.settle();
    expectTheWork(repo);
  });

  test('a guard reads a patch, and lets a read pass', () => {
    const repo = new World().repo();
    learn(repo, 'The lock file is generated', '--deny-path', 'deps.lock');
    const ask = (toolName, toolArgs) =>
      fireHook(repo, 'copilot', 'preToolUse', {
        sessionId: ID,
        cwd: repo.path,
        toolName,
        toolArgs,
      });
    expect(ask('view', { path: 'deps.lock' })).toBeUndefined();
    const patch = '*** Begin Patch\n*** Delete File: deps.lock\n*** End Patch';
    expect(ask('apply_patch', patch)).toMatchObject({ permissionDecision: 'deny' });
  });
});

describe("Claude Code's hooks", () => {
  test.each([
    ['stand in while Copilot has none', 'claude-code', ['copilot']],
    ['are silent once it has', 'copilot', []],
  ])('%s', (_how, agent, recorded) => {
    const repo = new World().repo().withEnv({ COPILOT_CLI: '1' });
    repo.run('init', '--agent', agent);
    for (const payload of sample(repo, 'hooks-via-claude-settings')) {
      fireHook(repo, 'claude-code', payload.hook_event_name, payload);
    }
    expect(repo.json('list').map((session) => session.agent)).toEqual(recorded);
  });

  test("still record a Claude Code that was started from Copilot's shell", () => {
    const repo = new World().repo().withEnv({ COPILOT_CLI: '1' });
    const payload = { session_id: 's', cwd: repo.path, transcript_path: `${repo.path}/s.jsonl` };
    fireHook(repo, 'claude-code', 'UserPromptSubmit', { ...payload, prompt: 'Hello' });
    expect(repo.json('list')).toMatchObject([{ agent: 'claude-code' }]);
  });
});

test('the MCP server goes in the personal settings, and stays until the last clone is done', () => {
  const world = new World();
  const repos = [world.repo('one'), world.repo('two')];
  const isRegistered = () => repos[0].at(world.home).exists('.copilot/mcp-config.json');
  for (const repo of repos) repo.run('init', '--agent', 'copilot');
  repos[0].run('uninstall', '--agent', 'copilot');
  expect([isRegistered(), repos[0].git('status', '--porcelain')]).toEqual([true, '']);
  repos[1].run('uninstall');
  expect(isRegistered()).toBe(false);
});

test('doctor says when a setting switches hooks off, in the home that COPILOT_HOME names', () => {
  const world = new World();
  const repo = world.repo().withEnv({ COPILOT_HOME: world.folder('elsewhere') });
  repo.at(repo.env.COPILOT_HOME).write({ 'settings.json': '{"disableAllHooks": true}' });
  repo.run('init', '--agent', 'copilot');
  expect(repo.try('doctor').stdout).toContain('sets disableAllHooks');
});
