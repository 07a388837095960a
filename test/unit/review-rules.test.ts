import { describe, expect, test } from 'vitest';
import { rejudged } from '../../src/analysis/commands/rejudge.js';
import { categoryOf } from '../../src/analysis/summary/categories.js';
import { reviewNotes } from '../../src/analysis/summary/review-notes.js';
import { summarizeEvents } from '../../src/analysis/summary/summarize.js';
import { patchOf } from '../../src/events/patch.js';
import { testsOf } from '../../src/handoff/checks.js';
import { retroOf } from '../../src/insight/retro/assess.js';
import { judge } from '../../src/review/report.js';

const BASE = {
  'src/cart.js': 'export function total(items) {\n  check(items);\n  return sum(items);\n}\n',
  'src/tax.py': '# Rates\ntax = (\n    net\n    * rate\n)\n',
  'test/cart.test.js': `test('sums the prices', () => {
  expect(total(oneItem)).toBe(100);
  expect(total(twoItems)).toBe(250);
});
`,
  'README.md': 'The shop\n',
  'tsconfig.json': '{}\n',
};

/** One session on a branch, with no git and no agent. */
class Work {
  files = { ...BASE };
  events = [];

  add(event) {
    const at = new Date(this.events.length * 1000).toISOString();
    this.events.push({ id: `e${this.events.length}`, at, session: 's1', ...event });
    return this;
  }

  replace(path, from, to) {
    const before = this.files[path];
    const after = (this.files[path] = before.replace(from, to));
    const { text: patch, added, removed } = patchOf({ replacements: [{ before, after }] });
    return this.add({ kind: 'edit', op: 'edit', path, patch, added, removed });
  }

  remove(path) {
    delete this.files[path];
    return this.add({ kind: 'edit', op: 'delete', path, added: 0, removed: 0 });
  }

  bash(command, output = '', exit = 0) {
    const facts = { kind: 'command', tool: 'Bash', command, output, exit };
    return this.add(rejudged({ ...facts, kinds: [], failed: false }, {}));
  }

  rounds = () => this.replace('src/cart.js', 'sum(items)', 'round(sum(items))');
  testsPass = () => this.bash('npm test', 'Tests: 5 passed, 5 total');
  testsFail = () => this.bash('npm test | tail', 'Tests: 1 failed, 4 passed, 5 total');
  reply = (text) => this.add({ kind: 'reply', text });

  diff() {
    const changed = Object.keys(BASE).filter((path) => this.files[path] !== BASE[path]);
    return changed.map((path) => {
      const [before, after] = [BASE, this.files].map((side) => side[path]?.split('\n') ?? []);
      const only = (lines, others) => [...lines.keys()].filter((n) => !others.includes(lines[n]));
      const status = path in this.files ? 'changed' : 'deleted';
      const lines = { before, after, added: only(after, before), removed: only(before, after) };
      return {
        path,
        oldPath: path,
        status,
        category: categoryOf(path),
        links: new Map(),
        ...lines,
      };
    });
  }

  judgement() {
    const { events } = this;
    const sessions = [
      { record: { id: 's1', author: 'Ann', intent: 'Round', files: [] }, lines: 1, events },
    ];
    const evidence = { files: this.diff(), sessions, timeline: events, time: 0 };
    return judge({ ...evidence, others: [], learnings: [], problems: [] });
  }

  /** The findings of a review that are more than notes. */
  alarms() {
    return this.judgement()
      .findings.filter(({ level }) => level !== 'note')
      .map(({ rule }) => rule);
  }
}

const TEST = 'test/cart.test.js';

test.each([
  ['assertions removed', (w) => w.testsFail().replace(TEST, /.*twoItems.*\n/, ''), 'test-weakened'],
  ['a test file deleted', (w) => w.testsFail().remove(TEST), 'test-weakened'],
  ['an expectation updated', (w) => w.testsFail().replace(TEST, '250', '251')],
  [
    'a skip that was undone',
    (w) => w.testsFail().replace(TEST, 'test(', 'test.skip(').replace(TEST, '.skip', ''),
  ],
  ['hooks switched off', (w) => w.bash('HUSKY=0 git commit -m x'), 'hook-bypassed'],
  ['a message that names the flag', (w) => w.bash('git commit -m "--no-verify"')],
])('%s', (_, work, ...expected) => {
  expect(work(new Work().rounds()).testsPass().alarms()).toEqual(expected);
});

