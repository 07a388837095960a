import { expect, test } from 'vitest';
import { serveGit } from '../../support/git-http.js';
import { filesHolding, idsIn, imported, Team, writeScript } from '../../support/team.js';

const TOKEN = 'plum4cake';

test("over HTTP, a URL's credential is used, and never printed or stored", async () => {
  const team = new Team();
  const server = await serveGit(team.world, { token: TOKEN });
  const plain = server.urlOf(team.remote);
  const bob = team.world.repo('bob');
  team.url = plain.replace('//', `//ann:${TOKEN}@`);
  const ann = team.reader('ann');
  let printed = '';
  const run = (repo, ...args) => {
    const { status, stdout, stderr } = repo.try(...args);
    printed += stdout + stderr;
    return status;
  };

  for (const id of ['folded', 'gone']) imported(ann, id);
  expect(run(ann, 'share', 'origin', '--existing', '--yes')).toBe(0);
  expect(run(ann, 'sweep', '--keep=0', '--json')).toBe(0);
  expect(run(ann, 'purge', 'gone', '--yes')).toBe(0);
  imported(ann, 'live');
  ann.commit('More');
  ann.git('push', '-q');
  await team.world.settle();
  expect(team.live()).toEqual(['live']);

  expect(run(bob, 'share', team.url, '--yes')).toBe(2);
  expect(run(bob, 'sync', plain)).toBe(1);
  expect(run(bob, 'sync', plain.replace('//', `//${TOKEN}-expired@`))).toBe(1);
  expect(run(bob, 'sync', team.url, '--json')).toBe(0);
  expect(idsIn(bob)).toEqual(['folded', 'live']);

  // With no terminal, nobody is there to answer.
  const askpass = writeScript(bob, '.git/askpass', 'touch .git/asked; sleep 600');
  expect(run(bob.withEnv({ GIT_ASKPASS: askpass, SSH_ASKPASS: askpass }), 'sync')).toBe(1);
  expect(bob.exists('.git/asked')).toBe(false);

  await server.stop();
  expect(run(bob, 'sync', team.url)).toBe(1);
  expect(bob.json('status').remotes).toMatchObject([{ url: plain }]);
  for (const command of ['sync', 'status', 'doctor']) run(ann, command);
  expect(printed).toContain(plain);
  expect(printed).not.toContain(TOKEN);
  expect(filesHolding(bob, TOKEN)).toEqual([]);
  expect(filesHolding(ann, TOKEN).filter((path) => !path.startsWith('.git/logs/'))).toEqual([
    '.git/config',
  ]);
  expect(ann.read('.git/config').split(TOKEN)).toHaveLength(2);
  expect(team.remote.everyObject()).not.toContain(TOKEN);
});
