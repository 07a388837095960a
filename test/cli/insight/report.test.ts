import { chmodSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { learn } from '../../support/memory.js';
import { needs } from '../../support/programs.js';
import { sampleMonth } from '../../support/sample-month.js';
import { Clock, WorkingAgent } from '../../support/working-agent.js';
import { World } from '../../support/world.js';

const DAY = 86_400_000;
const SAVED = '.git/backstory/report.html';
const MARKUP = '</script><!-- <img src=x onerror="document.title=1"> \u2028 $& <b>bold</b>';
const MISSING = "Error: Cannot find module 'left-pad'";

function daysAgo(repo, id, days) {
  return new ClaudeSession(repo, id, { hooks: false, start: Date.now() - days * DAY });
}

function shop() {
  const repo = new World().repo('shop');
  daysAgo(repo, 'old', 40)
    .prompt('Add a login page')
    .bash('npm test', MISSING, 1)
    .turn('Go on', 'src/login.js');
  daysAgo(repo, 'mid', 10).turn('Add coupons', 'src/cart.js');
  daysAgo(repo, 'new', 1)
    .prompt(`Fix the cart total ${MARKUP}`)
    .bash('npm test', MISSING, 1)
    .edit('src/cart.js', 'return sum;', `return round(sum); // ${MARKUP}`)
    .reply('It was floating point, like pelicans.');
  repo.run('import');
  learn(repo, `Amounts are integer cents ${MARKUP}`);
  repo.run('work', 'add', 'Ship the coupons');
  return repo;
}

/** A page, with all that it asked for or complained of. */
async function opened(repo, name, context, options = {}) {
  const executablePath = needs('chromium', context);
  const browser = await chromium.launch({ executablePath, env: repo.world.env });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ offline: true, ...options });
  const url = pathToFileURL(join(repo.path, name)).href;
  const troubles = [];
  page.on('request', (request) => request.url() === url || troubles.push(request.url()));
  page.on('console', (message) => troubles.push(message.text()));
  page.on('pageerror', (error) => troubles.push(error.message));
  await page.goto(url);
  await page.locator('h1').waitFor();
  // The map is laid out once its width is known.
  await page.evaluate('new Promise((done) => requestAnimationFrame(() => setTimeout(done)))');
  const part = (title) => page.getByRole('region', { name: title, exact: true });
  return { page, troubles, part };
}

