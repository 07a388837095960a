import { expect, test } from 'vitest';
import { rejudged } from '../../src/analysis/commands/rejudge.js';

const RULES = { test: ['./ci/go'] };
const ran = (command, more) => {
  return { kind: 'command', command, kinds: ['other'], exit: 0, failed: false, ...more };
};
const asTest = (test) => ({ kinds: ['test'], verdicts: { test }, failed: test === 'failed' });
const PASSED = 'Tests: 5 passed, 5 total';
const FAILED = 'Tests: 1 failed, 4 passed, 5 total';

test.each([
  ['the exit status', ran('./ci/go'), 'passed'],
  ['a bad status', ran('./ci/go', { exit: 1, failed: true, output: 'Oh\n…' }), 'failed'],
  ['the whole output', ran('./ci/go | tail', { output: PASSED }), 'passed'],
  ['a failure in an excerpt', ran('./ci/go | tail', { output: `${FAILED}\n…` }), 'failed'],
  ['no pass in an excerpt', ran('./ci/go | tail', { output: `${PASSED}\n…` }), undefined],
  ['no pass from output that was not kept', ran('./ci/go | tail'), undefined],
  ['what the recorder saw', ran('npm test | tail', { ...asTest('passed'), output: '…' }), 'passed'],
  ['also with no output', ran('npm test | tail', asTest('failed')), 'failed'],
  ['a wrong pass', ran('npm test | tail', { ...asTest('passed'), output: FAILED }), 'failed'],
  ['a wrong failure', ran('npm test | tail', { ...asTest('failed'), output: PASSED }), 'passed'],
])('%s', (_, stored, verdict) => {
  const { kinds, verdicts, failed } = rejudged(stored, RULES);
  expect([kinds, verdicts?.test, failed]).toEqual([['test'], verdict, verdict === 'failed']);
});

test('a script that is no longer named is no test run, and a cut command stays as it is', () => {
  const stored = ran('./ci/go | tail', { ...asTest('failed'), error: FAILED });
  expect(rejudged(stored, {})).toEqual(ran('./ci/go | tail'));
  const cut = ran('cat <<EOF\nlong…', asTest('passed'));
  expect(rejudged(cut, {})).toEqual(cut);
});
