import { once } from 'node:events';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { serveGit } from '../../support/git-http.js';
import { serveProxy } from '../../support/proxy.js';
import { imported, Team } from '../../support/team.js';

const PRICES = [{ id: 'house', models: [{ id: 'm', match: { equals: 'm' }, prices: {} }] }];

test('every request goes through the proxy that the environment names', async () => {
  const team = new Team();
  const ann = team.member('ann');
  imported(ann, 's1', 'Fix the cart', new Date(Date.now() - 60_000));
  ann.run('sync');
  const remote = (await serveGit(team.world)).urlOf(team.remote);
  const answers = { '/slack': 'ok', '/prices': JSON.stringify(PRICES), '/b.tgz': gzipSync('b') };
  const web = createServer(({ url }, response) =>
    response.writeHead(url in answers ? 200 : 404).end(answers[url]),
  );
  onTestFinished(() => void web.close().closeAllConnections());
  await once(web.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${web.address().port}`;
  const proxy = await serveProxy({ login: 'ann:opensesame' });
  const addresses = {
    BACKSTORY_SLACK_WEBHOOK_URL: `${origin}/slack`,
    BACKSTORY_PRICES_URL: `${origin}/prices`,
    HF_ENDPOINT: origin,
  };
  const run = async (env, ...args) => {
    const { status, stderr } = await ann.withEnv({ ...addresses, ...env }).start('backstory', args);
    expect(stderr).not.toContain('opensesame');
    return { status, stderr, seen: proxy.seen.splice(0).join('\n') };
  };
  const through = (request, status = 0) => ({ status, seen: expect.stringContaining(request) });
  const [upper, lower] = [{ HTTP_PROXY: proxy.url, http_proxy: '' }, { http_proxy: proxy.url }];
  const list = ['list', '--remote-url', remote];

  expect(await run(upper, 'weekly', '--slack')).toMatchObject(through(`POST ${origin}/slack`));
  expect(await run(lower, 'cost', '--update-prices')).toMatchObject(through(`${origin}/prices`));
  expect(await run(upper, 'init', '--ci=github', `--install-from=${origin}/b.tgz`)).toMatchObject(
    through('/b.tgz'),
  );
  expect(await run(lower, 'embeddings', 'install', 'no/model')).toMatchObject(
    through(`GET ${origin}/no/model/`, 1),
  );
  const bare = { HTTP_PROXY: proxy.url.replace('http://', '') };
  expect(await run(bare, ...list)).toEqual({ ...through(`POST ${remote}/`), stderr: '' });

  const direct = { status: 0, stderr: '', seen: '' };
  expect(await run({ ...lower, NO_PROXY: 'shop.example, 127.0.0.1' }, ...list)).toEqual(direct);
  expect(await run({ HTTPS_PROXY: proxy.url }, ...list)).toEqual(direct);
  // The proxy would read the token.
  expect(await run({ ...upper, BACKSTORY_TOKEN: 'dummy' }, ...list)).toEqual(direct);

  const failure = async (value) => (await run({ HTTP_PROXY: value }, 'weekly', '--slack')).stderr;
  expect(await failure(proxy.address)).toContain('Proxy Authentication Required');
  expect(await failure(`${proxy.url}:oops`)).toContain("HTTP_PROXY is not a proxy's URL");
});
