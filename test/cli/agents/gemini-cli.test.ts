import { join } from 'node:path';
import { expect, test } from 'vitest';
import { learn } from '../../support/memory.js';
import { eventsByKind, fireHook, linesOf, recordsOf } from '../../support/samples.js';
import { sampleFor, textsOf } from '../../support/samples.js';
import { Team } from '../../support/team.js';
import { World } from '../../support/world.js';

const ID = '7fe43b19-547d-4e87-8ab8-dde0b76696a5';
const CHATS = '.gemini/tmp/shop/chats';
const MAIN = 'session-2026-12-25T17-26-7fe43b19.jsonl';
const SUBAGENT = `${ID}/266950d4-8777-449b-9746-7ea77667fac9.jsonl`;
const PROMPTS = [
  'Make the cart total respect quantities, add a discount helper, and commit.',
  'no, use integer cents instead of floats for money',
];

const fire = (repo, payload) => fireHook(repo, 'gemini-cli', payload.hook_event_name, payload);
const hook = (repo, hook_event_name, fields) =>
  fire(repo, { session_id: ID, cwd: repo.path, hook_event_name, ...fields });
const payloadsIn = (repo, name) => recordsOf(sampleFor(repo, `gemini-cli/${name}`));

/** With `lines`, only so much of the main transcript has been written yet. */
function writeSample(repo, lines = Infinity) {
  const [main, subagent] = [MAIN, SUBAGENT].map((name) => payloadsIn(repo, `transcripts/${name}`));
  repo.at(repo.world.home).write({
    [`${CHATS}/${MAIN}`]: linesOf(main.slice(0, lines)),
    [`${CHATS}/${SUBAGENT}`]: linesOf(subagent),
    '.gemini/tmp/shop/.project_root': repo.path,
  });
}

function expectTheSample(repo) {
  const ofKind = eventsByKind(repo, ID);
  expect(repo.json('list')).toMatchObject([{ id: ID, agent: 'gemini-cli' }]);
  // Compression repeats the second prompt, and a sub-agent's prompt is the model's.
  expect(textsOf(ofKind('prompt'))).toEqual(PROMPTS);
  expect(textsOf(ofKind('reply').filter(({ subagent }) => !subagent))).toEqual([
    'I will read the cart first.',
    'Editing the cart.',
    'The total now multiplies by quantity, discount() is added, and both are committed.',
    'Switching to cents.',
    'The total now uses integer cents, and that is committed.',
  ]);
  // PreCompress fires before every request.
  expect(ofKind('compaction')).toHaveLength(1);
  expect(ofKind('edit').map(({ path }) => path)).toEqual([
    'src/cart.js',
    'src/discount.js',
    'src/cart.js',
  ]);
  expect(ofKind('tool')).toMatchObject([
    { tool: 'read_file', error: 'File not found: src/prices.js' },
    { tool: 'invoke_agent' },
  ]);
  // The first has the status "success".
  expect(ofKind('command')).toMatchObject([
    { exit: 1, failed: true, output: 'cat: test/cart.test.js: No such file or directory' },
    { exit: 0, output: '3 src/cart.js\n  1 src/discount.js\n  4 total' },
    { command: 'grep -rn "total(" src', subagent: expect.any(String) },
    { kinds: ['git'] },
    { kinds: ['git'] },
  ]);
  expect(ofKind('commit').map(({ sha }) => sha)).toEqual(['aaa49f0', '6f9a4e4']);
  // Eleven requests of its own and two of the sub-agent's, each with 1,000 cached and 7 of thought.
  expect(repo.json('cost').models['gemini-2.5-pro']).toMatchObject({
    main: { input: 756_600 - 11_000, cacheRead: 11_000, output: 628 + 77 },
    subagents: { input: 11_500 - 2000, cacheRead: 2000, output: 115 + 14 },
  });
  const stored = repo.everyObject();
  for (const text of ['vendor text', 'Locating the total', 'state_snapshot', 'untrusted_context']) {
    expect(stored).not.toContain(text);
  }
}

test('a real transcript, with a sub-agent, a resume and a compression, is read once over', () => {
  const repo = new World().repo();
  writeSample(repo);
  expect(repo.json('import')).toMatchObject({ imported: 1, skippedLines: { torn: 0, unknown: 0 } });
  expectTheSample(repo);

  // `--session-file` copies a history under a new id.
  const { main } = repo.json('cost');
  const copy = sampleFor(repo, `gemini-cli/transcripts/${MAIN}`).replaceAll(ID, 'the-copy');
  repo.at(repo.world.home).write({ [`${CHATS}/session-copy.jsonl`]: copy });
  expect(repo.json('import').imported).toBe(1);
  expect(repo.json('cost').main).toEqual(main);
});

