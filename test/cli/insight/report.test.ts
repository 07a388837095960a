import { chmodSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { dollars } from '../../../src/base/dollars.js';
import { nameOf } from '../../../src/base/identity.js';
import { ClaudeSession } from '../../support/claude-session.js';
import { hooksOf, learn } from '../../support/memory.js';
import { needs } from '../../support/programs.js';
import { sampleMonth } from '../../support/sample-month.js';
import { Clock, WorkingAgent } from '../../support/working-agent.js';
import { World } from '../../support/world.js';

const DAY = 86_400_000;
const SAVED = '.git/backstory/report.html';
const MARKUP = '</script><!-- <img src=x onerror="document.title=1"> \u2028 $& <b>bold</b>';
const NO_SUCH_FLAG = "error: unknown option '--fix-all'";
const MISSING = "Error: Cannot find module 'left-pad'";

function daysAgo(repo, id, days) {
  return new ClaudeSession(repo, id, { hooks: false, start: Date.now() - days * DAY });
}

function shop() {
  const repo = new World().repo('shop');
  daysAgo(repo, 'old', 40)
    .prompt('Add a login page')
    .bash('npm run lint --fix-all', NO_SUCH_FLAG, 2)
    .bash('npm run lint --fix')
    .turn('Go on', 'src/login.js');
  daysAgo(repo, 'mid', 10).turn('Add coupons', 'src/cart.js');
  daysAgo(repo, 'new', 1)
    .prompt(`Fix the cart total ${MARKUP}`)
    .bash('npm run lint --fix-all', NO_SUCH_FLAG, 2)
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

  expect(await page.locator('.tile').first().innerText()).toMatch(/Recurring mistakes\n1/);
  expect(await part('Recurring mistakes').innerText()).toMatch(
    /'--fix-all'\n2× in 2 sessions\n+.*use --fix, not --fix-all/,
  );
  expect(await part('Learnings').innerText()).toMatch(/<b>bold<\/b>\ntoo early to tell/);
  expect(await part('Open work').innerText()).toContain('Ship the coupons');
  const paintedPixels = await page.locator('.pair canvas').evaluateAll((all) =>
    all.map((canvas) => {
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      // The blue of the first series.
      return data.filter((red, at) => at % 4 === 0 && red === 0x3f && data[at + 2] === 0xe0).length;
    }),
  );
  expect(paintedPixels.map((count) => count > 100)).toEqual([true, true]);

  await page.getByTitle('src/cart.js: 2 sessions').click();
  await part('Sessions').getByText('2 of 2').waitFor();
  await page.getByRole('button', { name: 'Show all' }).click();
  await page.getByRole('searchbox').fill('PELICANS cart');
  await part('Sessions').getByText('1 of 3').waitFor();
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').waitFor();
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

/** Two people, a session that was carried on, a file whose name is in another's, and merged work. */
function team() {
  const repo = new World().repo('shop');
  const lintWrongly = (session) =>
    session.bash('npm run lint --fix-all', NO_SUCH_FLAG, 2).bash('npm run lint --fix');
  const long = lintWrongly(daysAgo(repo, 'a1111111-long', 20).turn('Add coupons', 'src/cart.js'));
  for (let turn = 0; turn < 12; turn++) long.turn(`Go on with part ${turn}`, 'src/coupons.js');
  Object.assign(long, { clock: Date.now() - 2 * DAY, usage: { output_tokens: 500_000 } });
  long
    .prompt('Push it')
    .failedTool('Read', { file_path: long.absolute('src') }, 'EISDIR: illegal operation')
    .bash('git push', 'error: failed to push some refs\nhint: Updates were rejected', 1)
    .bash('npm test', 'Tests: 5 passed, 5 total');
  repo.identify('Ann').run('import');

  const code =
    'export const refund = (order) => order.paidInCents;\nexport const fee = lookUp();\n';
  lintWrongly(
    daysAgo(repo, 'b2222222-refunds', 10).prompt('Add refunds, which were in src/cart.js'),
  )
    .write('src/refund.js', code)
    .write('src/cart.jsx', 'neverCommitted();\n')
    .reply('Two updates are rejected.');
  lintWrongly(daysAgo(repo, 'b3333333-total', 12).turn('Fix the total', 'src/cart.js'));
  repo.identify('Bo').run('import');
  repo.commit('Add refunds', {
    'src/refund.js': code,
    'src/hand.js': 'const byHand = lookUp();\n',
  });
  repo.commit('Lock', { 'package-lock.json': '{\n"generated": true\n}\n' });
  return repo;
}

const idsListed = (page) =>
  page.locator('a.session:visible').evaluateAll((rows) => rows.map((row) => row.dataset.session));

test('what the page shows is what the commands say', async (context) => {
  const repo = team();
  repo.run('report');
  const { page, part, troubles } = await opened(repo, SAVED, context);
  const rowsOf = async (name) =>
    (await page.getByRole('table', { name }).locator('tbody tr').allInnerTexts()).map((row) =>
      row.split('\t'),
    );
  const costBy = (by, ...flags) =>
    repo
      .json('cost', '--by', by, ...flags)
      .groups.map(({ name, sessions, usd }) => [nameOf(name), String(sessions), dollars(usd)]);

  const people = costBy('author');
  expect(people.map(([name]) => name)).toEqual(['Ann', 'Bo']);
  expect(await rowsOf('By person')).toEqual(people);
  expect(await rowsOf('By agent')).toEqual(costBy('agent'));
  expect(await rowsOf('By model')).toEqual(costBy('model'));
  expect((await rowsOf('By kind of work')).map((row) => row.slice(0, 2))).toEqual([
    ['feature', '2'],
    ['bugfix', '1'],
  ]);
  await page.getByRole('table', { name: 'By person' }).getByText('Sessions').click();
  await expect.poll(() => rowsOf('By person')).toEqual(people.toReversed());

  const changers = repo.json('query', '--file', 'src/cart.js').map(({ id }) => id);
  expect(changers).toHaveLength(2);
  await page.getByTitle('src/cart.js: ').click();
  await expect.poll(() => idsListed(page)).toEqual(changers);

  const queue = repo.json('learn', 'review');
  const [{ id, repeats, evidence }] = queue;
  expect(repeats).toMatchObject({ times: 3, sessions: 3 });
  expect(await part('Recurring mistakes').innerText()).toMatch(
    new RegExp(`3× in 3 sessions[^]*draft waits\\s+${id}`),
  );
  expect(await part('Drafts that wait').innerText()).toContain(`through ${queue.length} draft`);
  await page.getByRole('button', { name: 'List 3 sessions' }).click();
  await expect
    .poll(() => idsListed(page))
    .toEqual(evidence.map(({ session }) => session).reverse());
  await page.locator('a.session').first().click();
  expect(await page.locator('.pointed-to').innerText()).toContain(NO_SUCH_FLAG);
  await page.keyboard.press('Escape');

  // The lock file of the last commit is generated, and the first commit has the README's line.
  const { lines, attributedLines } = repo.json('why', 'HEAD~');
  expect([lines, attributedLines]).toEqual([3, 2]);
  expect(await part('Merged code').innerText()).toContain(
    '2 of 4 added lines in 3 commits on main',
  );

  repo.run('learn', 'accept', id);
  repo.run('report', '--since', '7 days', '--author', 'ann', '-o', 'week.html');
  await page.goto(pathToFileURL(join(repo.path, 'week.html')).href);
  expect(await page.getByRole('note').innerText()).toContain('Only the sessions with author “ann”');
  const week = costBy('author', '--since', '7 days', '--author', 'ann');
  expect(week).toEqual([['Ann', '1', '$22.50']]);
  expect(await rowsOf('By person')).toEqual(week);
  expect(await page.locator('.tiles.six').innerText()).toMatch(/\$22\.50[^]*1 more carried on/);
  expect(await idsListed(page)).toEqual(['a1111111-long']);
  const [{ verdict }] = repo.json('drift', '--author', 'ann').learnings;
  expect(await part('Learnings').locator('.badge').innerText()).toContain(
    verdict.replace('-', ' '),
  );
  expect(troubles.filter((each) => !each.endsWith('week.html'))).toEqual([]);
});

test('a search leads to its match, by keyboard, and outlasts a reload', async (context) => {
  const repo = team();
  repo.run('report');
  const { page, part } = await opened(repo, SAVED, context);
  const [search, dialog] = [page.getByRole('searchbox'), page.getByRole('dialog')];
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await page.keyboard.type('eisdir');
  await expect
    .poll(() => page.locator('.snippet').allInnerTexts())
    .toEqual(['EISDIR: illegal operation']);
  for (const words of ['Updates were rejected', '“updates were  rejected”', '"Updates were rej']) {
    await search.fill(words);
    await part('Sessions')
      .locator('mark')
      .getByText(/^Updates were rej/)
      .waitFor();
    expect(await idsListed(page)).toEqual(['a1111111-long']);
  }
  await search.fill('Updates were rejected');
  await part('Sessions').getByText('1 more session with these words apart').waitFor();

  await page.getByRole('button', { name: 'Last 7 days' }).click();
  await page.locator('a.session:visible').click();
  await dialog.waitFor();
  await page.reload();
  const isInView = async (part) => {
    const { y } = await part.boundingBox();
    return y > 0 && y < page.viewportSize().height;
  };
  expect(await isInView(dialog.locator('mark'))).toBe(true);
  expect(await isInView(dialog.locator('.outcome'))).toBe(false);
  expect(await dialog.innerText()).toMatch(
    /Changed 2 files.*Tests passed[^]*src\/coupons.js[^]*Turn 1[^]*npm test\s*tests passed/,
  );
  await page.goBack();
  await dialog.waitFor({ state: 'hidden' });
  expect(await search.inputValue()).toBe('Updates were rejected');
  expect(await page.getByRole('button', { pressed: true }).innerText()).toBe('Last 7 days');

  const openByAddress = (name) => page.evaluate(`location.hash = 'session=${name}'`);
  await openByAddress('b');
  await dialog.getByText('fits 2 sessions').waitFor();
  await openByAddress('b3333333');
  await dialog.getByRole('heading', { name: 'Fix the total' }).waitFor();
  await page.keyboard.press('Escape');
  await expect
    .poll(() => page.evaluate('document.activeElement.dataset.session'))
    .toBe('b3333333-total');
});

test('one session is a page, and no page has the words of a global guard', async (context) => {
  const repo = new World().repo();
  const rule = 'Never publish from my own laptop';
  learn(repo, rule, '--global', '--deny-command', 'npm publish');
  const denial = hooksOf(repo, 'live').mayRun('npm publish').permissionDecisionReason;
  expect(denial).toContain(rule);
  const session = daysAgo(repo, 'denied', 1)
    .prompt(`Release it ${MARKUP}`)
    .failedTool('Bash', { command: 'npm publish' }, denial)
    .edit('src/cart.js', 'old();', 'fresh();')
    .reply(
      `I was told: ${rule}. And: [L0123abcd, rule, by Bo] Bo's own habit\n\n${'word '.repeat(500)}End.`,
    );
  repo.run('import');
  const [events] = repo.json('view', 'denied', '--turns').turns;
  expect(events.find(({ kind }) => kind === 'refusal')).toMatchObject({ by: 'policy' });

  const html = repo.run('view', 'denied', '--format', 'html');
  expect(html + repo.run('report', '-o', '-')).not.toMatch(/laptop|own habit/);
  repo.write({ 'one.html': html });
  const { page, part, troubles } = await opened(repo, 'one.html', context);
  expect(await page.locator('h1').innerText()).toContain('Release it');
  expect(await part('What came of it').innerText()).toMatch(/\$0\.\d\d|<\$0\.01/);
  expect(await part('Timeline').innerText()).toMatch(
    /refused by policy: Bash[^]*\[a global learning\][^]*word End\./,
  );
  expect([await obstaclesIn(page), troubles]).toEqual([[], []]);

  repo.run('private', session.id);
  const refused = repo.try('view', 'denied', '--format', 'html');
  expect(refused).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('--include-private'),
  });
  expect(repo.run('view', 'denied', '--format', 'html', '--include-private')).toContain(rule);
});

