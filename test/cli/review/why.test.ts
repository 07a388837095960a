import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { format } from 'prettier';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { judgeHistory, scoreOf } from '../../../bench/histories/score.js';
import { Team } from '../../support/team.js';
import { Clock, WorkingAgent } from '../../support/working-agent.js';
import { dist, World } from '../../support/world.js';

const PATH = 'src/cart.js';
const CART = `export function total(items) {
  return items.reduce(addPrice, 0);
}
`;
const DISCOUNT = `export function discounted(total, coupon) {
  if (coupon.expiresAt < Date.now()) throw new CouponError("expired", coupon.code, coupon.expiresAt);
  return roundToCents(total * (1 - coupon.rate));
}
`;
const SHIPPING = `export function shipping(weightInGrams) {
  return Math.ceil(weightInGrams / 500) * PRICE_PER_STEP;
}
`;
const BY_HAND = 'export const CURRENCY_SYMBOL = "€";\n';

class Shop {
  clock = new Clock();

  constructor(repo = new World().repo('shop', { user: 'Ann', commit: false })) {
    this.repo = repo;
    this.commit('Add the cart', { [PATH]: CART });
  }

  agent(id, prompt = `Do the ${id}`) {
    return new WorkingAgent(this.repo, id, this.clock, prompt);
  }

  /** A whole session that adds to the end of the cart. */
  appends(id, code) {
    return this.agent(id)
      .save(PATH, this.repo.read(PATH) + code)
      .done(`Added the ${id}.`);
  }

  commit(message, files) {
    return this.clock.later(this.repo).commit(message, files);
  }

  git(...args) {
    return this.clock.later(this.repo, 90).git(...args);
  }
}

/** Lines by session. */
const behind = (repo, target) =>
  Object.fromEntries(repo.json('why', target).sessions.map(({ id, lines }) => [id, lines]));

describe('what is asked', () => {
  test('a line, a range and a commit name the turn, the explanation and the author', () => {
    const shop = new Shop();
    shop
      .agent('prices', 'Add coupons')
      .save(PATH, CART + DISCOUNT)
      .reply('A coupon takes a share off.')
      .prompt('Now charge for shipping')
      .save(PATH, CART + DISCOUNT + SHIPPING)
      .done('Shipping goes by weight.');
    const sha = shop.commit('Add prices');
    const { repo } = shop;

    const author = 'Ann <ann@example.com>';
    expect(repo.json('why', `${PATH}:9`).sessions).toMatchObject([
      { id: 'prices', lines: 1, author, turn: 2, prompt: 'Now charge for shipping' },
    ]);
    expect(repo.json('why', sha.slice(0, 8)).sessions).toMatchObject([
      { lines: 7, prompt: 'Add coupons', explanation: 'A coupon takes a share off.' },
    ]);
    expect(repo.run('why', 'HEAD')).toMatchSnapshot();
    expect(behind(repo, `${PATH}:2-5`)).toEqual({ prices: 2 });
    expect(behind(repo, `${PATH}#L7-L99`)).toEqual({ prices: 4 });
    expect(behind(repo, `${PATH}:5:12`)).toEqual({ prices: 1 });
    expect(behind(repo, `${PATH}:2`)).toEqual({});
    expect(behind(repo, 'HEAD~')).toEqual({});
  });

  test('a file reads like blame, from any folder, committed or not', () => {
    const shop = new Shop();
    shop.appends('discount', DISCOUNT);
    shop.commit('Add coupons');
    shop.appends('shipping', SHIPPING);
    shop.agent('untracked').save('src/new.js', SHIPPING).done();
    const { repo } = shop;
    repo.write({ [PATH]: repo.read(PATH) + BY_HAND });

    expect(repo.run('why', PATH)).toMatchSnapshot();
    expect(repo.at('src').run('why', 'cart.js')).toBe(repo.run('why', PATH));
    expect(behind(repo.at('src'), './new.js')).toEqual({ untracked: 3 });
  });

  test('what names no lines is refused with the cause', () => {
    const { repo } = new Shop();
    repo.write({ '../outside.js': CART });
    const refusals = {
      [`${PATH}:4`]: [2, 'has only 3 lines'],
      [`${PATH}:3-2`]: [2, 'names no lines'],
      [`${PATH}:0`]: [2, 'names no lines'],
      '../outside.js': [2, 'outside the repository'],
      'gone.js:3': [1, 'no file in this checkout'],
      [`${PATH}/below`]: [1, 'neither a file nor a commit'],
      src: [1, 'neither a file nor a commit'],
    };
    for (const [target, [status, cause]] of Object.entries(refusals)) {
      const stderr = expect.stringContaining(cause);
      expect(repo.try('why', target), target).toMatchObject({ status, stderr });
    }
  });
});

