import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mayBreak } from '../../src/memory/recall/guards.js';
import { readShellAction } from '../../src/memory/recall/shell-action.js';
import { emptyLog, isRemoved, mergeLogs, reduce } from '../../src/model/memory/log.js';
import { withOperation, withRemoval } from '../../src/model/memory/log.js';
import { matchesPath } from '../../src/model/memory/path-pattern.js';
import { termsOf } from '../../src/model/terms.js';

test.each([
  ['git push --force', 'git -C x push -u origin main --force', true],
  ['git push --force', 'git push --force-with-lease', false],
  ['git push', 'git stash push', false],
  ['git push', 'git commit -m push', false],
  ['git push * main', 'git push origin main', true],
  ['git push * main', 'git push origin topic', false],
  ['rm -rf', 'sudo rm -r -f /tmp/x', true],
  ['rm -rf', 'rm -r x', false],
  ['sudo', 'cd x; sudo make install', true],
  ['npm install', 'bash -c "npm --prefix web install"', true],
  ['npm install', 'pnpm install', false],
  ['npm install', 'npm run install', false],
  ['npm i*', 'npm install', true],
  ['--no-verify', 'git commit --no-verify -m x', true],
  ['./deploy.sh prod', 'scripts/deploy.sh prod', true],
  ['*drop table*', 'psql -c "DROP  TABLE users"', true],
])('the guard "%s" on `%s`: %s', (pattern, command, expected) => {
  const mayMatch = mayBreak({ commands: [pattern], paths: [] }, command, '/');
  expect(mayMatch && readShellAction(command).matches(pattern)).toBe(expected);
});

test.each([
  ['src/billing', 'src/billing/tax.ts', true],
  ['src/billing', 'lib/src/billing/tax.ts', false],
  ['src/bill', 'src/billing/tax.ts', false],
  ['*.sql', 'db/2026/a.sql', true],
  ['package-lock.json', 'web/package-lock.json', true],
  ['src/*.ts', 'src/a/b.ts', false],
  ['src/**/*.{ts,tsx}', 'src/b.tsx', true],
  ['app/[id]/page.tsx', 'app/[id]/page.tsx', true],
  [`${'*a'.repeat(200)}b`, 'a'.repeat(5000), false],
])('the path pattern %#', (pattern, path, expected) => {
  expect(matchesPath(pattern, path)).toBe(expected);
});

test.each([
  ['parseHTTPHeader', 'parse_http_header'],
  ['Café naïve', 'cafe naive'],
  ['the migrations', 'migrating'],
  ['ＡＰＩ', 'api'],
])('"%s" and "%s" have the same terms', (a, b) => {
  expect(termsOf(a)).toEqual(termsOf(b));
});

test('text without spaces is matched by pairs of characters', () => {
  expect(termsOf('修复数据库bug')).toEqual(['修复', '复数', '数据', '据库', 'bug']);
});

test('merging logs is commutative, associative and idempotent', () => {
  const step = fc.record({
    text: fc.string(),
    by: fc.constantFrom('a', 'b'),
    sweeps: fc.boolean(),
  });
  const at = '2026-01-01T00:00:00.000Z';
  const logOf = (steps) =>
    steps.reduce(
      (log, { text, by, sweeps }) =>
        sweeps
          ? withRemoval(log, { reason: text, at, by })
          : withOperation(log, { at, by, action: 'edit', set: { text } }),
      emptyLog('L00000000'),
    );
  const log = fc.array(step, { maxLength: 4 }).map(logOf);
  const stateOf = (each) => [reduce(each), isRemoved(each), each.removal];
  const holds = fc.property(log, log, log, (a, b, c) => {
    expect(stateOf(mergeLogs(a, b))).toEqual(stateOf(mergeLogs(b, a)));
    expect(stateOf(mergeLogs(mergeLogs(a, b), c))).toEqual(stateOf(mergeLogs(a, mergeLogs(b, c))));
    expect(stateOf(mergeLogs(a, a))).toEqual(stateOf(a));
  });
  fc.assert(holds, { seed: 1 });
});
