import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { learn } from '../../support/memory.js';
import { imported } from '../../support/team.js';
import { World } from '../../support/world.js';

function week() {
  const repo = new World().repo();
  imported(repo, 'cart', 'Fix the cart for <!channel>', Date.now() - 3_600_000);
  imported(repo, 'merger', 'Fix the merger announcement', Date.now() - 3_600_000);
  repo.run('private', 'merger');
  learn(repo, 'Amounts are integer cents');
  return repo;
}

/** Runs `weekly --slack` against a webhook on loopback. */
async function post(repo, status, reply) {
  const posts = [];
  const server = createServer(async (request, response) => {
    posts.push(await json(request));
    response.writeHead(status).end(reply);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/services/hush`;
  const run = repo
    .withEnv({ BACKSTORY_SLACK_WEBHOOK_URL: url })
    .start('backstory', ['weekly', '--slack']);
  return { ...(await run), posts };
}

test('weekly puts digest, cost and drift together, and saves them outside the checkout', () => {
  const repo = week();
  const untracked = repo.git('status', '--porcelain');
  const { digest, cost, drift, saved } = repo.json('weekly');
  expect([digest.totals.sessions, cost.sessions, drift.learnings.length]).toEqual([2, 2, 1]);
  expect(readFileSync(saved, 'utf8')).toMatch(
    /^# Digest[^]*Fix the cart[^]*## Cost[^]*1 active learning/,
  );
  expect(repo.git('status', '--porcelain')).toBe(untracked);
});

test('Slack gets plain text, with nothing from a private session or a learning', async () => {
  const { status, posts } = await post(week(), 200, 'ok');
  expect([status, posts.length]).toEqual([0, 1]);
  expect(posts[0].blocks.map(({ text }) => text.type)).toEqual(['plain_text', 'plain_text']);
  expect(posts[0].blocks[1].text.text).toBe(
    'On the default branch, or on none: 2\n• Fix the cart for <!channel> (1 file changed, no tests run)',
  );
  expect(JSON.stringify(posts)).not.toMatch(/merger|cents/);
});

test('a missing or refusing webhook is an error that never shows the URL', async () => {
  const repo = week();
  expect(repo.try('weekly', '--slack').stderr).toContain('BACKSTORY_SLACK_WEBHOOK_URL');
  const { status, stderr } = await post(repo, 404, 'no_service');
  expect(status).toBe(1);
  expect(stderr).toContain('404 no_service');
  expect(stderr).not.toContain('hush');
});
