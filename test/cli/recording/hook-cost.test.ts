import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { writeScript } from '../../support/team.js';
import { World } from '../../support/world.js';

/** Writes the shadow branches of sessions `from` up to `to`, faster than recording them would. */
function addSessions(repo, from, to) {
  const start = '2026-01-05T10:00:00.000Z';
  const file = (path, value) =>
    `M 100644 inline ${path}\ndata <<END\n${JSON.stringify(value)}\nEND\n`;
  let stream = '';
  for (let number = from; number < to; number++) {
    const header = { format: 1, agent: 'claude-code', id: `old${number}`, author: 'Dev', start };
    stream += `commit refs/backstory/sessions/claude-code/${header.id}\n`;
    stream += `committer Dev <dev@example.com> 1 +0000\ndata 0\n${file('session.json', header)}`;
    stream += file('events/1.jsonl', { id: 'p', at: start, kind: 'prompt', text: 'Work' });
  }
  expect(repo.exec('git', ['fast-import', '--quiet'], stream).status).toBe(0);
  repo.git('pack-refs', '--all');
  expect(repo.json('query', '--recent', String(to + 1)).length).toBeGreaterThanOrEqual(to);
}

/** The repository, with a git that notes each of its runs in `../calls`. */
function watched(repo) {
  const git = repo.exec('sh', ['-c', 'command -v git']).stdout.trim();
  const { root, env } = repo.world;
  writeScript(repo, '../spy/git', `echo >>'${root}/calls'; exec '${git}' "$@"`);
  return repo.withEnv({ PATH: `${root}/spy:${env.PATH}` });
}

test('a turn starts as many git processes with 10,000 sessions as with 10', async () => {
  const repo = new World().repo();
  const gitRunsOfTurn = async (id) => {
    const session = new ClaudeSession(watched(repo), id).turn('Warm the caches');
    await repo.world.settle();
    repo.write({ '../calls': '' });
    session.turn('Fix the cart');
    await repo.world.settle();
    expect(repo.json('view', id).prompts).toHaveLength(2);
    return repo.read('../calls').length;
  };
  addSessions(repo, 0, 10);
  const withFew = await gitRunsOfTurn('few');
  addSessions(repo, 10, 10_000);
  expect(withFew).toBeGreaterThan(0);
  expect(await gitRunsOfTurn('many')).toBe(withFew);
});

test('switched off, a hook reads not even its input, and starts no git', async () => {
  const repo = watched(new World().repo());
  const off = repo.withEnv({ BACKSTORY_CAPTURE: '0', BACKSTORY_RECALL: '0' });
  // Its input never ends, so reading it would never end either.
  const hook = spawn('backstory', ['log', 'Stop'], off.spawnOptions());
  expect(await once(hook, 'exit')).toEqual([0, null]);
  expect([repo.exists('../calls'), repo.exists('.git/backstory')]).toEqual([false, false]);
});
