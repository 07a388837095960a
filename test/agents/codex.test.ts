import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { expect, inject, test } from 'vitest';
import { learn } from '../support/memory.js';
import { World } from '../support/world.js';
import { call, codex, configure, say, scripted } from './support/codex.js';
import { ISOLATION } from './support/offline.js';

const run = (cmd, more) => scripted('exec_command', { cmd, login: false, ...more });
const patch = (...lines) => ['*** Begin Patch', ...lines, '*** End Patch'].join('\n');
const outputOf = (requests) => requests.reduce((sum, { tokens }) => sum + tokens.output, 0);
const ofKind = (events, wanted) => events.filter(({ kind }) => kind === wanted);

function shop() {
  const repo = new World().repo();
  repo.run('init', '--agent', 'codex');
  repo.commit('Add the cart', { 'src/cart.js': 'exports.total = 1;\n' });
  return repo;
}

/** What Codex itself says of the project's hooks. */
async function listHooks(repo) {
  const [program, ...args] = [...ISOLATION, inject('agentPrograms').codex, 'app-server'];
  const server = spawn(program, args, repo.spawnOptions());
  const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '0' } } });
  for await (const line of createInterface({ input: server.stdout })) {
    const { id, result } = JSON.parse(line);
    if (id === 1) send({ method: 'initialized' });
    if (id === 1) send({ id: 2, method: 'hooks/list', params: { cwds: [repo.path] } });
    if (id !== 2) continue;
    server.stdin.end();
    return result.data[0];
  }
}

test('doctor agrees with Codex on trust, which a linked worktree shares', async () => {
  const repo = shop();
  const complaints = (where) =>
    JSON.parse(where.try('doctor', '--json').stdout)
      .checks.filter(({ name, status }) => name === 'hooks' && status === 'fail')
      .map(({ message }) => message);
  expect(complaints(repo)).toEqual([expect.stringContaining('does not trust this folder')]);

  await codex(repo, 'Hello', [say('Hello.')], { bypassTrust: false });
  expect(repo.refs('refs/backstory/sessions')).toEqual({});
  expect(complaints(repo)).toEqual([expect.stringContaining('silently skips the hooks:')]);

  const { hooks, warnings } = await listHooks(repo);
  expect(warnings).toEqual([]);
  const grant = ({ key, currentHash }) =>
    `[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`;
  const home = configure(repo);
  home.write({
    '.codex/config.toml': [home.read('.codex/config.toml'), ...hooks.map(grant)].join('\n'),
  });
  repo.git('worktree', 'add', '-q', '../linked');
  const linked = repo.at('../linked');
  expect([...complaints(repo), ...complaints(linked)]).toEqual([]);
  const { id } = await codex(linked.at('src'), 'Hello', [say('Hello.')], { bypassTrust: false });
  expect(repo.json('list')).toMatchObject([{ id, agent: 'codex' }]);

  const settings = JSON.parse(repo.read('.codex/hooks.json'));
  settings.hooks.Stop.unshift({ hooks: [{ type: 'command', command: 'true' }] });
  repo.write({ '.codex/hooks.json': JSON.stringify(settings) });
  expect(complaints(repo)).toEqual([expect.stringContaining('skips the hooks for Stop:')]);

  // Personal hooks are trusted in the same way, and are enough.
  repo.run('init', '--global', '--agent', 'codex');
  expect(complaints(home)).toEqual([expect.stringContaining('silently skips the hooks:')]);
  const personal = (await listHooks(repo)).hooks.filter(({ key }) => key.startsWith(home.path));
  home.write({
    '.codex/config.toml': [home.read('.codex/config.toml'), ...personal.map(grant)].join('\n'),
  });
  expect([...complaints(repo), ...complaints(home)]).toEqual([]);
  expect(home.read('.codex/config.toml')).toContain('trust_level = "trusted"');
});