async function obstaclesIn(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate('axe.run({ preload: false })');
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

test('the page shows each part, asks for nothing, and keeps text as text', async (context) => {
  const repo = shop();
  expect(repo.run('report')).toMatch(/^Wrote .*report.html: 3 sessions, \d+ KB/);
  const { page, troubles, part } = await opened(repo, SAVED, context);

  expect(await page.locator('.tile').first().innerText()).toMatch(/Sessions\n3/);
  expect(await part('Recurring failures').innerText()).toMatch(/left-pad'\n2× in 2 sessions/);
  expect(await part('Learnings').innerText()).toMatch(/<b>bold<\/b>\ntoo early to tell/);
  expect(await part('Open work').innerText()).toContain('Ship the coupons');
  const paintedPixels = await page.locator('canvas').evaluateAll((all) =>
    all.map((canvas) => {
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      // The blue of the first series.
      return data.filter((red, at) => at % 4 === 0 && red === 0x3f && data[at + 2] === 0xe0).length;
    }),
  );
  expect(paintedPixels.map((count) => count > 100)).toEqual([true, true]);

  await page.getByTitle('src/cart.js: 2 sessions').click();
  await part('Sessions').getByText('2 of 3').waitFor();
  await page.getByRole('searchbox').fill('PELICANS cart');
  await part('Sessions').getByText('1 of 3').waitFor();
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').getByText('src/cart.js (+1 -1)').click();
  const timeline = await page.getByRole('dialog').innerText();
  expect(timeline).toContain(`failed: ${MISSING}`);
  expect(timeline).toMatch(/\+return round\(sum\); \/\/ <\/script><!-- <img/);
  expect(await obstaclesIn(page)).toEqual([]);
  await page.keyboard.press('Escape');
  await page.getByRole('dialog').waitFor({ state: 'hidden' });
  expect(await page.locator(':focus').innerText()).toContain('Fix the cart total');

  await page.getByRole('searchbox').fill('');
  await page.getByRole('button', { name: 'Last 7 days' }).click();
  await part('Sessions').getByText('1 of 1').waitFor();
  expect(await page.locator('img').count()).toBe(0);
  expect(await page.title()).toBe('shop: Backstory report');
  expect(troubles).toEqual([]);
});

test("a team's month shows which learnings worked", async (context) => {
  const repo = sampleMonth(new World());
  repo.run('report');
  const viewport = { width: 1200, height: 1620 };
  const { page, part } = await opened(repo, SAVED, context, { viewport });
  const learnings = await part('Learnings').innerText();
  expect(learnings).toMatch(/never npm\nworking\n+.*stopped the agent 1×/);
  expect(learnings).toMatch(/by the CDN\nnever needed/);
  expect(await part('Recurring failures').innerText()).toContain('ECONNREFUSED');
  const path = process.env.BACKSTORY_TEST_SCREENSHOT;
  if (path) await page.screenshot({ path });
});

test('it is readable on a phone, in the dark and in the light', async (context) => {
  const repo = shop();
  repo.run('report', '-o', 'page.html');
  const phone = { viewport: { width: 360, height: 700 }, colorScheme: 'dark' };
  const { page } = await opened(repo, 'page.html', context, phone);
  const background = () => page.evaluate('getComputedStyle(document.body).backgroundColor');

  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
  expect(await background()).toBe('rgb(16, 19, 24)');
  expect(await obstaclesIn(page)).toEqual([]);
  await page.getByRole('button', { name: 'Use light theme' }).click();
  await expect.poll(background).toBe('rgb(246, 247, 249)');
  expect(await obstaclesIn(page)).toEqual([]);
});

test('its figures are those of the other commands, and its data is plain JSON', () => {
  const repo = shop();
  const html = repo.run('report', '--since', '30 days', '-o', '-');
  const data = JSON.parse(
    /<script type="application\/json" id="data">(.*)<\/script>/.exec(html)[1],
  );
  const [whole, week] = data.periods;
  const sum = (values) => values.reduce((total, value) => total + value, 0);

  expect(data.sessions.map(({ id }) => id)).toEqual(['new', 'mid']);
  const { totals, previous } = repo.json('digest', '--since', '30 days', '--compare');
  expect(whole).toMatchObject({
    totals,
    previous,
    usd: repo.json('cost', '--since', '30 days').totalUsd,
  });
  expect(sum(whole.cost)).toBeCloseTo(whole.usd, 3);
  expect(sum(whole.activity.flatMap(({ values }) => values))).toBe(2);
  expect(week).toMatchObject({ label: 'Last 7 days', totals: { sessions: 1 } });
  expect(repo.json('report').sessions).toHaveLength(3);
  expect(repo.exists(SAVED)).toBe(false);
});

test('private sessions and global learnings stay out unless they are asked for', () => {
  const repo = shop();
  daysAgo(repo, 'secret', 2)
    .turn('Plan the takeover', 'src/takeover.js')
    .turn('No, never mention the takeover in a log. Always call it zebra.', 'src/takeover.js');
  repo.run('import');
  repo.run('private', 'secret');
  repo.run('learn', 'accept', repo.json('learn', 'list', '--status', 'draft')[0].id);
  learn(repo, 'My own habit', '--global');

  expect(repo.run('report', '-o', '-')).not.toMatch(/takeover|zebra|My own habit/);
  expect(repo.json('report').leftOut.private).toBe(1);
  expect(repo.run('report', '-o', '-', '--include-private')).toMatch(/takeover[^]*My own habit/);
});

test('the saved page is outside the work tree, and goes when a session is purged', () => {
  const repo = shop();
  repo.run('report');
  expect([repo.git('status', '--porcelain'), repo.exists(SAVED)]).toEqual(['', true]);
  repo.run('purge', 'new', '--yes');
  expect(repo.exists(SAVED)).toBe(false);
});

test('past its size limit, it leaves out the oldest timelines and says so', () => {
  const repo = new World().repo();
  for (let day = 1; day <= 8; day++) {
    const session = daysAgo(repo, `s${day}`, day).prompt(`Task ${day}`);
    for (let reply = 0; reply < 10; reply++) session.reply('<é> '.repeat(450));
  }
  repo.run('import');
  expect(repo.run('report', '--max-size', '1MB')).toMatch(/Without a timeline: \d sessions/);
  expect(statSync(join(repo.path, SAVED)).size).toBeLessThan(1e6);
  const { sessions } = repo.json('report', '--max-size', '1');
  expect(sessions.map(({ timeline }) => (timeline ? 'y' : 'n')).join('')).toMatch(/^y+n+$/);
});

test('an empty repository gets a page with the next step, and --open starts the browser', async (context) => {
  const repo = new World().repo();
  repo.write({ browser: '#!/bin/sh\necho "$1" > opened\n' });
  chmodSync(join(repo.path, 'browser'), 0o755);
  repo.withEnv({ BROWSER: './browser' }).run('report', '--open', '-o', 'a b.html');
  await repo.world.settle();
  expect(repo.read('opened')).toMatch(/^file:.*a%20b.html\n$/);
  expect(repo.withEnv({ BROWSER: 'none-such' }).try('report', '--open').stderr).toContain(
    'No browser',
  );
  const { part, troubles } = await opened(repo, 'a b.html', context);
  expect(await part('No sessions').innerText()).toContain('backstory import');
  expect(troubles).toEqual([]);
});

test('a review is a page of the same parts, with the exit status of its gate', async (context) => {
  const repo = new World().repo();
  const clock = new Clock();
  clock.later(repo).commit('Add the cart', { 'src/cart.js': 'export const items = [];\n' });
  repo.git('checkout', '-q', '-b', 'rounding');
  new WorkingAgent(repo, 'rounding-1', clock, `Round the total ${MARKUP}`)
    .save('src/total.js', 'export const total = (sum) => roundToCents(sum);\n')
    .testsFail()
    .done('All tests pass.');
  clock.later(repo).commit('Round the total');

  const { status, stdout } = repo.try('review', '--format', 'html');
  expect(status).toBe(1);
  expect(stdout).toMatch(/^<!doctype html>/);
  expect(repo.try('review', '-o', 'review.html').stdout).toContain('Review: fail');
  const { page, part, troubles } = await opened(repo, 'review.html', context);
  expect(await part('Verdict').innerText()).toMatch(/^fail[^]*Sessions explain 1 of 1/);
  expect(await obstaclesIn(page)).toEqual([]);
  await part('Findings').getByRole('link', { name: 'rounding' }).first().click();
  await page.getByRole('dialog').getByText('All tests pass.').waitFor();
  expect(troubles).toEqual([]);
});
