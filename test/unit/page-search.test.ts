import { expect, test } from 'vitest';
import { patternIn, queryOf } from '../../src/ui/page/search.js';

const TEXT = 'error: cannot find module "left-pad" (from a.js)\0Updates were\n rejected';

test.each([
  ['updates were rejected', 'Updates were\n rejected'],
  ["'were rejected'", 'were\n rejected'],
  ['module "left-pad" (from', 'module "left-pad" (from'],
  ['rejected cannot', 'cannot'],
  ['"rejected cannot"', undefined],
  ['"a.js) Updates"', undefined],
  ['a.*', undefined],
])('%s finds %j', (typed, found) => {
  expect(patternIn(TEXT, queryOf(typed))?.exec(TEXT)[0]).toBe(found);
});

test('quotation marks alone look for nothing', () => {
  expect(queryOf(' "" ')).toBeUndefined();
});