describe('rewritten history', () => {
  function withBranch(shop = new Shop()) {
    shop.git('checkout', '-q', '-b', 'prices');
    shop.appends('discount', DISCOUNT);
    shop.commit('Add coupons');
    shop.appends('shipping', SHIPPING);
    shop.commit('fixup! Add coupons');
    shop.git('checkout', '-q', 'main');
    shop.commit('Add a currency', { [PATH]: BY_HAND + CART });
    return shop;
  }

  test('a squash finds its sessions in a fresh clone, once the branch is collected', () => {
    const team = new Team();
    const shop = withBranch(new Shop(team.member('ann')));
    shop.git('merge', '--squash', 'prices');
    shop.git('commit', '-m', 'Prices (#12)', '--author=A. Author <12+a@users.example.com>');
    shop.git('branch', '-D', 'prices');
    shop.git('reflog', 'expire', '--expire=now', '--all');
    shop.git('gc', '-q', '--prune=now');
    shop.git('push', '-q', '--no-verify');
    shop.repo.run('sync');

    const url = shop.git('remote', 'get-url', 'origin');
    const clone = shop.repo.world.clone(url, 'ben', '--no-local');
    clone.run('sync');
    expect(behind(clone, 'HEAD')).toEqual({ discount: 4, shipping: 3 });
    expect(behind(clone, PATH)).toEqual({ discount: 4, shipping: 3 });
    expect(behind(clone, 'HEAD~')).toEqual({});
  });

  test('links outlast a cherry-pick, a rebase, a fixup and an amend', () => {
    const shop = withBranch();
    const { repo } = shop;
    shop.git('checkout', '-q', '-b', 'release');
    shop.git('cherry-pick', 'prices~');
    expect(behind(repo, 'HEAD')).toEqual({ discount: 4 });

    shop.git('rebase', 'main', 'prices');
    expect([behind(repo, 'HEAD~'), behind(repo, 'HEAD')]).toEqual([
      { discount: 4 },
      { shipping: 3 },
    ]);
    shop.git('-c', 'sequence.editor=true', 'rebase', '-i', '--autosquash', 'main');
    expect(behind(repo, 'HEAD')).toEqual({ discount: 4, shipping: 3 });

    shop.agent('step').replace(PATH, '/ 500', '/ GRAMS_PER_STEP').done();
    shop.git('commit', '-a', '--amend', '-m', 'Add prices');
    expect(behind(repo, 'HEAD')).toEqual({ discount: 4, shipping: 2, step: 1 });
  });

  test("a rename and a formatter keep a file's links, and their commits gain none", async () => {
    const shop = new Shop();
    const { repo } = shop;
    shop.appends('discount', DISCOUNT);
    shop.commit('Add coupons');
    repo.identify('Ben');
    shop.git('mv', PATH, 'src/basket.js');
    shop.commit('Rename the cart');
    const style = {
      parser: 'babel',
      printWidth: 40,
      singleQuote: true,
      semi: false,
      useTabs: true,
    };
    const formatted = await format(CART + DISCOUNT, style);
    shop.commit('Format', { 'src/basket.js': formatted });

    const lines = formatted.trimEnd().split('\n').length;
    expect(lines).toBeGreaterThan(14);
    expect(behind(repo, 'src/basket.js')).toEqual({ discount: lines - 3 });
    expect([behind(repo, 'HEAD'), behind(repo, 'HEAD~')]).toEqual([{}, {}]);
  });

  test('a file that is moved, and has its lines joined, before its first commit is linked', async () => {
    const shop = new Shop();
    const narrow = await format(DISCOUNT + SHIPPING, { parser: 'babel', printWidth: 30 });
    shop.agent('draft').save('draft.js', narrow).done();
    rmSync(join(shop.repo.path, 'draft.js'));
    shop.commit('Add prices', { 'src/prices.js': DISCOUNT + SHIPPING });
    expect(behind(shop.repo, 'HEAD')).toEqual({ draft: 7 });
  });

  test("other people's commits gain no link from copies, common lines or later edits", () => {
    const shop = new Shop();
    const { repo } = shop;
    shop.appends('abandoned', SHIPPING);
    shop.git('checkout', PATH);
    shop.appends('discount', DISCOUNT);
    shop.commit('Add coupons');
    repo.identify('Ben');
    const copy = DISCOUNT.replace('discounted', 'refunded');
    const common = SHIPPING.replace('shipping', 'packaging');
    const byBen = shop.commit('Add more', { [PATH]: CART + DISCOUNT + copy + common });
    shop
      .agent('later')
      .save(PATH, CART)
      .save(PATH, CART + DISCOUNT + copy + common)
      .done();
    expect(behind(repo, byBen)).toEqual({});
    expect(behind(repo, PATH)).toEqual({ discount: 4 });
  });
});

