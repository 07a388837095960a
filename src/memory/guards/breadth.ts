/** Tells a pattern that stops nearly everything, by trying it on ordinary work. It needs no history. */
import { UsageError } from '../../base/errors.js';
import { pathMatcher } from '../../base/glob/path-pattern.js';
import { oneLine } from '../../base/text.js';
import type { Guard } from '../../store/memory/fields.js';
import type { Learning } from '../../store/memory/learning.js';
import { mayBreak } from '../recall/guards.js';
import { readShellAction, type ShellAction } from '../recall/shell-action.js';
import { cluesOf } from './clues.js';

/** No program, flag, folder or ending is in many of these, so no pattern that names one stops many. */
const ORDINARY_COMMANDS = [
  'ls -la docs/',
  'pwd',
  'git status',
  'git diff --stat origin/main',
  'cat config/settings.yml',
  'grep -rn "total" lib/',
  'find . -name "*.md"',
  'sed -n 1,40p app/models/user.rb',
  'head -20 logs/server.log',
  'wc -l data/orders.csv',
  'mkdir -p build/out',
  'cp a.txt backup/b.txt',
  'npm test',
  'node --version',
  'python -m pytest -q tests/test_cart.py',
  'go vet ./...',
  'cargo check --workspace',
  'make -C native/',
  'curl -s http://localhost:3000/health',
  'echo done',
];
const ORDINARY_PATHS = [
  'README.md',
  'Makefile',
  'package.json',
  'src/index.ts',
  'src/cart/total.js',
  'app/models/user.rb',
  'lib/shop/order.ex',
  'tests/test_cart.py',
  'docs/guide/setup.rst',
  'cmd/server/main.go',
  'crates/core/src/lib.rs',
  'config/settings.yml',
  'db/migrations/001_start.sql',
  'web/styles/site.css',
  'public/home.html',
  'scripts/build.sh',
  'include/queue.h',
  'server/main/java/Shop.java',
  'packages/ui/Button.tsx',
  '.github/workflows/ci.yaml',
];
const NEARLY_ALL = 0.6;

let parsed: ShellAction[] | undefined;
const mayBreakAny = mayBreak(ORDINARY_COMMANDS.join(' ; '), '');

function stopsMostCommands(pattern: string): boolean {
  if (!mayBreakAny({ clues: cluesOf({ commands: [pattern] }) })) return false;
  parsed ??= ORDINARY_COMMANDS.map((command) => readShellAction(command));
  return parsed.filter(({ matches }) => matches(pattern)).length >= NEARLY_ALL * parsed.length;
}

function stopsMostEdits(pattern: string): boolean {
  return ORDINARY_PATHS.filter(pathMatcher(pattern)).length >= NEARLY_ALL * ORDINARY_PATHS.length;
}

/** What is wrong with the first pattern that is too broad. */
function excessOf({ commands, paths }: Guard): string | undefined {
  const command = commands.find(stopsMostCommands);
  if (command !== undefined) return `"${oneLine(command)}" fits nearly every command`;
  const path = paths.find(stopsMostEdits);
  return path === undefined ? undefined : `"${oneLine(path)}" fits nearly every file`;
}

export function refuseIfTooBroad(guard: Guard): void {
  const excess = excessOf(guard);
  if (!excess) return;
  throw new UsageError(
    `The pattern ${excess}, so the guard would get in the way of all work.`,
    'Name a program or a folder, as in --deny-command "npm install" or --deny-path db/migrations.',
  );
}

/** What hooks, `review` and `drift` go by: a rule's guard, without the patterns that are too broad. */
export function enforcedGuard({
  guard,
  kind,
}: Pick<Learning, 'guard' | 'kind'>): Guard | undefined {
  if (!guard || kind !== 'rule') return undefined;
  const commands = guard.commands.filter((pattern) => !stopsMostCommands(pattern));
  const paths = guard.paths.filter((pattern) => !stopsMostEdits(pattern));
  return commands.length + paths.length > 0 ? { ...guard, commands, paths } : undefined;
}

/** A message and a next step for each active learning that has a pattern which is ignored. */
export function ignoredGuards(learnings: readonly Pick<Learning, 'id' | 'guard' | 'status'>[]) {
  return learnings.flatMap(({ id, guard, status }) => {
    const excess = guard && status === 'active' && excessOf(guard);
    if (!excess) return [];
    const flag = guard.commands.some(stopsMostCommands) ? '--deny-command' : '--deny-path';
    return {
      message: `In the guard of ${id}, ${excess}, so it is ignored.`,
      fix: `Narrow it with: backstory learn edit ${id} ${flag} <pattern>`,
    };
  });
}

export function ignoredGuardWarnings(learnings: Parameters<typeof ignoredGuards>[0]): string[] {
  return ignoredGuards(learnings).map(({ message, fix }) => `${message} ${fix}`);
}
