import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { inspect } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openRemote } from '../../../src/reading/remote-reader.js';
import { serveGit } from '../../support/git-http.js';
import { imported, Team } from '../../support/team.js';
import { World } from '../../support/world.js';

const TOKEN = 'dummy-token-for-tests';
const INDEX = 'refs/backstory/meta/index';

async function sharedSession(options = {}) {
  const team = new Team();
  const ann = team.member('ann');
  imported(ann, 'aa11', 'First');
  ann.run('sync');
  const server = await serveGit(team.world, options);
  const outside = team.remote.at(team.world.folder('outside'));
  return { team, ann, server, outside, url: server.urlOf(team.remote) };
}

/** A server of this process, on loopback. Returns its origin. */
async function serve(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

/** Stands before `url` as a server from before protocol 2, which serves only its refs' tips. Like Azure DevOps, it insists on `multi_ack`. */
async function oldServer(url, remote) {
  const refused = [];
  const origin = await serve(async (request, response) => {
    const body = request.method === 'POST' ? await buffer(request) : undefined;
    if (body && !body.includes('multi_ack')) return response.writeHead(400).end('TF401041');
    const tips = Object.values(remote.refs());
    const wants = [...String(body).matchAll(/want (\w+)/g)].map(([, oid]) => oid);
    const unlisted = wants.filter((oid) => !tips.includes(oid));
    refused.push(...unlisted);
    if (unlisted.length > 0) return response.end('0013ERR not our ref');
    const headers = { 'content-type': request.headers['content-type'] ?? '' };
    const answer = await fetch(url + request.url, { method: request.method, headers, body });
    response.end(Buffer.from(await answer.arrayBuffer()));
  });
  return { origin, refused };
}

const idsAt = async (url, options?) =>
  (await (await openRemote(url, options)).query()).map(({ id }) => id);
const total = (requests) => [...requests].reduce((sum, { bytes }) => sum + bytes, 0);
const noise = (bytes) => randomBytes(bytes).toString('base64').replace(/.{6}/g, '$& ');

test.each(['live', 'folded'])('fetches a %s session only when it is opened, alone', async (how) => {
  const { ann, server, url } = await sharedSession();
  const large = imported(ann, 'bb22', 'Large', '2026-01-06T10:00Z');
  for (let turn = 0; turn < 40; turn++) large.prompt('Go on').reply(noise(2000));
  ann.run('import');
  ann.run(...(how === 'folded' ? ['sweep', '--keep', '0'] : ['sync']));

  const reader = await openRemote(url);
  expect(await reader.query()).toHaveLength(2);
  await (await reader.session('aa11')).events();
  expect(server.requests.length).toBe(4);
  expect(total(server.requests)).toBeLessThan(15_000);
  const session = await reader.session('bb22');
  await Promise.all([session.events(), session.summary()]);
  expect(server.requests.length).toBe(5);
  expect(total(server.requests)).toBeGreaterThan(50_000);

  reader.close();
  await expect(reader.query()).rejects.toThrow('is closed');
  await expect(session.events()).rejects.toThrow('is closed');
});

test("leaves out the index's history", async () => {
  const { team, server, url } = await sharedSession();
  const forge = team.world.repo('forge');
  forge.commit('Old', { old: noise(100_000) });
  forge.git('fetch', '-q', team.url, INDEX);
  const tip = forge.git('commit-tree', '-p', 'HEAD', '-m', 'Index', 'FETCH_HEAD^{tree}');
  forge.git('push', '-q', '-f', team.url, `${tip}:${INDEX}`);
  expect(await idsAt(url)).toEqual(['aa11']);
  expect(total(server.requests)).toBeLessThan(10_000);
});

test('gets a folded session through its archive from an old server', async () => {
  const { team, ann, url } = await sharedSession();
  ann.run('sweep', '--keep', '0');
  const { origin, refused } = await oldServer(url, team.remote);
  const session = await (await openRemote(origin)).session('aa11');
  expect(await session.events()).toEqual(ann.events('aa11'));
  expect(refused).toEqual([session.record.tip]);
});

test('finds live and folded sessions when the index is invalid', async () => {
  const { team, ann, outside, url } = await sharedSession();
  ann.run('sweep', '--keep', '0');
  imported(ann, 'bb22', 'Later', '2026-01-06T10:00Z');
  ann.run('sync');
  team.remote.git('update-ref', INDEX, 'main');
  const { stdout, stderr } = outside.try('list', '--json', '--remote-url', url);
  expect(JSON.parse(stdout)).toEqual(ann.json('list'));
  expect(stderr).toBe(`warning: ${INDEX} does not hold valid Backstory data. It is skipped.\n`);
});

test('skips a ref with an oversized object, and caps what it downloads and inflates', async () => {
  const { team, url } = await sharedSession();
  const push = (name, content) => {
    const forge = team.world.repo(name);
    forge.commit('Grow', { content });
    forge.git('push', '-q', '-f', team.url, 'HEAD:refs/backstory/sessions/claude-code/big');
  };
  push('oversized', ' '.repeat(17 << 20));
  const onWarning = vi.fn();
  expect(await idsAt(url, { onWarning })).toEqual(['aa11']);
  expect(onWarning.mock.calls).toEqual([[expect.stringMatching(/big is skipped.*too large/)]]);

  for (const [name, content] of [
    ['small-when-packed', ' '.repeat(1 << 20)],
    ['large-when-packed', noise(150_000)],
  ]) {
    push(name, content);
    await expect(idsAt(url, { maxBytes: 100_000 })).rejects.toThrow('sent more data than');
    expect(await idsAt(url, { maxBytes: 1_000_000 })).toEqual(['aa11']);
  }
});

test('takes each token only for its own host, and never prints or stores it', async () => {
  const { team, server, outside, url } = await sharedSession({ token: TOKEN });
  const { origin } = new URL(url);
  const list = (env, from = url) => {
    const earlier = server.requests.length;
    const { status, stdout, stderr } = outside.withEnv(env).try('list', '--remote-url', from);
    expect(stdout + stderr).not.toContain(TOKEN);
    const sent = [...server.requests][earlier].authorization?.replace('Basic ', '');
    return { status, stderr, sent: sent && atob(sent) };
  };
  const accepted = (user) => ({ status: 0, stderr: '', sent: `${user}:${TOKEN}` });
  const withUser = (user) => url.replace('//', `//${user}@`);

  expect(list({ BACKSTORY_TOKEN: `${TOKEN}\n` })).toEqual(accepted('x-access-token'));
  expect(list({ BACKSTORY_TOKEN: TOKEN }, withUser('ann'))).toEqual(accepted('ann'));
  expect(list({}, `${withUser(`ann:${TOKEN}`)}/`)).toEqual(accepted('ann'));
  const [github, gitlab] = [{ GITHUB_TOKEN: TOKEN }, { CI_JOB_TOKEN: TOKEN }];
  expect(list({ ...github, GITHUB_SERVER_URL: origin })).toEqual(accepted('x-access-token'));
  expect(list({ ...gitlab, CI_SERVER_URL: origin })).toEqual(accepted('gitlab-ci-token'));
  expect(list({ ...github, ...gitlab, CI_SERVER_URL: 'https://gitlab.example' })).toEqual({
    status: 1,
    stderr: expect.stringMatching(/Authentication failed.*\n.*BACKSTORY_TOKEN/),
    sent: undefined,
  });
  expect(list({ BACKSTORY_TOKEN: 'stale' }).stderr).toContain('Check that the token is current');
  expect(list({}, `${withUser(`ann:${TOKEN}`)}-typo`).stderr).toContain('No repository was found');
  expect(outside.exec('grep', ['-r', TOKEN, team.world.home, '.']).status).toBe(1);
  expect(inspect(await openRemote(url, { token: TOKEN }), { depth: null })).not.toContain(TOKEN);
});

test('follows a redirect, but without the token when it leads to another origin', async () => {
  const { team, server, url } = await sharedSession();
  const redirectTo = (target) =>
    serve((request, response) => response.writeHead(301, { location: target + request.url }).end());
  expect(await idsAt(await redirectTo(url), { token: TOKEN })).toEqual(['aa11']);
  expect([...server.requests].map(({ authorization }) => authorization)).toEqual([
    undefined,
    undefined,
    undefined,
  ]);

  const guarded = (await serveGit(team.world, { token: TOKEN })).urlOf(team.remote);
  await expect(idsAt(await redirectTo(guarded), { token: TOKEN })).rejects.toMatchObject({
    nextStep: expect.stringContaining(`It redirects to ${new URL(guarded).origin}`),
  });
  await expect(idsAt(await redirectTo(''))).rejects.toThrow('redirects too many times');
});

test('sends no token over plain http beyond loopback, and follows no redirect to http', async () => {
  const fetched = vi.spyOn(globalThis, 'fetch');
  onTestFinished(() => fetched.mockRestore());
  fetched.mockResolvedValue(new Response('', { status: 401 }));
  await expect(idsAt('http://git.invalid/shop', { token: TOKEN })).rejects.toMatchObject({
    nextStep: 'A token is never sent over plain http. Use https.',
  });

  const location = 'http://git.invalid/shop/info/refs?service=git-upload-pack';
  fetched.mockResolvedValue(new Response('', { status: 302, headers: { location } }));
  await expect(idsAt('https://git.invalid/shop', { token: TOKEN })).rejects.toThrow('not https');
  const sent = fetched.mock.calls.map(([, { headers }]) => 'authorization' in headers);
  expect(sent).toEqual([false, true]);
});

test('names the cause when a remote cannot be read', async () => {
  const world = new World();
  const server = await serveGit(world);
  const repo = world.repo('modern', { init: ['--object-format=sha256'] });
  const failure = (url) => {
    const { status, stderr } = repo.try('list', '--remote-url', url);
    return `${status} ${stderr}`;
  };
  for (const url of ['git@example.com:shop.git', `file://${repo.path}`, 'origin', '']) {
    expect(failure(url)).toMatch(/^2 error: The remote must be an http\(s\) URL/);
  }
  const url = server.urlOf(repo);
  expect(failure(url)).toContain(`1 error: ${url} is a SHA-256 repository`);
  expect(failure(`${url}-typo`)).toContain(`1 error: No repository was found at ${url}-typo.`);
  await server.stop();
  expect(failure(url)).toContain(`1 error: Could not reach ${url}: connect ECONNREFUSED`);

  const page = await serve((_, response) => response.end('<html>Welcome</html>'));
  await expect(idsAt(page)).rejects.toThrow('does not answer as a git repository does');
  const stalled = await serve((_, response) => response.write('001e# serv'));
  await expect(idsAt(stalled, { timeoutMs: 200 })).rejects.toThrow('did not answer in time');
});
