import { expect, test } from 'vitest';
import { daysLater } from '../../support/days-later.js';
import { startGitea } from '../../support/gitea.js';
import { serveProxy } from '../../support/proxy.js';
import { push } from '../../support/pushing.js';
import { filesHolding, idsIn, reachableText } from '../../support/team.js';
import { Clock, WorkingAgent } from '../../support/working-agent.js';
import { World } from '../../support/world.js';

const join = (clone) => clone.try('join', '--yes');

/** A session on a new branch of that name, whose work is then committed. */
function work(clone, id, tests = 'testsPass') {
  const clock = Object.assign(new Clock(), { now: Date.now() });
  const path = `src/${id}.js`;
  clone.git('checkout', '-q', '--no-track', '-b', id, 'origin/main');
  const agent = new WorkingAgent(clone, id, clock, `Add ${id} to the shop`);
  agent.save(path, `export const ${id} = (cart) => cart.apply('${id}');\n`)[tests]().done();
  clone.git('add', path);
  clock.later(clone).git('commit', '-q', '-m', `Add ${id}`);
}

function sessionsAt(clone, remote = 'origin') {
  const listing = clone.git('ls-remote', remote, '*/backstory/sessions/*');
  return listing.match(/[^/\n]+$/gm) ?? [];
}

test('a team on a real Gitea, over HTTPS with tokens', { timeout: 400_000 }, async (context) => {
  const gitea = await startGitea(context);
  const world = new World();
  const people = {};
  for (const name of ['ann', 'bob', 'cat']) people[name] = await gitea.person(world, name);
  const asOwner = (call, body) => gitea.api('ann', call, body);
  const newRepository = (name) =>
    asOwner('POST /user/repos', { name, private: true, auto_init: true, default_branch: 'main' });
  await newRepository('shop');
  await asOwner('PUT /repos/ann/shop/collaborators/bob', { permission: 'write' });
  await asOwner('PUT /repos/ann/shop/collaborators/cat', { permission: 'read' });
  await asOwner('POST /repos/ann/shop/branch_protections', { rule_name: 'main' });
  const url = gitea.urlOf('ann/shop');

  // Joining, and a push that carries its session.
  const ann = people.ann.clone('ann/shop');
  expect(join(ann).status).toBe(0);
  ann.run('learn', 'add', 'Prices are whole cents');
  work(ann, 'coupons');
  await push(ann, 'origin', 'coupons');
  expect(sessionsAt(ann)).toEqual(['coupons']);
  const bob = people.bob.clone('ann/shop');
  expect(join(bob).status).toBe(0);
  expect(idsIn(bob)).toEqual(['coupons']);
  const branches = await asOwner('GET /repos/ann/shop/branches');
  expect(branches.map(({ name }) => name).sort()).toEqual(['coupons', 'main']);

  // A push that the protected branch refuses carries nothing. The next one does.
  work(bob, 'shipping');
  expect(await push(bob, 'origin', 'shipping:main')).toBe(1);
  expect(sessionsAt(bob)).toEqual(['coupons']);
  await push(bob, 'origin', 'shipping');
  expect(sessionsAt(bob)).toEqual(['coupons', 'shipping']);

  // One who may only read is told so, and still gets the team's news.
  const cat = people.cat.clone('ann/shop');
  expect(join(cat).status).toBe(0);
  cat.run('learn', 'add', 'Gifts ship free');
  ann.run('learn', 'add', 'Totals round half up');
  ann.run('sync');
  const denied = cat.try('sync');
  expect(denied).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/You may not push to origin.*share with your fork/),
  });
  expect(cat.run('learn', 'list')).toContain('Totals round half up');

  // So they work in a fork, and CI reviews the pull request from there.
  const { clone_url: forkUrl } = await gitea.api('cat', 'POST /repos/ann/shop/forks', {});
  cat.git('remote', 'add', 'fork', forkUrl);
  cat.run('share', 'origin', '--off');
  cat.run('share', 'fork', '--yes');
  work(cat, 'gifts', 'testsFail');
  await push(cat, 'fork', 'gifts');
  expect(sessionsAt(cat, 'fork')).toEqual(['gifts']);
  const pull_request = await gitea.api('cat', 'POST /repos/ann/shop/pulls', {
    title: 'Add gifts',
    base: 'main',
    head: 'cat:gifts',
  });
  const checkout = people.ann.clone('ann/shop', 'ci');
  checkout.git('fetch', '-q', 'origin', `refs/pull/${pull_request.number}/head`);
  checkout.git('checkout', '-q', '--detach', 'FETCH_HEAD');
  checkout.write({ '../event.json': JSON.stringify({ pull_request }) });
  const ci = checkout.withEnv({
    GITHUB_ACTIONS: 'true',
    GITHUB_EVENT_PATH: `${world.root}/event.json`,
  });
  expect(ci.json('review')).toMatchObject({
    verdict: 'no-evidence',
    problems: [`Could not reach ${forkUrl}: Repository not found`],
  });
  await gitea.api('cat', 'PUT /repos/cat/shop/collaborators/ann', { permission: 'read' });
  const review = ci.try('review', '--json');
  expect(review).toMatchObject({ status: 1, stderr: '' });
  expect(JSON.parse(review.stdout)).toMatchObject({ verdict: 'fail', sessions: [{ id: 'gifts' }] });
  expect(sessionsAt(ann)).toEqual(['coupons', 'shipping']);

  // The remote reader, directly and through a proxy, which git takes too.
  const proxy = await serveProxy({ login: 'bob:opensesame' });
  const tunnel = `CONNECT 127.0.0.1:${gitea.port}`;
  const read = (env, ...command) =>
    people.bob.desk
      .withEnv({ BACKSTORY_TOKEN: people.bob.token, ...env })
      .start('backstory', [...command, '--remote-url', url]);
  const failure = (words) => ({ status: 1, stderr: expect.stringContaining(words) });
  const direct = await read({ HTTPS_PROXY: proxy.url, no_proxy: '127.0.0.1' }, 'view', 'coupons');
  expect(direct).toMatchObject({ status: 0, stdout: expect.stringContaining('Add coupons') });
  expect(proxy.seen).toEqual([]);
  expect(await read({ HTTPS_PROXY: proxy.url }, 'view', 'coupons')).toEqual(direct);
  expect(new Set(proxy.seen.splice(0))).toEqual(new Set([tunnel]));
  expect(await read({ https_proxy: proxy.address }, 'list')).toMatchObject(failure('407'));
  expect(await read({ BACKSTORY_TOKEN: 'stale' }, 'list')).toMatchObject(failure('Authentication'));
  const untrusting = { HTTPS_PROXY: proxy.url, NODE_EXTRA_CA_CERTS: '' };
  expect(await read(untrusting, 'list')).toMatchObject(failure('certificate'));
  proxy.seen.length = 0;
  expect((await bob.withEnv({ HTTPS_PROXY: proxy.url }).start('backstory', ['sync'])).status).toBe(
    0,
  );
  expect(proxy.seen).toContain(tunnel);

  // A purge deletes a ref, and rewrites the index's history.
  bob.run('purge', 'shipping', '--yes');
  ann.run('sync');
  expect(idsIn(ann)).toEqual(['coupons']);
  const mirror = people.ann.desk.at(world.bare('mirror.git').path);
  mirror.git('fetch', '-q', url, 'refs/backstory/*:refs/backstory/*');
  expect(reachableText(mirror)).toContain('Add coupons to the shop');
  expect(reachableText(mirror)).not.toContain('shipping');

  // A folded session has no ref of its own, so the reader asks for it by its commit.
  daysLater(bob, 2).run('sweep', '--keep=0');
  expect(sessionsAt(ann)).toEqual([]);
  expect(await read({}, 'view', 'coupons')).toEqual(direct);
  for (const [name, clone] of Object.entries({ ann, bob, cat })) {
    expect(filesHolding(clone, people[name].token)).toEqual([]);
  }

  // As branches, under a rule that protects them all.
  await newRepository('depot');
  const depot = people.ann.clone('ann/depot', 'depot');
  await asOwner('POST /repos/ann/depot/branch_protections', { rule_name: '**', enable_push: true });
  depot.run('share', 'origin', '--yes', '--as-branches');
  work(depot, 'stock');
  await push(depot, 'origin', 'stock');
  expect(depot.git('ls-remote', 'origin')).toContain('refs/heads/backstory/sessions/');
  const purge = depot.try('purge', 'stock', '--yes');
  expect(purge).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('Have backstory/** left out of it'),
  });
  await asOwner('DELETE /repos/ann/depot/branch_protections/**');
  depot.run('sync');
  expect(sessionsAt(depot)).toEqual([]);
});
