import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { learn } from '../../support/memory.js';
import { imported } from '../../support/team.js';
import { World } from '../../support/world.js';

const TOPICS = [/cart|basket/i, /deploy|ship/i, /weather/i];

function byTopic({ input }, response) {
  const data = input.map((text, index) => ({
    index,
    embedding: TOPICS.map((topic) => Number(topic.test(text))),
  }));
  response.end(JSON.stringify({ data: data.reverse() }));
}

async function endpoint(answer = byTopic) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ path: request.url, ...(await json(request)) });
    answer(requests.at(-1), response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { requests, url: `http://localhost:${server.address().port}/v1/` };
}

function shop(url) {
  const repo = new World().repo();
  imported(repo, 'cart', 'Fix the cart');
  const note = learn(repo, 'Deploy only from the release branch');
  learn(repo, 'The weather widget is generated');
  if (url) repo.git('config', 'backstory.embeddings.url', url);
  repo.git('config', 'backstory.embeddings.model', 'tiny');
  return { repo, note };
}

/** Without blocking, since the endpoint is in this process. */
async function run(repo, ...args) {
  const { status, stdout, stderr } = await repo.start('backstory', [...args, '--json']);
  expect(status, stderr).toBe(0);
  return { data: JSON.parse(stdout), stderr };
}

async function promptHook(repo, prompt) {
  const payload = JSON.stringify({ session_id: crypto.randomUUID(), cwd: repo.path, prompt });
  const quiet = repo.withEnv({ BACKSTORY_CAPTURE: '0' });
  const { stdout, ...rest } = await quiet.start('backstory', ['log', 'UserPromptSubmit'], payload);
  expect(rest).toEqual({ status: 0, stderr: '' });
  return stdout && JSON.parse(stdout).hookSpecificOutput.additionalContext;
}

test('finds by meaning in search, recall and the prompt hook, and embeds a text once', async () => {
  const { url, requests } = await endpoint();
  const { repo, note } = shop(url);
  expect((await run(repo, 'search', 'basket')).data).toMatchObject([{ id: 'cart' }]);
  expect((await run(repo, 'search', 'basket', '--author', 'nobody')).data).toEqual([]);
  expect(requests.slice(2)).toEqual([{ path: '/v1/embeddings', model: 'tiny', input: ['basket'] }]);

  const { data } = await run(repo, 'recall', 'Ship it');
  expect(data.items).toMatchObject([{ id: note, why: 'is near in meaning' }]);
  // A busy machine may miss the hook's deadline.
  await expect.poll(() => promptHook(repo, 'Ship it')).toBe(data.context);
  expect(await promptHook(repo, 'Rename the logo')).toBe('');
});

test.each([
  ['hangs', () => {}, 'not done after'],
  ['stops half-way', (_, response) => response.write('{"data": ['), 'not done after'],
  ['redirects', (_, response) => response.writeHead(307, { location: '/b' }).end(), 'status 307'],
  ['talks nonsense', (_, response) => response.end('{"data":[{}]}'), 'does not hold'],
])('goes by words when the endpoint %s', async (_, answer, cause) => {
  const { repo, note } = shop((await endpoint(answer)).url);
  expect(await promptHook(repo, 'Deploy the release')).toContain(note);
  expect(await run(repo, 'search', 'cart')).toMatchObject({
    data: [{ id: 'cart' }],
    stderr: expect.stringContaining(cause),
  });
});

test("only the user's own settings name the endpoint, and only as plain HTTP on loopback", async () => {
  const { url, requests } = await endpoint();
  const { repo } = shop();
  const settings = `embeddings:\n  url: ${url}\n  model: tiny\n`;
  repo.write({ '.backstory.yml': settings });
  expect((await run(repo, 'search', 'basket')).stderr).toContain('"embeddings" is ignored');
  expect(await promptHook(repo, 'Ship it')).toBe('');
  expect(requests).toEqual([]);

  repo.at(repo.world.home).write({ '.backstory/config.yml': settings });
  expect((await run(repo, 'search', 'basket')).data).toHaveLength(1);
  repo.git('config', 'backstory.embeddings.url', url.replace('http', 'ftp'));
  expect(await run(repo, 'search', 'basket')).toMatchObject({
    data: [],
    stderr: expect.stringContaining('Semantic ranking is off'),
  });
});
