import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { learn } from '../../support/memory.js';
import { standIns, STORY } from '../../support/story.js';
import { World } from '../../support/world.js';

const agents = await standIns();
const FACT = 'Invoice totals are integer cents, so round the tax once, at the end';
const SECRET = STORY.failure.output.split(' ').at(-1);

test('every agent that the program knows has a stand-in', () => {
  const { stderr } = new World().repo().try('init', '--agent', 'none');
  const known = /Choose from: (.*)\./.exec(stderr)[1].split(', ');
  expect(known.sort()).toEqual(agents.map(([name]) => name).sort());
});

test("a user's home with every agent's sessions gives each of them once", () => {
  const repo = new World().repo();
  const home = repo.world.folder('backup');
  const written = agents.map(([agent, standIn]) => {
    return `${agent} ${standIn.write(repo.withEnv({ HOME: home })).id}`;
  });
  expect(repo.json('import', home)).toMatchObject({ imported: agents.length, failed: [] });
  const listed = repo.json('list').map(({ agent, id }) => `${agent} ${id}`);
  expect(listed.sort()).toEqual(written.sort());
});

describe.each(agents)('%s', (agent, { write, hooks, lacks = [] }) => {
  test('a past session is imported once, whole, and without what may not be stored', () => {
    const repo = new World().repo();
    const { id } = write(repo);
    expect(repo.json('import')).toMatchObject({
      imported: 1,
      skippedLines: { torn: 0, unknown: 0 },
    });
    expect(repo.json('list')).toMatchObject([{ id, agent, files: [STORY.edit.path] }]);

    const events = repo.events(id);
    const ofKind = (wanted) => events.filter(({ kind }) => kind === wanted);
    expect(ofKind('prompt').map(({ text }) => text)).toEqual([STORY.prompt]);
    expect(ofKind('reply').map(({ text }) => text)).toEqual([STORY.reply]);
    expect(ofKind('edit')).toMatchObject([{ path: STORY.edit.path, added: 1, removed: 1 }]);
    const commands = ofKind('command').filter(({ kinds }) => !kinds.includes('other'));
    expect(commands.map(({ command }) => command)).toEqual([
      STORY.failure.command,
      STORY.commit.command,
    ]);
    if (!lacks.includes('output')) {
      expect(commands.map(({ failed }) => failed)).toEqual([true, false]);
      expect(ofKind('commit')).toMatchObject([{ sha: '1a2b3c4' }]);
    }
    const counted = Object.values(repo.json('cost').models).map(({ main }) => main);
    expect(counted).toMatchObject(lacks.includes('tokens') ? [] : [STORY.tokens]);

    const stored = repo.everyObject();
    for (const text of [SECRET, STORY.unstored, repo.path]) expect(stored).not.toContain(text);
    const refs = repo.refs();
    expect(repo.json('import')).toMatchObject({ imported: 0, updated: 0, unchanged: 1 });
    expect(repo.refs()).toEqual(refs);
    repo.expectSound();
  });

  test('its file is recognised when named, and its code is linked', () => {
    const repo = new World().repo();
    const { id, path } = write(repo.withEnv({ HOME: repo.world.folder('backup') }));
    expect(repo.json('import', path).imported).toBe(1);
    expect(repo.json('list')).toMatchObject([{ id, agent }]);
    repo.commit('Round', { [STORY.edit.path]: `${STORY.edit.after}\n` });
    expect(repo.json('why', `${STORY.edit.path}:1`).sessions).toMatchObject([
      { id, prompt: STORY.prompt },
    ]);
  });

  test("another repository's session is left alone", () => {
    const world = new World();
    write(world.repo('other'));
    expect(world.repo().json('import').imported).toBe(0);
  });

  if (!hooks) return;

  test.each([[[]], [['--local']]])('init %j is idempotent, and uninstall undoes it', (flags) => {
    const repo = new World().repo();
    const entries = () => fs.readdirSync(repo.path).sort();
    const before = entries();
    repo.run('init', '--agent', agent, ...flags);
    const again = repo.json('init', '--agent', agent, ...flags).agents[0].files;
    expect(new Set(again.map(({ action }) => action))).toEqual(new Set(['unchanged']));
    for (const { path } of again) {
      expect(fs.readFileSync(join(repo.path, path), 'utf8')).not.toContain(repo.world.root);
    }
    expect(repo.git('status', '--porcelain') === '').toBe(flags.includes('--local'));
    repo.run('uninstall');
    expect(entries()).toEqual(before);
  });

  test('a related prompt recalls a learning, and a guard denies', () => {
    const repo = new World().repo();
    learn(repo, FACT);
    learn(repo, 'Nobody deploys from a laptop', '--deny-command', 'sh deploy.sh');
    const fire = ([event, payload]) => {
      const args = ['log', event, '--agent', agent];
      const { status, stdout, stderr } = repo.exec('backstory', args, JSON.stringify(payload));
      expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
      return stdout;
    };
    expect(fire(hooks.prompt(repo, 'Make the login button blue'))).not.toContain(FACT);
    expect(fire(hooks.prompt(repo, 'Add tax to the invoice total'))).toContain(FACT);
    expect(fire(hooks.command(repo, 'ls'))).toBe('');
    expect(hooks.denies(JSON.parse(fire(hooks.command(repo, 'sh deploy.sh'))))).toBe(true);
  });
});