describe('how the agent wrote', () => {
  test("a sub-agent's edit belongs to the turn that started it", () => {
    const shop = new Shop();
    const session = shop.agent('parent', 'Have coupons added');
    const { path } = session;
    session.path = path.replace(/\.jsonl$/, '/subagents/agent-a1.jsonl');
    session.prompt('You are to add coupons').save(PATH, CART + DISCOUNT);
    session.path = path;
    session.done('The helper added coupons.');
    shop.commit('Add coupons');
    expect(shop.repo.json('why', 'HEAD').sessions).toMatchObject([
      { id: 'parent', lines: 4, prompt: 'Have coupons added' },
    ]);
  });

  const script = `const fs = require('fs');
fs.writeFileSync('${PATH}', fs.readFileSync('${PATH}', 'utf8') + ${JSON.stringify(SHIPPING)});`;
  test.each([
    ['a here-document', `cat >> ${PATH} <<'EOF'\n${DISCOUNT}EOF`, 4],
    ['an overwrite', `cat > ${PATH} <<'EOF'\n${CART}${DISCOUNT}EOF`, 4],
    ['sed', `cd src && sed -i.bak 's/addPrice/addNetPrice/' cart.js && rm cart.js.bak`, 1],
    ['a script', `node - <<'EOF'\n${script}\nEOF`, 3],
  ])('%s is linked', (_, command, lines) => {
    const shop = new Shop();
    expect(shop.repo.exec('sh', ['-c', command]).status).toBe(0);
    shop.agent('shell').bash(command).done();
    shop.commit('Change the cart');
    expect(behind(shop.repo, 'HEAD')).toEqual({ shell: lines });
    expect(behind(shop.repo, PATH)).toEqual({ shell: lines });
  });

  test('an overwrite gains no old line that its commit reformats', () => {
    const shop = new Shop();
    shop.agent('shell').bash(`cat > ${PATH} <<'EOF'\n${CART}${SHIPPING}EOF`).done();
    shop.commit('Add shipping', { [PATH]: (CART + SHIPPING).replaceAll(';', '') });
    expect(behind(shop.repo, 'HEAD')).toEqual({ shell: 3 });
    expect(behind(shop.repo, PATH)).toEqual({ shell: 3 });
  });

  test("the agent's own commit is linked without a line, also after a rebase", () => {
    const shop = new Shop();
    const session = shop.agent('generate').bash('npm run codegen');
    shop.repo.write({ 'src/generated.js': SHIPPING });
    shop.repo.git('add', '.');
    const output = shop.clock.later(shop.repo, 0).git('commit', '-m', 'Generate');
    session.bash('git commit -m Generate', output).done();
    shop.git('rebase', '--force-rebase', 'HEAD~');
    expect(shop.repo.json('why', 'HEAD')).toMatchObject({
      sessions: [{ id: 'generate', lines: 0, committed: true }],
      blocks: [{ start: 1, end: 3, by: 'commit' }],
    });
  });
});

