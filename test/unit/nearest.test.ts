import { expect, test } from 'vitest';
import { nearest } from '../../src/cli/nearest.js';

test.each([
  ['lsit', 'list'],
  ['LIST', 'list'],
  ['statsu', 'status'],
  ['stat', 'status'],
  ['unin', 'uninstall'],
  ['improt', 'import'],
  ['deploy', undefined],
  ['x', undefined],
])('%s is taken for %s', (typed, meant) => {
  expect(nearest(typed, ['init', 'list', 'import', 'export', 'status', 'uninstall'])).toBe(meant);
});
