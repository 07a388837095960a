import { posix } from 'node:path';
import fc from 'fast-check';
import picomatch from 'picomatch';
import { expect, test } from 'vitest';
import { enforcedGuard } from '../../src/memory/guards/breadth.js';
import { cluesOf } from '../../src/memory/guards/clues.js';
import { breaks, mayBreak } from '../../src/memory/recall/guards.js';
import { readShellAction } from '../../src/memory/recall/shell-action.js';
import {
  lastPlainName,
  matchesPath,
  pathMatcher,
  piecesInMatches,
} from '../../src/base/glob/path-pattern.js';
import { pathFilter } from '../../src/base/glob/path-filter.js';

/** What the hook decides in a checkout at /repo, and what its quick test says. */
function verdicts(guard, command, cwd = '/repo') {
  const locate = (path) => {
    const absolute = posix.resolve(cwd, path);
    return absolute.startsWith('/repo/') ? [absolute.slice('/repo/'.length)] : [];
  };
  const shell = readShellAction(command, locate);
  const stops = breaks(guard, { shell, writes: shell.writes.flatMap(locate) });
  return { stops, may: mayBreak(command, cwd)({ clues: cluesOf(guard) }) };
}

function denies(pattern, command, cwd = '/repo') {
  const { stops, may } = verdicts({ commands: [pattern], paths: [] }, command, cwd);
  return stops && may;
}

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
  ['{npm,yarn} {add,install}', 'yarn add zod', true],
  ['--no-verify', 'git commit --no-verify -m x', true],
  ['*drop table*', 'psql -c "DROP  TABLE users"', true],
  ['*-c "drop', 'psql -c "DROP TABLE users"', true],
  ['git commit -m "fix stuff"', "git commit -m 'fix stuff'", true],
  ['pytest', 'py.test -q', true],
  ['./deploy.sh prod', 'scripts/deploy.sh prod', true],
  ['deploy.sh', 'bash ./deploy.sh', true],
  ['test', 'node test', false],
  ['./*', './configure', true],
  ['./*', 'ls', false],
  ['scripts/prod/deploy.sh', 'scripts/dev/deploy.sh', false],
  ['scripts/prod/*.sh', './build.sh', false],
  ['scripts/prod/', 'sh scripts/prod/a', true],
  ['scripts/prod/* --force', 'bash scripts/prod/a --force', true],
  ['scripts/prod/* --force', 'bash scripts/prod/a', false],
  ['bin/rails db:drop', 'bundle exec rails db:drop', true],
  ['/usr/bin/rm', '/bin/rm x', true],
  ['/opt/prod/*', '/opt/prod/reset', true],
  ['/opt/prod/*', 'opt/prod/reset', false],
  ['bash scripts/prod/*', 'bash ./scripts/prod/a', true],
  ['psql -f db/[0-9]*.sql', 'psql -f db/001.sql', true],
  ['psql -f db/[0-9]*.sql', 'psql -f db/seed.sql', false],
  ['rm ./*', 'rm a.txt', false],
])('the guard "%s" on `%s`: %s', (pattern, command, expected) => {
  expect(denies(pattern, command)).toBe(expected);
});

test.each([
  'scripts/prod/deploy.sh',
  './scripts/prod/deploy.sh --now',
  '/repo/scripts/prod/eu/deploy.sh',
  'bash scripts/prod/x',
  'bash -euo pipefail ./scripts/prod/x',
  'sudo env A=1 python3 scripts/prod/x.py',
  'uv run scripts/prod/x.py',
  'npx tsx scripts/prod/x.ts',
  'deno run -A scripts/prod/x.ts',
  'source scripts/prod/env',
  '. scripts/prod/env',
  'sh < scripts/prod/x',
  'cat scripts/prod/x | bash',
  'sh -c "scripts/prod/x"',
  'cd scripts/prod && ./deploy.sh',
  'cd scripts; bash prod/deploy.sh',
  'scripts/dev/../prod/x',
  '"$ROOT/scripts/prod/x"',
  '$(git rev-parse --show-toplevel)/scripts/prod/x',
])('"scripts/prod/*" denies `%s`', (command) => {
  expect(denies('scripts/prod/*', command)).toBe(true);
});

