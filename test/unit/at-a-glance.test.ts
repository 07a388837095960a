import { describe, expect, test } from 'vitest';
import { isBugReport } from '../../src/analysis/corrections/bug-reports.js';
import { summarizeEvents } from '../../src/analysis/summary/summarize.js';
import { workName } from '../../src/analysis/summary/work-name.js';
import { setbackOf } from '../../src/insight/findings/setbacks.js';
import { sessionMarkdown } from '../../src/render/session-markdown.js';
import { recordOf } from '../../src/store/index/record.js';

const HEADER = { id: 's1', agent: 'claude-code', author: 'Dev <dev@example.com>' };
const minute = (n) => new Date(Date.UTC(2026, 0, 5, 9, n)).toISOString();
const stamped = (events) => events.map((event, n) => ({ id: `e${n}`, at: minute(n), ...event }));

const prompt = (text) => ({ kind: 'prompt', text });
const plan = (text) => ({ kind: 'plan', text });
const commit = (subject, sha = 'abc1234') => ({ kind: 'commit', sha, subject });
const edit = (path, patch = '') => ({
  kind: 'edit',
  tool: 'Edit',
  op: 'edit',
  added: 4,
  removed: 1,
  path,
  patch,
});
const run = (command, failed = false) => ({
  kind: 'command',
  tool: 'Bash',
  kinds: ['other'],
  command,
  failed,
});
const record = (...events) => recordOf(summarizeEvents(HEADER, stamped(events)), '0'.repeat(40));

describe('what work is called', () => {
  const asked = prompt('can you make the coupons stack');
  const planned = plan('# Plan: Stackable coupons\n\nFirst the model.');
  const committed = [commit('wip', '1111111'), commit('Let coupons stack', '2222222')];

  test.each([
    ['can you make the coupons stack', [asked]],
    ['Let coupons stack', [asked, ...committed]],
    ['Stackable coupons', [asked, planned, ...committed]],
    ['Let coupons stack', [asked, plan('## Context\n\nCoupons are old.'), ...committed]],
    ['coupons v2', [asked, planned, { kind: 'head', title: 'coupons v2' }]],
  ])('%s', (name, events) => {
    expect(workName([record(...events)])).toBe(name);
  });

  test("a branch takes its pull request's title, or else its first description", () => {
    const sessions = [record(asked), record(...committed), record(planned)];
    expect(workName(sessions)).toBe('Let coupons stack');
    expect(workName(sessions, 'Stack coupons at checkout')).toBe('Stack coupons at checkout');
  });
});

test.each([
  [true, 'The export is broken: it hangs on a large file'],
  [true, "it still doesn't work on Safari"],
  [true, "I'm getting a 500 instead of the page"],
  [true, "Login is failing, don't we have a test for that?"],
  [true, 'same again\n\nTypeError: cart is undefined'],
  [false, "No, that's wrong, the build is failing now"],
  [false, 'You broke the build, it is failing'],
  [false, "CI is failing. Don't skip the hooks"],
  [false, 'It crashes, revert that'],
  [false, 'Use an error type instead'],
  [false, 'Rename it to "nothing happens"'],
])('a bug report? %s: %s', (expected, text) => {
  expect(isBugReport({ at: minute(0), text })).toBe(expected);
});

describe('what a mistake cost', () => {
  const dollarEach = { price: (reply) => ({ reply, usd: 1 }) };
  const usage = { kind: 'usage', model: 'm', input: 1, output: 1, cacheRead: 0, cacheWrite: 0 };
  const cost = (failures, ...events) =>
    setbackOf(
      failures.map((n) => ({ event: `e${n}`, call: 'make' })),
      stamped(events),
      dollarEach,
    );

  test('it runs until the call passes, and two failures on the way count once', () => {
    const events = [usage, run('make', true), usage, run('make', true), usage, run('make'), usage];
    expect(cost([1, 3], ...events)).toMatchObject({ minutes: 4, usd: 2 });
  });

  test('a pass in a later turn is other work', () => {
    const events = [run('make', true), run('ls'), run('ls'), prompt('Next'), run('make')];
    expect(cost([0], ...events).minutes).toBe(1);
  });
});

describe('a session as Markdown', () => {
  const markdown = (wanted, ...given) => {
    const events = stamped(given);
    return sessionMarkdown({ summary: summarizeEvents(HEADER, events), events }, wanted).join('\n');
  };

  test('what people and agents wrote stays text', () => {
    const text = markdown(
      { turns: false, diff: true },
      prompt('Tell @everyone of <img src=x> and [this](http://example.com)'),
      edit('src/a`b.js', '@@ -1 +1 @@\n ````\n+</details>'),
      commit('Fix *all* of #12'),
    );
    const [outside, patches] = text.split('\n`````diff\n');
    expect(outside).not.toMatch(/@everyone|<img|\[this\]\(|#12|[^\\]\*all|a`b/);
    expect(outside).toContain('&lt;img src=x&gt;');
    expect(patches).toContain(' ````\n+</details>\n`````\n');
  });

  test('it leaves out steering and amended commits, and quotes the account of the main change', () => {
    const account =
      'Coupons now stack in the order in which they were entered, up to the total of the cart.';
    const text = markdown(
      { turns: false, diff: false },
      prompt('Make the coupons stack'),
      edit('src/coupons.js'),
      { kind: 'reply', text: account },
      prompt('ok, go ahead'),
      commit('Let coupons stack', '1111111'),
      commit('Let coupons stack', '2222222'),
    );
    expect(text).toContain(
      '#### Asked\n\n- Make the coupons stack\n\n#### Commits\n\n- `2222222` Let coupons stack\n\n',
    );
    expect(text).toContain(account);
  });
});