test("its hooks give the same session, though a resume's SessionStart names a stub", async () => {
  const repo = new World().repo();
  const linesAtTurnEnds = [49, Infinity];
  writeSample(repo, 3);
  for (const payload of payloadsIn(repo, 'hooks.jsonl')) {
    if (payload.hook_event_name === 'AfterAgent') writeSample(repo, linesAtTurnEnds.shift());
    const answer = fire(repo, payload);
    if (payload.hook_event_name !== 'BeforeAgent') expect(answer).toBeUndefined();
    if (payload.hook_event_name === 'SessionEnd') await repo.world.settle();
  }
  expectTheSample(repo);
  expect(repo.json('import')).toMatchObject({ imported: 0, updated: 0, unchanged: 1 });
});

test('Esc, /clear and three SessionEnds lose and double nothing, and the end pushes', async () => {
  const team = new Team();
  const repo = team.member('ana');
  for (const payload of payloadsIn(repo, 'hooks-extra.jsonl')) fire(repo, payload);
  await repo.world.settle();

  expect(textsOf(eventsByKind(repo, '3c62')('prompt'))).toEqual(['hello', 'slow one']);
  expect(textsOf(eventsByKind(repo, '6b23')('prompt'))).toEqual(['third']);
  expect(eventsByKind(repo, '8dfb')('tool')).toMatchObject([{ tool: 'mcp_memory_search' }]);
  // The agent's own `git push` runs no git hook.
  expect(team.live().map((id) => id.slice(0, 4))).toContain('3c62');
});

test('rules go with the first prompt, and a warning follows its tool', () => {
  const repo = new World().repo();
  const rule = 'Nobody deploys from a laptop';
  learn(repo, rule, '--deny-command', 'sh deploy.sh', '--warn');
  const told = (answer) => answer?.hookSpecificOutput;

  expect(hook(repo, 'SessionStart', { source: 'startup' })).toBeUndefined();
  const prompt = '<hook_context>From another tool</hook_context>\n\nPaint the button';
  expect(told(hook(repo, 'BeforeAgent', { prompt }))).toEqual({
    hookEventName: 'BeforeAgent',
    additionalContext: expect.stringContaining(rule),
  });
  expect(hook(repo, 'BeforeAgent', { prompt: 'Make it darker' })).toBeUndefined();

  const call = { tool_name: 'run_shell_command', tool_input: { command: 'sh deploy.sh' } };
  expect(hook(repo, 'BeforeTool', call)).toBeUndefined();
  const tool_response = { llmContent: 'Output: (empty)' };
  expect(told(hook(repo, 'AfterTool', { ...call, tool_response }))).toEqual({
    hookEventName: 'AfterTool',
    additionalContext: expect.stringContaining('That goes against a team rule'),
  });
  hook(repo, 'SessionEnd');
  expect(textsOf(eventsByKind(repo, ID)('prompt'))).toEqual(['Paint the button', 'Make it darker']);
});

test('the timeout is in milliseconds, and doctor names an untrusted folder and hooks that are off', () => {
  const repo = new World().repo();
  const home = repo.at(repo.world.home);
  repo.run('init', '--agent', 'gemini-cli');
  const { hooks } = JSON.parse(repo.read('.gemini/settings.json'));
  const timeouts = Object.values(hooks).map(([group]) => group.hooks[0].timeout);
  expect(new Set(timeouts)).toEqual(new Set([10_000]));

  const doctor = () => repo.try('doctor').stdout;
  const trust = (rules) => home.write({ '.gemini/trustedFolders.json': JSON.stringify(rules) });
  expect(doctor()).toContain('does not trust this folder');
  trust({ [join(repo.world.root, 'sibling')]: 'TRUST_PARENT' });
  expect(doctor()).not.toContain('does not trust this folder');
  trust({ [repo.world.root]: 'TRUST_FOLDER', [repo.path]: 'DO_NOT_TRUST' });
  expect(doctor()).toContain('does not trust this folder');
  trust({ [repo.path]: 'TRUST_FOLDER' });
  home.write({ '.gemini/settings.json': '// Mine\n{"hooksConfig": {"enabled": false}}' });
  expect(doctor()).toContain('hooksConfig.enabled');
});