test.each([
  'ls',
  'cat scripts/prod/deploy.sh',
  'git add scripts/prod/deploy.sh',
  'bash -n scripts/prod/x',
  'bash lint.sh scripts/prod/x',
  'python -m py_compile scripts/prod/x.py',
  'scripts/dev/deploy.sh',
  'scripts/production/x',
  'scripts/prod/../dev/x',
  'vendor/scripts/prod/x',
  '/elsewhere/scripts/prod/x',
  'cd scripts/prod && ls > files',
])('"scripts/prod/*" allows `%s`', (command) => {
  expect(denies('scripts/prod/*', command)).toBe(false);
});

test('a script is found from where the agent stands', () => {
  expect(denies('scripts/prod/*', './deploy.sh', '/repo/scripts/prod')).toBe(true);
  expect(denies('scripts/prod/*', 'ls', '/repo/scripts/prod')).toBe(false);
  expect(denies('scripts/prod/*', 'sh ../scripts/prod/x', '/repo/web')).toBe(true);
});

test.each([
  ['src/billing', 'src/billing/tax.ts', true],
  ['src/billing', 'lib/src/billing/tax.ts', false],
  ['src/bill', 'src/billing/tax.ts', false],
  ['*.sql', 'db/2026/a.sql', true],
  ['package-lock.json', 'web/package-lock.json', true],
  ['src/*.ts', 'src/a/b.ts', false],
  ['src/**/*.{ts,tsx}', 'src/b.tsx', true],
  ['{src/{a,b},lib}/*.ts', 'src/b/c.ts', true],
  ['src/*.@(ts|js)', 'src/a.js', true],
  ['v{1..3}/api', 'v2/api', true],
  ['db/[0-9]*.sql', 'db/001_start.sql', true],
  ['db/[0-9]*.sql', 'db/seed.sql', false],
  ['db/[!0-9]*.sql', 'db/seed.sql', true],
  ['db/[[:digit:]]*', 'db/1.sql', true],
  ['db/00?_*.sql', 'db/001_start.sql', true],
  ['a?b', 'a/b', false],
  ['?.txt', '😀.txt', true],
  ['*.[ch]', 'lib/queue.h', true],
  ['[Mm]akefile', 'Makefile', true],
  ['src/[ab]/x', 'src/b/x', true],
  ['app/[id]/page.tsx', 'app/[id]/page.tsx', true],
  ['app/[id]/*.ts?', 'app/[id]/page.tsx', true],
  ['app/[slug]', 'app/s/page.tsx', false],
  ['app/[user-slug]', 'app/u/page.tsx', false],
  ['pages/[[...all]].*', 'pages/[[...all]].tsx', true],
  ['app/(shop)/**', 'app/(shop)/cart/page.tsx', true],
  ['app/(shop)/**', 'app/shop/page.tsx', false],
  ['{{project}}/setup.py', '{{project}}/setup.py', true],
  ['a[b', 'a[b', true],
  [`${'*a'.repeat(200)}b`, 'a'.repeat(5000), false],
  [`${'*?'.repeat(200)}b`, `b${'a'.repeat(5000)}`, false],
  ['{a,b}'.repeat(100), 'c', false],
])('the path pattern %#', (pattern, path, expected) => {
  expect(matchesPath(pattern, path)).toBe(expected);
  if (pattern.includes('/')) expect(pathFilter(pattern).accepts(path)).toBe(expected);
});

test.each([
  ...['*', '**', '* *', '*/*', '*/', '?*', '*e', '-*', '[a-z]*', '{*,x}'].map((each) => [
    each,
    'commands',
  ]),
  ...['*', '**', '**/*', '*/*', '*/**', '*.*', '/', '?*', '[a-z]*', '{*,x}'].map((each) => [
    each,
    'paths',
  ]),
])('"%s" is too broad for %s', (pattern, list) => {
  const guard = { action: 'deny', commands: [], paths: [], [list]: [pattern] };
  expect(enforcedGuard({ kind: 'rule', guard })).toBeUndefined();
});

test('a pattern that names something is not too broad', () => {
  const commands = ['npm', 'git *', 'ls', '-f', 'scripts/prod/*', './*', '*| sh', '*.env', '*:(){'];
  const paths = ['src', 'src/**', '*.ts', '.*', '*.{js,ts,tsx,json}', '**/test*/**', '/*.*'];
  const guard = { action: 'deny', commands, paths };
  expect(enforcedGuard({ kind: 'rule', guard })).toEqual(guard);
});

const joined = (parts, separator, maxLength) =>
  fc.array(parts, { minLength: 1, maxLength }).map((each) => each.join(separator));
