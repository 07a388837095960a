import { rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { calcPrice } from '@pydantic/genai-prices';
import { expect, onTestFinished, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { Team } from '../../support/team.js';
import { dist, World } from '../../support/world.js';

const SONNET = 'claude-sonnet-4-5-20250929';
const CACHE = '.git/backstory/cache/replies';

/** A transcript whose replies use exactly the tokens given. */
class Spender extends ClaudeSession {
  constructor(repo, id, start = '2026-01-05T10:00Z', more = {}) {
    super(repo, id, { hooks: false, start, ...more });
    this.prompt(`Work on ${this.idPrefix}`);
  }

  spend({
    input = 0,
    output = 0,
    read = 0,
    write = 0,
    hour = 0,
    model = SONNET,
    id,
    more,
    ...line
  }) {
    const usage = {
      input_tokens: input,
      output_tokens: output,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: write,
      cache_creation: { ephemeral_1h_input_tokens: hour },
      ...more,
    };
    const content = [{ type: 'text', text: 'Done.' }];
    const reply = id ?? `msg-${this.idPrefix}-${this.count}`;
    return this.line('assistant', {
      message: { id: reply, role: 'assistant', model, content, usage },
      ...line,
    });
  }

  on(time) {
    this.clock = Date.parse(time);
    return this;
  }

  save() {
    this.repo.run('import');
    return this;
  }
}

const dollarsBy = (repo, by, ...flags) =>
  Object.fromEntries(
    repo.json('cost', '--by', by, ...flags).groups.map(({ name, usd }) => [name, usd]),
  );

test('the report keeps kinds of tokens and sub-agents apart, and names what it cannot price', () => {
  const repo = new World().repo();
  new Spender(repo, 's1')
    .spend({ input: 10_000, output: 20_000, read: 100_000, write: 40_000 })
    .spend({ model: '<synthetic>' })
    .on('2026-01-07T10:00Z')
    .spend({ output: 10_000, isSidechain: true, agentId: 'helper' })
    .spend({ input: 500, output: 5, model: 'house-model' })
    .save();
  expect(repo.run('cost', '--plan', 'Max-20x')).toMatchInlineSnapshot(`
    "Cost, 2026-01-05 to 2026-01-07
    $0.66 at API prices, for 1 session.
    By day  █·▃

    Model                       Input  Output  Cache read  Cache write      Cost
    claude-sonnet-4-5-20250929  10.0K   30.0K      100.0K        40.0K     $0.66  ████████████████
    house-model                   500       5           0            0  unpriced
    Total                       10.5K   30.0K      100.0K        40.0K     $0.66
      main thread               10.5K   20.0K      100.0K        40.0K     $0.51
      sub-agents                    0   10.0K           0            0     $0.15

    A plan of $200.00 a month comes to $20.00 for 1 person over 3 days.
    That is $19.34 more than paying by the token.
    Unpriced, and left out of the dollars: house-model.
    Get newer prices with \`backstory cost --update-prices\`, or give them under "prices:" in .backstory.yml.
    "
  `);
  const { totalUsd, models, unpriced } = repo.json('cost');
  expect({ totalUsd, unpriced }).toEqual({ totalUsd: 0.66, unpriced: ['house-model'] });
  expect(models[SONNET]).toEqual({
    main: { input: 10_000, output: 20_000, cacheRead: 100_000, cacheWrite: 40_000, usd: 0.51 },
    subagents: { input: 0, output: 10_000, cacheRead: 0, cacheWrite: 0, usd: 0.15 },
  });
  expect(models['house-model'].main).toMatchObject({ input: 500, usd: null });
});

test('prices follow the cache duration, the size of the prompt, the date and the hour', () => {
  const repo = new World().repo();
  const long = { input: 1000, read: 299_000, output: 1000, model: 'claude-opus-4-6' };
  const cases = {
    minutes: ['2026-01-05T10:00Z', { write: 100_000 }],
    hour: ['2026-01-05T10:00Z', { write: 100_000, hour: 60_000 }],
    atTier: ['2026-01-05T10:00Z', { input: 200_000 }],
    overTier: ['2026-01-05T10:00Z', { input: 200_000, read: 10 }],
    surcharged: ['2026-03-12T23:00Z', long],
    flat: ['2026-03-13T01:00Z', long],
    peak: ['2026-01-05T10:00Z', { input: 100_000, model: 'deepseek-chat' }],
    offPeak: ['2026-01-05T20:00Z', { input: 100_000, model: 'deepseek-chat' }],
    noWriteRate: ['2026-01-05T10:00Z', { write: 100_000, hour: 10, model: 'gpt-5' }],
  };
  for (const [id, [time, usage]] of Object.entries(cases)) new Spender(repo, id, time).spend(usage);
  repo.run('import');
  const usd = dollarsBy(repo, 'session');
  expect(usd).toMatchObject({ minutes: 0.375, hour: 0.51, atTier: 0.6, overTier: 1.200006 });
  expect(usd).toMatchObject({ surcharged: 0.3465, flat: 0.1795 });
  for (const [id, [time, usage]] of Object.entries(cases)) {
    const { input = 0, output = 0, read = 0, write = 0, hour = 0, model = SONNET } = usage;
    const tokens = {
      input_tokens: input + read + write,
      output_tokens: output,
      cache_read_tokens: read,
      cache_write_tokens: write,
      cache_write_1h_tokens: hour,
    };
    expect(usd[id], id).toBeCloseTo(
      calcPrice(tokens, model, { timestamp: new Date(time) }).total_price,
      7,
    );
  }
});

test("a gateway's name for a model has a price", () => {
  const repo = new World().repo();
  new Spender(repo, 's1')
    .spend({ input: 100_000, model: 'anthropic/claude-sonnet-4-5' })
    .spend({ input: 100_000, model: `us.anthropic.${SONNET}-v1:0` })
    .save();
  expect(Object.values(dollarsBy(repo, 'model'))).toEqual([0.33, 0.3]);
});

test("an advisor's tokens and fast mode count, once each", () => {
  const repo = new World().repo();
  const iterations = [
    { type: 'message', input_tokens: 100_000 },
    {
      type: 'advisor_message',
      model: 'claude-opus-4-5',
      input_tokens: 100_000,
      output_tokens: 4000,
    },
    { type: 'advisor_message', input_tokens: 100_000 },
    { type: 'compaction', input_tokens: 10_000 },
  ];
  const advised = { id: 'advised', input: 100_000, advisorModel: 'claude-opus-4-5' };
  new Spender(repo, 's1')
    .spend(advised)
    .spend({ ...advised, more: { iterations } })
    .spend({ ...advised, more: { iterations } })
    .spend({ input: 100_000, model: 'claude-opus-4-6', more: { speed: 'standard' } })
    .spend({ input: 100_000, model: 'claude-opus-4-6', more: { speed: 'fast' } })
    .save()
    .save();
  expect(dollarsBy(repo, 'model')).toEqual({
    [SONNET]: 0.33,
    'claude-opus-4-5': 1.1,
    'claude-opus-4-6': 0.5,
    'claude-opus-4-6-fast': 3,
  });
});

test('an unknown model is estimated apart, until newer prices are asked for', async () => {
  const model = 'claude-opus-4-99';
  const prices = [
    { constraint: { start_date: '2026-01-01' }, prices: { input_mtok: 7, output_mtok: 9 } },
  ];
  const list = [{ id: 'anthropic', models: [{ id: model, match: { equals: model }, prices }] }];
  const answers = [
    [200, JSON.stringify(list)],
    [503, ''],
    [200, '<html>Sign in</html>'],
  ];
  const server = createServer((_, response) => {
    const [status, body] = answers.shift();
    response.writeHead(status).end(body);
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => server.close());
  const url = `http://127.0.0.1:${server.address().port}/data.json?key=hunter2`;
  const repo = new World().repo().withEnv({ BACKSTORY_PRICES_URL: url });
  new Spender(repo, 's1').spend({ input: 100_000 }).spend({ input: 100_000, model }).save();

  expect(repo.json('cost')).toMatchObject({
    ...{ totalUsd: 0.3, unpriced: [model], daily: [0.3] },
    ...{
      estimatedUsd: 0.5,
      estimated: [{ model, like: 'claude-opus-4-8' }],
      dailyEstimated: [0.5],
    },
    groups: [{ name: model, usd: null, estimatedUsd: 0.5 }, { usd: 0.3 }],
  });
  expect(repo.run('cost', '--plan', '30')).toMatchInlineSnapshot(`
    "Cost, 2026-01-05
    ~$0.80 at API prices ($0.50 of it estimated), for 1 session.

    Model                        Input  Output  Cache read  Cache write    Cost
    claude-opus-4-99            100.0K       0           0            0  ~$0.50  ████████████████
    claude-sonnet-4-5-20250929  100.0K       0           0            0   $0.30  █████████▋
    Total                       200.0K       0           0            0  ~$0.80

    A plan of $30.00 a month comes to $1.00 for 1 person over 1 day.
    That is an estimated $0.20 more than paying by the token.
    ~ claude-opus-4-99 has no known price, and is estimated from claude-opus-4-8.
    Get newer prices with \`backstory cost --update-prices\`, or give them under "prices:" in .backstory.yml.
    "
  `);
  expect(answers).toHaveLength(3);

  const update = () => repo.start('backstory', ['cost', '--update-prices', '--json']);
  const priced = { totalUsd: 1, unpriced: [], estimatedUsd: 0 };
  expect(JSON.parse((await update()).stdout)).toMatchObject(priced);
  for (const reason of ['status 503', 'no price list']) {
    const { status, stderr } = await update();
    expect([status, stderr]).toEqual([1, expect.stringContaining(reason)]);
    expect(stderr).not.toContain('hunter2');
  }
  expect(repo.json('cost')).toMatchObject(priced);
});

test('weekly, review and the report mark an estimate', () => {
  const repo = new World().repo();
  repo.git('checkout', '-q', '-b', 'menu');
  new Spender(repo, 's1', Date.now() - 600_000, { branch: 'menu' })
    .spend({ input: 1_000_000, model: 'claude-opus-4-99' })
    .write('menu.js', 'export const lunchMenu = [];\n')
    .save();
  repo.commit('Add a menu', { 'menu.js': 'export const lunchMenu = [];\n' });
  const marked = /~\$5\.\d\d at API prices \(\$5\.00 of it estimated\)/;
  expect(repo.run('weekly')).toMatch(marked);
  expect(repo.run('review', '--no-fetch', '--fail-on=never')).toMatch(marked);
  repo.run('report');
  expect(repo.read('.git/backstory/report.html')).toContain('"estimatedUsd":5');
});

test('a reply counts once, though it was streamed and then forked', () => {
  const repo = new World().repo();
  const begin = (id) =>
    new Spender(repo, id, undefined, { idPrefix: 'parent' })
      .spend({ id: 'streamed', input: 100_000, output: 1 })
      .spend({ id: 'streamed', input: 100_000, output: 10_000 });
  begin('parent');
  begin('fork').prompt('Go on').spend({ input: 50_000 }).save();
  expect(repo.json('cost').main).toMatchObject({ input: 150_000, output: 10_000 });
  expect(dollarsBy(repo, 'session')).toEqual({ parent: 0.45, fork: 0.15 });
});

test('days, branches and --since split a session', () => {
  const repo = new World().repo();
  const session = new Spender(repo, 's1').spend({ input: 100_000 }).on('2026-01-09T23:30Z');
  session.branch = 'cart';
  session.prompt('Now the cart').spend({ input: 50_000 }).save();
  expect(dollarsBy(repo, 'branch')).toEqual({ main: 0.3, cart: 0.15 });
  expect(dollarsBy(repo.withEnv({ TZ: 'Asia/Tokyo' }), 'day')).toEqual({
    '2026-01-05': 0.3,
    '2026-01-10': 0.15,
  });
  expect(repo.json('cost', '--since=2026-01-08')).toMatchObject({
    totalUsd: 0.15,
    from: '2026-01-08',
  });
  expect(repo.run('cost', '--agent=codex')).toContain('No token usage');
});

test("teammates' sessions count, and a plan is paid for each person", () => {
  const team = new Team();
  const [ann, bob] = [team.member('ann'), team.member('bob')];
  new Spender(ann, 'a').spend({ output: 100_000 }).save();
  new Spender(bob, 'b', '2026-01-07T10:00Z').spend({ output: 200_000 }).save();
  bob.run('sync');
  ann.run('sync');
  expect(Object.entries(dollarsBy(ann, 'author'))).toEqual([
    [expect.stringMatching(/^bob/), 3],
    [expect.stringMatching(/^ann/), 1.5],
  ]);
  expect(dollarsBy(ann, 'agent', '--author=bob')).toEqual({ 'claude-code': 3 });
  expect(ann.json('cost', '--plan=$20').plan).toEqual({
    monthlyUsd: 20,
    people: 2,
    days: 3,
    usd: 4,
    savedUsd: 0.5,
  });
});

test("--global prices each project by its own settings, and the user's win", () => {
  const world = new World();
  const [shop, blog] = [world.repo('shop'), world.repo('blog')];
  new Spender(shop, 's').spend({ input: 100_000, read: 100_000 }).save();
  new Spender(blog, 'b').spend({ input: 100_000, read: 100_000, model: 'House-1.5' }).save();
  expect(dollarsBy(shop, 'project', '--global')).toEqual({ shop: 0.33, blog: null });
  shop.write({ '.backstory.yml': 'prices:\n  claude-sonnet-4-5: { input: $1.00, output: 2 }\n' });
  blog.write({ '.backstory.yml': 'Prices:\n  House-1.5: { input: .5, output: 2 }\n' });
  expect(dollarsBy(shop, 'project', '--global')).toEqual({ shop: 0.13, blog: 0.1 });
  blog.write({
    '../home/.backstory/config.yml': 'prices:\n  house-1.5: { input: 0, output: 0 }\n',
  });
  expect(blog.json('cost')).toMatchObject({ totalUsd: 0, unpriced: [] });
});

test('the library gives what the command does', () => {
  const repo = new World().repo();
  new Spender(repo, 's1').spend({ input: 100_000 }).save();
  const script = `import { cost, openBackstory } from ${JSON.stringify(join(dist(), 'index.js'))};
    const backstory = await openBackstory();
    console.log(JSON.stringify(await cost([backstory], { by: 'day', plan: 20 })));
    backstory.close();`;
  const { stdout, stderr } = repo.exec(process.execPath, ['--input-type=module', '-e', script]);
  expect(stderr).toBe('');
  expect(JSON.parse(stdout)).toEqual(repo.json('cost', '--by=day', '--plan=pro'));
});

test('mistakes are named', () => {
  const repo = new World().repo();
  new Spender(repo, 's1').spend({ input: 1 }).save();
  expect(repo.try('cost', '--by=colour')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('branch'),
  });
  expect(repo.try('cost', '--plan=gold')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('max20'),
  });
  repo.write({ '.backstory.yml': 'prices:\n  mine:\n    input: 1\n    output: 1,5\n' });
  expect(repo.try('cost').stderr).toContain('line 4: prices.mine.output must be dollars');
});

test('the cache follows a growing session, and keeps nothing of a deleted one', () => {
  const repo = new World().repo();
  const cached = () => (repo.exists(CACHE) ? repo.read(CACHE) : '');
  const growing = new Spender(repo, 'growing', Date.now() - 60_000).spend({ input: 100_000 });
  new Spender(repo, 'purged', Date.now() - 60_000).spend({ input: 10_000 });
  new Spender(repo, 'cleaned').spend({ input: 1000 }).save();
  expect(repo.json('cost').totalUsd).toBe(0.333);
  growing.prompt('More').spend({ input: 100_000 }).save();
  expect(repo.json('cost').totalUsd).toBe(0.633);

  for (const [id, command, left] of [
    ['cleaned', ['clean', '--days=30'], 0.63],
    ['purged', ['purge', 'purged', '--yes'], 0.6],
  ]) {
    expect(cached()).toContain(id);
    repo.run(...command);
    expect(cached()).not.toContain(id);
    expect(repo.json('cost').totalUsd).toBe(left);
  }
});

test('a second run reads no events', () => {
  const repo = new World().repo();
  new Spender(repo, 's1').spend({ input: 100_000 }).save();
  const first = repo.json('cost');
  const [ref] = Object.keys(repo.refs('refs/backstory/sessions'));
  const chunks = repo
    .git('ls-tree', '-r', ref)
    .split('\n')
    .filter((line) => line.includes('events/'));
  expect(chunks).not.toEqual([]);
  for (const line of chunks) {
    const oid = line.split(/\s/)[2];
    rmSync(join(repo.path, '.git/objects', oid.slice(0, 2), oid.slice(2)));
  }
  expect(repo.json('cost')).toEqual(first);
});
