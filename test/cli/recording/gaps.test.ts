import * as fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { onRelease } from '../../support/released.js';
import { answered, asked, event, rollout, script } from '../../support/rollouts.js';
import { linesOf } from '../../support/samples.js';
import { standIns } from '../../support/story.js';
import { World } from '../../support/world.js';

const agents = Object.fromEntries(await standIns());
const LOST = '2 records that were not understood and 1 tool call with no result (Bash, hologram)';

function changedFormat(repo, options) {
  const session = new ClaudeSession(repo, 'changed', options).prompt('Add the tax');
  session.write('src/tax.js', 'export const rate = 0.2;\n');
  session.line('hologram', {});
  session.line('hologram', {});
  session.call('Bash', { command: 'npm test' });
  return session.reply('Added.');
}

test.each([
  ['imported', { hooks: false }],
  ['recorded by hooks', {}],
])('import, doctor and review tell what a session lacks that was %s', async (_how, options) => {
  const repo = new World().repo();
  changedFormat(repo, options);
  await repo.world.settle();
  expect(repo.run('import')).toContain(`from claude-code session changed: ${LOST}.`);
  const refs = repo.refs();
  expect(repo.json('import')).toMatchObject({
    unchanged: 1,
    skippedLines: { unknown: 2 },
    gaps: [{ id: 'changed', unknownRecords: 2, callsWithoutResult: 1 }],
  });
  expect(repo.refs()).toEqual(refs);

  const { checks } = JSON.parse(repo.try('doctor', '--json').stdout);
  expect(checks.filter(({ name }) => name === 'formats')).toMatchObject([
    { status: 'warn', message: `Work may be missing from 1 recent claude-code session: ${LOST}.` },
  ]);
  repo.git('checkout', '-qb', 'tax');
  repo.commit('Tax', { 'src/tax.js': 'export const rate = 0.2;\n' });
  expect(repo.json('review', '--base', 'main').problems).toEqual([expect.stringContaining(LOST)]);
  expect(repo.run('review', '--base', 'main', '--format', 'markdown')).toContain('is incomplete');
});

test('a call that is still running, or whose result comes late, is no gap', () => {
  const repo = new World().repo();
  const session = new ClaudeSession(repo, 'busy', { hooks: false }).prompt('Test it');
  const late = session.call('Bash', { command: 'ls' });
  session.reply('Waiting.').result(late, 'src', { stdout: 'src' });
  session.call('Bash', { command: 'npm test' });
  expect(repo.json('import')).not.toHaveProperty('gaps');
  expect(repo.json('view', 'busy').activity).not.toHaveProperty('gaps');
});

test('a session that the release stored gains its gaps, and nothing else', (context) => {
  const repo = new World().repo();
  changedFormat(repo, { hooks: false });
  onRelease(repo, context).run('import');
  const before = repo.events('changed');
  repo.run('import');
  const events = repo.events('changed');
  expect(events.filter(({ gap }) => !gap)).toEqual(before);
  expect(events.filter(({ gap }) => gap)).toHaveLength(3);
});

test('a teammate on the release syncs and reads new agents, and sessions with gaps', (context) => {
  const world = new World();
  const [ann, remote] = [world.repo('ann'), world.folder('remote.git')];
  ann.git('init', '-q', '--bare', remote);
  const bob = onRelease(world.repo('bob', { user: 'Bob' }), context);
  for (const person of [ann, bob]) {
    person.git('remote', 'add', 'origin', remote);
    person.run('init', '--agent', 'claude-code');
    person.run('share', 'origin', '--existing', '--yes');
  }
  const ids = ['changed', agents.pi.write(ann).id, agents.antigravity.write(ann).id];
  changedFormat(ann, { hooks: false });
  ann.run('import');
  for (const person of [ann, bob]) {
    expect(person.try('sync', '--all')).toMatchObject({ status: 0, stderr: '' });
  }
  expect(
    bob
      .json('list')
      .map(({ id }) => id)
      .sort(),
  ).toEqual(ids.sort());
  for (const id of ids) expect(bob.try('view', id)).toMatchObject({ status: 0, stderr: '' });
});

