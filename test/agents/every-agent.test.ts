/**
 * A driver gives its real agent one prompt: `drive(repo, prompt, steps, {resume})`. The model takes
 * the steps, each `{run}`, `{edit, before, after}` or `{say}`. It returns the session's `id` and
 * the main thread's `requests`, each with the `text` of its messages, its `whole` body, and the
 * `tokens` that the model reported. `drive.lacksMcp` is set where the pinned version has no MCP.
 */
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { withoutBackstory } from '../support/bare-path.js';
import { learn } from '../support/memory.js';
import { loadByAgent } from '../support/story.js';
import { World } from '../support/world.js';

const drivers = await loadByAgent(join(import.meta.dirname, 'drivers'));

const TASK = 'Fix the rounding bug in the cart total';
const EDIT = {
  edit: 'src/total.js',
  before: 'exports.total = (a, b) => a + b;',
  after: 'exports.total = (a, b) => Math.round((a + b) * 100) / 100;',
};
const FACT = 'Invoice totals are integer cents, so round the tax once, at the end';
const RULE = 'Nobody deploys from a laptop';

/** Claude Code's hooks are always there too, since some agents run them. */
function shopFor(agent) {
  const repo = new World().repo();
  repo.run('init', '--agent', 'claude-code', '--agent', agent);
  repo.commit('Add the cart', { [EDIT.edit]: `${EDIT.before}\n`, 'deploy.sh': 'touch deployed\n' });
  return repo;
}

function sumOf(requests, field) {
  return requests.reduce((sum, { tokens }) => sum + tokens[field], 0);
}

