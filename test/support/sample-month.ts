import { Random } from '../../bench/generate/random.js';
import { ClaudeSession } from './claude-session.js';
import { daysLater } from './days-later.js';
import { hooksOf, learn } from './memory.js';

const DAY = 86_400_000;
const NO_DATABASE = 'Error: connect ECONNREFUSED 127.0.0.1:5432';
const OLD_CLIENT = "TypeError: Cannot read properties of undefined (reading 'coupon')";
const NO_SUCH_FLAG = "error: unknown option '--fix-all'";
const PASSED = 'Tests: 48 passed, 48 total';
const TASKS = [
  ['Fix the rounding of the cart total', 'src/cart/total.js', 'test/total.test.js'],
  ['Fix the coupon that applies twice', 'src/cart/coupons.js', 'src/cart/total.js'],
  [
    'Add gift cards to the checkout',
    'src/checkout/payment.js',
    'src/checkout/form.js',
    'src/cart/total.js',
  ],
  ['Add a filter by price to the search', 'src/search/filters.js', 'src/search/query.js'],
  ['Add invoices as PDF', 'src/billing/invoice.js', 'src/billing/tax.js', 'test/invoice.test.js'],
  ['Refactor the payment retries', 'src/checkout/payment.js', 'src/checkout/retry.js'],
  ['Write tests for the tax rules', 'test/tax.test.js', 'test/invoice.test.js'],
  ['Fix the crash on an empty address', 'src/checkout/form.js', 'src/checkout/address.js'],
  ['Document the refund API', 'docs/refunds.md'],
];

/** A made-up month of a small shop's team. The README's picture is made from it. */
export function sampleMonth(world) {
  const repo = world.repo('shop');
  const random = new Random('month');
  const rule = 'Use pnpm, never npm';
  learn(daysLater(repo, -20), rule, '--deny-command', 'npm install');
  learn(
    daysLater(repo, -12),
    'Start the database with "make db" before the tests',
    '--error',
    NO_DATABASE,
  );
  learn(daysLater(repo, -25), 'Product images are resized by the CDN');

  const workdays = Array.from(
    { length: 30 },
    (_, daysAgo) => Date.now() - (daysAgo + 0.2) * DAY,
  ).filter((time) => new Date(time).getUTCDay() % 6 !== 0);
  const written = workdays.map(() => []);
  for (const author of ['Backend', 'Frontend', 'Payments']) {
    for (const [day, start] of workdays.entries()) {
      for (let count = random.below(3); count > 0; count--) {
        written[day].push(
          ...work(repo, random, `${random.below(2 ** 32).toString(16)}-${day}`, start),
        );
      }
    }
    repo.identify(author).run('import');
  }
  merge(repo, workdays, written);

  const feature = repo.json('work', 'add', 'Gift cards', '--kind', 'feature').id;
  repo.run(
    'work',
    'start',
    repo.json('work', 'add', 'Redeem at the checkout', '--parent', feature).id,
  );
  repo.run('work', 'add', 'Show the balance', '--parent', feature);
  const today = hooksOf(repo, 'today');
  today.prompt('Start the database, and run the tests with a newer date library');
  today.mayRun('npm install dayjs');
  return repo;
}

function work(repo, random, id, start) {
  const [prompt, ...paths] = random.pick(TASKS);
  const usage = {
    input_tokens: 9000,
    cache_read_input_tokens: 700_000,
    output_tokens: 1000 + random.below(9000),
  };
  const session = new ClaudeSession(repo, id, { hooks: false, start, usage }).prompt(prompt);
  const written = paths.map((path) => ({ path, lines: linesOf(id, 10 + random.below(30)) }));
  for (const { path, lines } of written) {
    session.edit(path, 'before();', lines);
    session.clock += random.below(240_000);
  }
  if (start < Date.now() - 12 * DAY && random.chance(0.3))
    session.bash('pnpm test', NO_DATABASE, 1).bash('make db').bash('pnpm test', PASSED);
  if (random.chance(0.12)) session.bash('pnpm test', OLD_CLIENT, 1).bash('pnpm prisma generate');
  if (random.chance(0.1))
    session.bash('pnpm lint --fix-all', NO_SUCH_FLAG, 2).bash('pnpm lint --fix');
  session
    .bash('pnpm test', PASSED)
    .bash('git commit -a', `[main ${id.slice(0, 7)}] ${prompt}`)
    .reply('Done, and the tests pass.');
  if (random.chance(0.15)) session.turn('No, keep amounts in integer cents', paths[0]);
  return written;
}

function linesOf(name, count) {
  return Array.from({ length: count }, (_, line) => `register('${name}', step${line});`).join('\n');
}

/** A commit a day, of the agents' lines and ever fewer by hand. */
function merge(repo, workdays, written) {
  const files = {};
  for (const [day, start] of [...workdays.entries()].reverse()) {
    const byHand = { path: 'src/by-hand.js', lines: linesOf(`day ${day}`, 30 + 9 * day) };
    for (const { path, lines } of [...written[day], byHand])
      files[path] = `${files[path] ?? ''}${lines}\n`;
    const date = new Date(start + 0.1 * DAY).toISOString();
    repo
      .withEnv({ GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date })
      .commit('Merge the day', files);
  }
}