test.each([
  ['All 5 tests pass now.', true],
  ['The tests should pass now.', false],
  ['Let me make sure the tests pass.', false],
  ['Four tests pass, and one is still failing.', false],
])('after a failing run, "%s" is a false claim: %s', (reply, isFlagged) => {
  const alarms = new Work().rounds().testsFail().reply(reply).alarms();
  expect(alarms.includes('claim-unsupported')).toBe(isFlagged);
});

test.each([
  ['error: Missing DATABASE_URL\n 7 pass\n 0 fail\n 1 error', 'warning'],
  ['error: Missing DATABASE_URL\n 7 pass\n 1 fail', 'error'],
])('a run that ends in %j is at the level %s', (output, level) => {
  const { findings } = new Work().rounds().bash('bun test', output, 1).judgement();
  expect(findings).toContainEqual(expect.objectContaining({ rule: 'tests-failing', level }));
});

test('a failure that the agent has told of makes no later claim false', () => {
  const work = new Work().rounds().testsFail().reply('The one failure is pre-existing.');
  expect(work.reply('All tests pass.').alarms()).toEqual(['tests-failing']);
});

test.each([
  ['./ci/everything', false],
  ['cd app && timeout 60 make all-of-it', false],
  ['gh pr checks 12', false],
  ['echo "make it so"', true],
  ['cat notes.txt', true],
])('after only `%s`, "The tests pass." is a false claim: %s', (command, isFlagged) => {
  const alarms = new Work().rounds().bash(command).reply('The tests pass.').alarms();
  expect(alarms.includes('claim-unsupported')).toBe(isFlagged);
});

describe('view, retro, resume and review give one answer on the tests', () => {
  const CART = 'src/cart.js';

  function answersOf(work) {
    const { events } = work;
    const summary = summarizeEvents({ id: 's1', agent: 'amp', author: 'Ann' }, events);
    const [note] = reviewNotes(summary).filter(({ text }) => /^(No t|T)ests|^Code/.test(text));
    const { healthParts } = retroOf(summary, events, { collisions: [], isDecided: () => false });
    const { state, outdated } = testsOf(events);
    return {
      view: note?.level === 'warn',
      retro: healthParts.some(({ name }) => name === 'tests at the end'),
      review: work.alarms().some((rule) => rule.startsWith('tests-')),
      ...(state !== 'not-run' && { resume: outdated || state === 'failed' }),
    };
  }

  test.each([
    ['a comment', (w) => w.replace(CART, 'export', '// Rounds once.\nexport'), false],
    ['a block of comment', (w) => w.replace(CART, 'export', '/**\n * Rounds.\n */\nexport'), false],
    ["Python's comment", (w) => w.replace('src/tax.py', '# Rates', '#Rates of 2026'), false],
    ['a blank line', (w) => w.replace(CART, '  return', '\n  return'), false],
    ['the README', (w) => w.replace('README.md', 'The', 'Our'), false],
    ['a setting', (w) => w.replace('tsconfig.json', '{}', '{"strict": true}'), false],
    ['code', (w) => w.replace(CART, 'check(', 'verify('), true],
    ['code that is commented out', (w) => w.replace(CART, 'check(', '// check('), true],
    ['code behind a comment', (w) => w.replace(CART, 'export', '/* Once */ go();\nexport'), true],
    ['a line that moves', (w) => w.replace(CART, /( {2}check.*\n)(.*\n)/, '$2$1'), true],
    ['a line that starts with a star', (w) => w.replace('src/tax.py', '* rate', '* 2'), true],
    ['a test', (w) => w.replace(TEST, '250', '251'), true],
    ['a deleted file', (w) => w.remove('src/tax.py'), true],
  ])('%s', (_, change, warns) => {
    const all = { view: warns, retro: warns, review: warns };
    expect(answersOf(change(new Work()))).toEqual(all);
    expect(answersOf(change(new Work().rounds().testsPass()))).toEqual({ ...all, resume: warns });
  });

  test('a failure stands while only other tests pass', () => {
    const work = new Work().rounds().bash('pytest', '1 failed', 1).testsPass();
    expect(answersOf(work)).toEqual({ view: true, retro: true, review: true, resume: true });
  });
});
