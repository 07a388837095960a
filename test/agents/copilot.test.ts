import { expect, test } from 'vitest';
import { learn } from '../support/memory.js';
import { World } from '../support/world.js';
import { call, say } from './support/chat-model.js';
import { copilot } from './support/copilot.js';

const RULE = 'Nobody deploys from a laptop';
const bash = (command, more) => call('bash', { command, description: 'Run it', ...more });
const task = (prompt) =>
  call('task', {
    name: 'look',
    agent_type: 'general-purpose',
    description: 'Look',
    prompt,
    mode: 'sync',
  });
const ofKind = (events, wanted) => events.filter(({ kind }) => kind === wanted);

function shopWith(agent) {
  const repo = new World().repo();
  repo.run('init', '--agent', agent);
  repo.commit('Add the cart', { 'src/cart.js': '1\n', 'deploy.sh': 'touch deployed\n' });
  learn(repo, RULE, '--deny-command', 'sh deploy.sh', '--deny-path', 'deps.lock');
  return repo;
}

test.each(['copilot', 'claude-code'])(
  'with the hooks of %s alone, a session and its sub-agents are one Copilot session',
  async (agent) => {
    const repo = shopWith(agent);
    const replies = [
      call('create', { path: `${repo.path}/deps.lock`, file_text: 'left-pad' }),
      bash('sleep 1; exit 4', { mode: 'async', shellId: 'slow' }),
      call('read_bash', { shellId: 'slow', delay: 30 }),
      task('First helper'),
      say('All is well.'),
    ];
    const subagents = {
      'First helper': [bash('echo child'), task('Second helper'), say('Nothing here.')],
      'Second helper': [bash('sh deploy.sh'), say('I may not.')],
    };
    const { id, requests } = await copilot(repo, 'Have a look', replies, { subagents });
    expect(requests[0].text.split(RULE)).toHaveLength(2);
    expect(requests.find(({ thread }) => thread === 'subagent').text).toContain(RULE);
    expect(['deployed', 'deps.lock'].filter((name) => repo.exists(name))).toEqual([]);

    const ref = `refs/backstory/sessions/copilot/${id}`;
    const [events, sessions] = [repo.events(id), repo.refs('refs/backstory/sessions')];
    expect(Object.keys(sessions)).toEqual([ref]);
    expect(ofKind(events, 'prompt')).toMatchObject([{ text: 'Have a look' }]);
    expect(ofKind(events, 'command')).toMatchObject([
      { command: 'sleep 1; exit 4', exit: null },
      { command: 'sleep 1; exit 4', exit: 4 },
      { command: 'echo child', subagent: expect.any(String) },
    ]);
    expect(ofKind(events, 'refusal')).toMatchObject([{ path: 'deps.lock' }, { tool: 'bash' }]);
    expect(ofKind(events, 'usage').map(({ output }) => output)).toEqual(
      requests.map(({ tokens }) => tokens.output),
    );
    expect(repo.json('import')).toMatchObject({ imported: 0, updated: 0, unchanged: 1 });
  },
);

test('doctor agrees with Copilot on trust, and a subdirectory has the hooks and the server', async () => {
  const repo = shopWith('copilot');
  const doctor = () => repo.try('doctor').stdout;
  await copilot(repo, 'Hello', [say('Hello.')], { isTrusted: false });
  expect(repo.refs('refs/backstory/sessions')).toEqual({});
  expect(doctor()).toContain('Copilot does not trust this folder');

  const config = `// Managed automatically.\n${JSON.stringify({ trustedFolders: [repo.world.root] })}`;
  repo.at(repo.world.home).write({ '.copilot/config.json': config });
  expect(doctor()).not.toContain('Copilot does not trust this folder');
  const quote = 'we keep money in integer cents';
  const replies = [
    call('backstory-save', { text: 'Money is kept in cents', quote }),
    say('Saved.'),
  ];
  const { id } = await copilot(repo.at('src'), `By the way, ${quote}`, replies, {
    isTrusted: false,
  });
  expect(repo.json('list')).toMatchObject([{ id, agent: 'copilot' }]);
  const [draft] = repo.json('learn', 'list', '--status', 'draft');
  expect(draft.evidence).toMatchObject([{ agent: 'copilot', session: id }]);
});

test('personal hooks need no trust in the folder', async () => {
  const repo = new World().repo();
  repo.run('init', '--global', '--agent', 'copilot');
  expect(repo.try('doctor').stdout).not.toContain('Copilot does not trust');
  const { id } = await copilot(repo, 'Hello', [say('Hello.')], { isTrusted: false });
  expect(repo.json('list')).toMatchObject([{ id, agent: 'copilot' }]);
});

test("Claude Code's shared and local hooks together stand in once", async () => {
  const repo = shopWith('claude-code');
  repo.run('init', '--local', '--agent', 'claude-code');
  const { id, requests } = await copilot(repo, 'Ship it', [
    bash('sh deploy.sh'),
    say('I may not.'),
  ]);
  expect(requests[0].text.split(RULE)).toHaveLength(2);
  expect(ofKind(repo.events(id), 'refusal')).toHaveLength(1);
});