describe('every agent', () => {
  const appending =
    (...records) =>
    (text) =>
      text + linesOf(records);
  const inMessages =
    (...more) =>
    (text) => {
      const document = JSON.parse(text);
      return JSON.stringify({ ...document, messages: [...document.messages, ...more] });
    };
  const said = (content) => ({ type: 'message', message: { role: 'assistant', content } });
  const planner = { source: 'MODEL', type: 'PLANNER_RESPONSE' };
  const CHANGES = {
    copilot: appending(
      { type: 'hologram.shown' },
      { type: 'tool.execution_start', data: { toolCallId: 'x', toolName: 'lost' } },
      { type: 'assistant.message', data: { content: 'On.' } },
    ),
    'gemini-cli': appending(
      { id: 'x1', type: 'hologram' },
      { id: 'x2', type: 'gemini', toolCalls: [{ name: 'lost', status: 'executing' }] },
      { id: 'x3', type: 'gemini', content: 'On.' },
    ),
    pi: appending({ type: 'hologram' }, said([{ type: 'toolCall', name: 'lost' }]), said([])),
    antigravity: appending(
      { step_index: 50, source: 'SYSTEM', type: 'HOLOGRAM' },
      { step_index: 51, ...planner, tool_calls: [{ name: 'lost' }] },
      { step_index: 53, ...planner },
    ),
    amp: inMessages(
      {
        role: 'assistant',
        content: [{ type: 'hologram' }, { type: 'tool_use', id: 'x', name: 'lost' }],
      },
      { role: 'assistant', content: 'On.' },
    ),
    cursor: appending({ type: 'hologram' }),
  };

  test.each(Object.entries(CHANGES))('%s', (agent, change) => {
    const repo = new World().repo();
    const { path } = agents[agent].write(repo);
    expect(repo.json('import')).not.toHaveProperty('gaps');
    fs.writeFileSync(path, change(fs.readFileSync(path, 'utf8')));
    // Cursor's transcripts have no results at all.
    const callsWithoutResult = agent === 'cursor' ? 0 : 1;
    expect(repo.json('import').gaps).toMatchObject([
      { agent, unknownRecords: 1, callsWithoutResult },
    ]);
  });

  test('codex', () => {
    const repo = new World().repo();
    const [unanswered] = script('a', 'text(1)', []);
    const text = rollout(
      { id: 'new', cwd: repo.path },
      asked('Go'),
      event('hologram_shown'),
      [['response_item', { type: 'hologram_call' }], unanswered],
      script('b', 'await tools.exec_command({cmd: load("next")})', []),
      answered('On.'),
    );
    repo.write({ '../new.jsonl': text });
    expect(repo.json('import', '../new.jsonl').gaps).toMatchObject([
      { callsWithoutResult: 1, names: ['exec', 'hologram_call', 'hologram_shown', 'script'] },
    ]);
  });

  test('opencode', () => {
    const repo = new World().repo();
    const message = (id, ...parts) => ({
      info: { id, role: 'assistant', time: { created: 2 } },
      parts,
    });
    const stuck = { type: 'tool', tool: 'lost', state: { status: 'running' } };
    const exported = {
      info: { id: 'ses_1', directory: repo.path, time: { created: 1 } },
      messages: [
        message(
          'msg_1',
          { type: 'text', text: 'Hello', time: { end: 3 } },
          { type: 'hologram' },
          stuck,
        ),
        message('msg_2', stuck),
      ],
    };
    repo.write({ '../session.json': JSON.stringify(exported) });
    expect(repo.json('import', '../session.json').gaps).toMatchObject([
      { unknownRecords: 1, callsWithoutResult: 1 },
    ]);
  });
});