const pathName = fc.constantFrom(
  'a',
  'b',
  'ab',
  'A.c',
  'a1',
  '[id]',
  '(a)',
  '{a}',
  "a'b",
  'a$',
  'ΑΣ',
);
const path = joined(pathName, '/', 3);
const globPart = fc.constantFrom(
  ...['a', 'b', '*', '?', '[ab]', '[!a]', '[0-9]', '{a,b}', '{a,b/a}', '{,a}', '{a,{b,ab}}'],
  ...['@(a|b)', '[', ']', '{', '}', ',', '.c', '**'],
);
const glob = joined(fc.oneof(pathName, joined(globPart, '', 2)), '/', 3);

/** Runs a seeded property that returns whether the matcher said yes, which must not be rare. */
function holdsWheneverMatched(inputs, check) {
  let matched = 0;
  const property = fc.property(
    ...inputs,
    (...values) => void (matched += Number(check(...values))),
  );
  fc.assert(property, { seed: 12, numRuns: 15_000 });
  expect(matched).toBeGreaterThan(200);
}

test('no quick test of a path says no where the matcher says yes', () => {
  holdsWheneverMatched([glob, path], (pattern, file) => {
    const filter = pathFilter(pattern);
    if (filter.accepts(file))
      expect(`${file}/`.startsWith(filter.base && `${filter.base}/`)).toBe(true);
    if (!matchesPath(pattern, file)) return false;
    expect(['', ...file.split('/')]).toContain(lastPlainName(pattern));
    const isThere = (pieces) => pieces.every((piece) => file.includes(piece));
    expect(piecesInMatches(pattern).some(isThere)).toBe(true);
    expect(pathMatcher(pattern)(file)).toBe(true);
    expect(mayBreak(file, '')({ clues: cluesOf({ paths: [pattern] }) })).toBe(true);
    return true;
  });
});

test('where no name has special characters, it agrees with picomatch', () => {
  const part = fc.constantFrom('a', 'b', '1', '?', '[ab]', '[^a]', '[0-9]', '{a,b1}', '*a', 'b*1');
  const name = fc.oneof(joined(part, '', 2), fc.constant('*'));
  const plain = joined(joined(fc.constantFrom('a', 'b', '1'), '', 2), '/', 3);
  holdsWheneverMatched([joined(name, '/', 2), plain], (pattern, file) => {
    const expected = picomatch([`x/${pattern}`, `x/${pattern}/**/*`])(`x/${file}`);
    expect(matchesPath(`x/${pattern}`, `x/${file}`)).toBe(expected);
    return expected;
  });
});

test('the quick test of a command never says no where a guard says yes', () => {
  const spellings = [
    (word) => `"${word}"`,
    (word) => `"./${word}"`,
    (word) => `"/repo/${word}"`,
    (word) => word.replace(/./g, '\\$&'),
    (word) => `"${word[0]}"\\\n"${word.slice(1)}"`,
    (word) => `"${word[0]}"$"${word.slice(1)}"`,
    (word) => `$'\\u${word.charCodeAt(0).toString(16).padStart(4, '0')}'"${word.slice(1)}"`,
  ];
  const word = fc.tuple(fc.constantFrom(...spellings), path).map(([spell, text]) => spell(text));
  const forms = [
    (x, y) => `${x} ${y}`,
    (x, y) => `sudo bash ${x} --b=1 ${y}`,
    (x, y) => `cd ${x} && rm -f ${y}`,
    (x, y) => `cd ${x}; ${y}`,
    (x, y) => `cp ${x} ${y}/`,
    (x, y) => `echo ${x} > ${y}`,
  ];
  const command = fc.tuple(fc.constantFrom(...forms), word, word).map(([form, x, y]) => form(x, y));
  const words = joined(
    fc.oneof(glob, fc.constantFrom('rm', '*', '--b', '-f', '"a"', '*"A')),
    ' ',
    2,
  );
  const guard = fc.oneof(
    glob.map((pattern) => ({ commands: [], paths: [pattern] })),
    words.map((pattern) => ({ commands: [pattern], paths: [] })),
    glob.map((pattern) => ({ commands: [`./${pattern}`], paths: [] })),
  );
  holdsWheneverMatched([guard, command, fc.constantFrom('/repo', '/repo/a')], (...values) => {
    const { stops, may } = verdicts(...values);
    if (stops) expect(may).toBe(true);
    return stops;
  });
});