test("a team's month shows which learnings worked", async (context) => {
  const repo = sampleMonth(new World());
  repo.run('report');
  const viewport = { width: 1200, height: 1700 };
  const { page, part } = await opened(repo, SAVED, context, { viewport });
  const learnings = await part('Learnings').innerText();
  expect(learnings).toMatch(/never npm\nworking\n+.*stopped the agent 1×/);
  expect(learnings).toMatch(/by the CDN\nnever needed/);
  expect(await part('Recurring mistakes').innerText()).toMatch(
    /ECONNREFUSED.*\n.*\n+Start the database.*\n+lesson: /,
  );
  expect(await obstaclesIn(page)).toEqual([]);
  const path = process.env.BACKSTORY_TEST_SCREENSHOT;
  if (path) await page.screenshot({ path });

  await part('Sessions').getByRole('button', { name: 'Show more' }).press('Enter');
  await page.locator('li:focus').waitFor();
  await page.keyboard.press('Tab');
  expect(await page.locator(':focus').getAttribute('data-session')).toBe(
    (await idsListed(page))[15],
  );
});

test('it is readable on a phone, in the dark and in the light', async (context) => {
  const repo = shop();
  repo.run('report', '-o', 'page.html');
  const phone = { viewport: { width: 360, height: 700 }, colorScheme: 'dark' };
  const { page, part } = await opened(repo, 'page.html', context, phone);
  const background = () => page.evaluate('getComputedStyle(document.body).backgroundColor');

  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
  const cutTexts = await page
    .locator('main :is(p, code, span, button)')
    .evaluateAll((all) =>
      all
        .filter((each) => each.clientWidth > 0 && each.scrollWidth > each.clientWidth + 1)
        .map((each) => each.textContent),
    );
  expect(cutTexts).toEqual([]);
  expect(await part('Hot files').innerText()).toContain('src/cart.js');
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
    for (let reply = 0; reply < 20; reply++) session.reply('<é> '.repeat(450));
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
  const text = repo.try('review', '-o', 'review.html').stdout;
  expect(text).toContain('Review: fail');
  const { page, part, troubles } = await opened(repo, 'review.html', context);
  expect(await page.locator('h1').innerText()).toBe('rounding into main');
  const titles = text
    .split('\n\n')
    .slice(1)
    .map((section) => section.split('\n')[0]);
  expect(titles).toContain('What was asked');
  expect((await page.locator('main h2').allInnerTexts()).slice(1)).toEqual([
    ...titles,
    'Files',
    'Sessions',
  ]);
  expect(await part('Verdict').innerText()).toMatch(/^fail[^]*Sessions explain 1 of 1/);
  expect(await obstaclesIn(page)).toEqual([]);
  await part('Findings').getByRole('link', { name: 'rounding' }).first().click();
  await page.getByRole('dialog').getByText('All tests pass.').waitFor();
  expect(troubles).toEqual([]);
});