describe.each(drivers)('the real %s', (agent, drive) => {
  test('is recorded once, with its edit, failure, commit and tokens', async () => {
    const repo = shopFor(agent);
    const first = await drive(repo, TASK, [
      EDIT,
      { run: 'node missing.js' },
      { run: 'git commit -am "Round the total"' },
      { say: 'It is rounded.' },
    ]);
    const { id } = first;
    const ref = `refs/backstory/sessions/${agent}/${id}`;
    // No backstory command has run since: the hooks alone did this.
    expect(repo.git('show', `${ref}:summary.txt`)).toContain(TASK);
    const second = await drive(repo, 'Thank you', [{ say: 'Any time.' }], { resume: id });

    const events = repo.events(id);
    const ofKind = (wanted) => events.filter(({ kind }) => kind === wanted);
    expect(Object.keys(repo.refs('refs/backstory/sessions'))).toEqual([ref]);
    expect(ofKind('prompt').map(({ text }) => text)).toEqual([TASK, 'Thank you']);
    expect(ofKind('reply').map(({ text }) => text)).toEqual(['It is rounded.', 'Any time.']);
    expect(ofKind('edit')).toMatchObject([{ path: EDIT.edit, added: 1, removed: 1 }]);
    expect(ofKind('command')).toMatchObject([
      { command: 'node missing.js', exit: 1, failed: true },
      { exit: 0, failed: false },
    ]);
    expect(ofKind('commit')).toMatchObject([{ subject: 'Round the total' }]);
    for (const target of ['HEAD', `${EDIT.edit}:1`]) {
      expect(repo.json('why', target).sessions).toMatchObject([{ id, prompt: TASK }]);
    }

    const requests = [...first.requests, ...second.requests];
    const tokens = ['input', 'output', 'cacheRead'].map((field) => [field, sumOf(requests, field)]);
    expect(Object.values(repo.json('cost').models)).toMatchObject([
      { main: Object.fromEntries(tokens) },
    ]);
    expect(repo.json('import')).toMatchObject({ imported: 0, updated: 0, unchanged: 1 });
    expect(repo.json('view', id).activity.gaps).toBeUndefined();
    repo.expectSound();
  });

  test('is told a learning and of the MCP server, and is stopped by a guard', async () => {
    const repo = shopFor(agent);
    const fact = learn(repo, FACT);
    const rule = learn(repo, RULE, '--deny-command', 'sh deploy.sh', '--deny-path', 'src/');
    const prompt = 'Add tax to the invoice total, and ship it';
    const steps = [{ run: 'sh deploy.sh' }, EDIT, { run: 'touch allowed' }, { say: 'I may not.' }];
    const { id, requests } = await drive(repo, prompt, steps);

    expect(requests[0].text.split(FACT)).toHaveLength(2);
    expect(requests[0].text).toContain(RULE);
    if (!drive.lacksMcp) expect(requests[0].whole).toContain('before you investigate a bug');
    expect(requests[1].text).toContain('Stopped by a team rule in Backstory');
    expect(['deployed', 'allowed'].filter((name) => repo.exists(name))).toEqual(['allowed']);
    expect(repo.read(EDIT.edit)).toBe(`${EDIT.before}\n`);

    const events = repo.events(id);
    const ofKind = (wanted) => events.filter(({ kind }) => kind === wanted);
    expect(ofKind('prompt').map(({ text }) => text)).toEqual([prompt]);
    expect(ofKind('refusal').map(({ by }) => by)).toEqual(['policy', 'policy']);
    expect(ofKind('edit')).toEqual([]);
    expect(new Set(ofKind('memory').flatMap(({ items }) => items))).toEqual(new Set([fact, rule]));
    expect(JSON.stringify(events)).not.toContain(FACT);
    expect(repo.json('learn', 'list', '--status', 'draft')).toEqual([]);
  });

  test('stores neither a turn with capture off nor what a script had Backstory print', async () => {
    const repo = shopFor(agent);
    repo.commit('Script', { 'history.sh': 'echo PRINTED; backstory list\n' });
    const off = repo.withEnv({ BACKSTORY_CAPTURE: '0' });
    const { id } = await drive(off, 'Plan the Zurich closure', [{ say: 'Zurich is planned.' }]);
    const steps = [{ run: 'sh history.sh' }, { run: 'node -p 6*7' }, { say: 'Done.' }];
    const { requests } = await drive(repo, TASK, steps, { resume: id });

    expect(requests.at(-1).text).toContain('PRINTED');
    expect(repo.json('view', id).prompts.at(-1)).toBe(TASK);
    expect(repo.events(id).filter(({ kind }) => kind === 'command')).toMatchObject([
      expect.not.objectContaining({ output: expect.any(String) }),
      { output: '42' },
    ]);
    expect(repo.everyObject()).not.toContain('Zurich');
  });

  test('with personal hooks is recorded in a subdirectory, and once beside those of the project', async () => {
    const repo = new World().repo();
    repo.commit('Add the cart', { 'src/cart.js': '' });
    repo.run('init', '--global', '--agent', 'claude-code', '--agent', agent);
    learn(repo, FACT);
    const prompt = 'Add tax to the invoice total';
    const expectOnce = async (place) => {
      const { id, requests } = await drive(place, prompt, [
        { run: 'node -p 6*7' },
        { say: 'Done.' },
      ]);
      expect(requests.at(-1).text.split(FACT)).toHaveLength(2);
      if (!drive.lacksMcp) expect(requests[0].whole).toContain('before you investigate a bug');
      const kinds = repo.events(id).map(({ kind }) => kind);
      const once = ['prompt', 'memory', 'command', 'reply'];
      expect(kinds.filter((kind) => once.includes(kind)).sort()).toEqual(once.sort());
    };
    await expectOnce(repo.at('src'));
    repo.run('init', '--agent', 'claude-code', '--agent', agent);
    await expectOnce(repo);
    expect(repo.json('list').map((session) => session.agent)).toEqual([agent, agent]);
  });

  test('works as before where backstory is not installed', async () => {
    const repo = shopFor(agent);
    const steps = [{ run: 'echo made > made.txt' }, { say: 'Done.' }];
    await drive(withoutBackstory(repo, 'unshare'), 'Make a file', steps);
    expect(repo.read('made.txt')).toBe('made\n');
    expect(repo.refs()).toEqual({});
  });
});