test("a sub-agent is recorded in its parent's session, and a fork pays only for itself", async () => {
  const repo = shop();
  learn(repo, 'Nobody deploys from a laptop', '--deny-command', 'sh deploy.sh');
  const task = { task_name: 'look', message: 'Look around', fork_turns: 'all' };
  const parent = await codex(
    repo,
    'Have a look',
    [
      run('sh deploy.sh'),
      call('spawn_agent', task, 'collaboration'),
      call('wait_agent', { timeout_ms: 60_000 }, 'collaboration'),
      say('All is well.'),
    ],
    { subagent: [run('echo child'), say('Nothing here.')] },
  );
  const events = repo.events(parent.id);
  const bySubagent = events.filter(({ subagent }) => subagent);
  expect(ofKind(bySubagent, 'command')).toMatchObject([{ command: 'echo child', exit: 0 }]);
  expect(ofKind(bySubagent, 'reply')).toMatchObject([{ text: 'Nothing here.' }]);
  expect(ofKind(bySubagent, 'memory')).toMatchObject([{ trigger: 'start' }]);
  expect(ofKind(events, 'prompt')).toMatchObject([{ text: 'Have a look' }]);
  expect(ofKind(events, 'refusal')).toMatchObject([{ by: 'policy', tool: 'Bash' }]);
  expect(ofKind(events, 'interrupt')).toEqual([]);

  const fork = await codex(repo, 'Go on', [say('Done.')], { command: ['fork', parent.id] });
  expect(ofKind(repo.events(fork.id), 'prompt')).toMatchObject([{ text: 'Go on' }]);
  const [{ main, subagents }] = Object.values(repo.json('cost').models);
  const requests = [...parent.requests, ...fork.requests];
  expect(main.output).toBe(outputOf(requests.filter(({ isSubagent }) => !isSubagent)));
  expect(subagents.output).toBe(outputOf(requests.filter(({ isSubagent }) => isSubagent)));
  expect(repo.json('import')).toMatchObject({ imported: 0, updated: 0, unchanged: 2 });
});

test('direct tools: a patch through the shell, a late exit and a refusal count once', async () => {
  const repo = shop();
  learn(repo, 'The lock file is generated', '--deny-path', 'deps.lock');
  const exec = (cmd, more) => call('exec_command', { cmd, login: false, ...more });
  const move = patch(
    ...['*** Update File: src/cart.js', '*** Move to: src/basket.js', '@@'],
    ...['-exports.total = 1;', '+exports.total = 2;'],
  );
  const replies = [
    exec('until [ -e go ]; do sleep 0.1; done; rm go; exit 3', { yield_time_ms: 250 }),
    exec('touch go; while [ -e go ]; do sleep 0.1; done'),
    exec(`apply_patch <<'EOF'\n${move}\nEOF`),
    call('apply_patch', patch('*** Add File: deps.lock', '+left-pad')),
    say('Moved.'),
  ];
  const { id } = await codex(repo, 'Move the cart', replies, { model: 'gpt-5.5' });
  const events = repo.events(id);
  expect(
    ofKind(events, 'command')
      .map(({ exit }) => exit)
      .sort(),
  ).toEqual([0, 3]);
  expect(
    ofKind(events, 'edit')
      .map(({ op, path, added }) => `${op} ${path} ${added}`)
      .sort(),
  ).toEqual(['delete src/cart.js 0', 'write src/basket.js 1']);
  expect(ofKind(events, 'refusal')).toMatchObject([{ by: 'policy', path: 'deps.lock' }]);
});

test("it saves through the MCP server unasked, citing the person's words", async () => {
  const repo = shop();
  const quote = 'we keep money in integer cents';
  const save = scripted('mcp__backstory__save', { text: 'Money is kept in cents', quote });
  const { id } = await codex(repo, `By the way, ${quote}`, [save, say('Saved.')]);
  const [draft] = repo.json('learn', 'list', '--status', 'draft');
  expect(draft.evidence).toMatchObject([{ agent: 'codex', session: id }]);
  expect(ofKind(repo.events(id), 'tool')).toMatchObject([{ tool: 'mcp__backstory__save' }]);
});

test('an ephemeral session is recorded from its hooks alone', async () => {
  const repo = shop();
  const replies = [
    scripted('apply_patch', patch('*** Add File: tax.js', '+exports.rate = 0.2;')),
    run('git add tax.js && git commit -m "Add tax"'),
    say('Added.'),
  ];
  const { id } = await codex(repo, 'Add tax', replies, { command: ['--ephemeral'] });
  expect(repo.events(id).filter(({ kind }) => kind !== 'head')).toMatchObject([
    { kind: 'prompt', text: 'Add tax' },
    { kind: 'edit', path: 'tax.js', added: 1 },
    { kind: 'command', exit: null },
    { kind: 'commit', subject: 'Add tax' },
    { kind: 'reply', text: 'Added.' },
  ]);
});