describe('odd files', () => {
  test.each(['a b/ü "q".js', '-dash.js', 'app/[id]/*.js', 'port:80', ':colon.js', 'tab\there.js'])(
    'the path %j is linked, also under a later name',
    (path) => {
      const shop = new Shop();
      shop.agent('odd').save(path, SHIPPING).done();
      shop.commit('Add it');
      expect(behind(shop.repo, 'HEAD')).toEqual({ odd: 3 });
      expect(behind(shop.repo, `./${path}:2`)).toEqual({ odd: 1 });
      rmSync(join(shop.repo.path, path));
      shop.commit('Move it', { 'plain.js': SHIPPING });
      expect(behind(shop.repo, 'plain.js')).toEqual({ odd: 3 });
    },
  );

  test('CRLF, a byte-order mark and a missing last newline change nothing', () => {
    const shop = new Shop();
    shop.agent('windows').save('w.js', SHIPPING).done();
    shop.commit('Add it', { 'w.js': `\ufeff${SHIPPING.trimEnd().replaceAll('\n', '\r\n')}` });
    for (const target of ['HEAD', 'w.js']) {
      const { blocks } = shop.repo.json('why', target);
      expect(blocks).toMatchObject([{ session: 'windows', start: 1, end: 3 }]);
      expect(blocks[0].text.slice(1)).toEqual(SHIPPING.split('\n').slice(1, 3));
    }
  });

  test('a binary file has no lines, and hides none of the others', () => {
    const shop = new Shop();
    shop.appends('discount', DISCOUNT);
    shop.commit('Add both', { 'logo.png': Buffer.from([137, 80, 0, 10, 27, 0]), empty: '' });
    expect(shop.repo.json('why', 'HEAD')).toMatchObject({ lines: 4, attributedLines: 4 });
    expect(shop.repo.json('why', 'empty')).toMatchObject({ lines: 0, sessions: [] });
    expect(shop.repo.try('why', 'logo.png')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('is a binary file'),
    });
  });
});

describe('export --agent-trace', () => {
  // The constraints of the trace record's schema, in schemas.ts of cursor/agent-trace at 2754f07
  const line = z.int().min(1);
  const contributor = z.strictObject({
    type: z.enum(['human', 'ai', 'mixed', 'unknown']),
    model_id: z.string().max(250).optional(),
  });
  const range = z.strictObject({ start_line: line, end_line: line, content_hash: z.string() });
  const conversation = z.strictObject({ url: z.url(), contributor, ranges: z.array(range) });
  const traceRecord = z.strictObject({
    version: z.string().regex(/^[0-9]+\.[0-9]+\.[0-9]+$/),
    id: z.uuid(),
    timestamp: z.iso.datetime(),
    vcs: z.strictObject({ type: z.enum(['git', 'jj', 'hg', 'svn']), revision: z.string() }),
    tool: z.strictObject({ name: z.string(), version: z.string() }),
    files: z.array(z.strictObject({ path: z.string(), conversations: z.array(conversation) })),
  });

  test('writes a valid record for each commit that has links', () => {
    const shop = new Shop();
    shop.appends('discount', DISCOUNT);
    const first = shop.commit('Add coupons');
    shop.commit('By hand', { 'currency.js': BY_HAND });
    shop.appends('shipping', SHIPPING);
    const second = shop.commit('Add shipping');
    const trace = (...flags) =>
      shop.repo
        .run('export', '--agent-trace', ...flags)
        .trimEnd()
        .split('\n')
        .map((text) => traceRecord.parse(JSON.parse(text)));

    const records = trace();
    expect(records.map(({ vcs }) => vcs.revision)).toEqual([second, first]);
    expect(records[0].files).toMatchObject([
      {
        path: PATH,
        conversations: [
          {
            url: 'backstory:claude-code/shipping',
            contributor: { type: 'ai', model_id: 'anthropic/claude-sonnet-4-5' },
            ranges: [{ start_line: 8, end_line: 10 }],
          },
        ],
      },
    ]);
    expect(trace('--commits', `${first}..`)).toEqual([records[0]]);
    expect(trace('--commits', first)).toEqual([records[1]]);
    expect(shop.repo.try('export', '--agent-trace', '--commits', 'nowhere').status).toBe(2);
  });
});

test('in a generated history, most lines are found and few are misplaced', () => {
  const world = new World();
  const repo = world.repo('history', { commit: false });
  const place = { ...repo.spawnOptions(), dist: dist(), folder: (name) => world.folder(name) };
  const { commits, addedLines, finalLines } = judgeHistory(place, 'quick', 16);
  for (const { truths, found, precision } of [commits, addedLines, finalLines].map(scoreOf)) {
    expect(truths).toBeGreaterThan(10);
    expect(found).toBeGreaterThanOrEqual(0.8);
    expect(precision).toBeGreaterThanOrEqual(0.97);
  }
});
