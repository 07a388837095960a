import { wordSet } from '../../base/text.js';
import type { CommandKind } from '../../events/schema.js';

const KIND_WORDS: [CommandKind, ReadonlySet<string>][] = [
  ['test', wordSet('test tests spec specs e2e unittest pytest jest vitest rspec runtests cov')],
  [
    'lint',
    wordSet(`lint linter linters linting fmt format formatting eslint prettier stylelint rubocop
      clippy vet ruff flake8 checkstyle spotless ktlint detekt scalafmt biome style shellcheck`),
  ],
  ['build', wordSet('build rebuild compile typecheck typechecks tsc mypy pyright assemble')],
  ['install', wordSet('install deps dependencies bootstrap')],
];

/** Tasks that prepare for, or tidy up after, the thing that they name. */
const CHORES = wordSet(`clean setup generate gen seed create list migrate prepare reset start stop
  up down serve deploy new delete remove harness helper helpers fixtures`);

/** What a task, script or make target does, going by the words of its name. */
export function taskKinds(name: string): CommandKind[] {
  const plain = KIND_WORDS.find(([, set]) => set.has(name));
  if (plain) return [plain[0]];
  if (name === 'check') return ['lint'];
  const words = name
    .slice(0, 200)
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/type[-_: ]check|check[-_: ]types?\b|^types$/, 'typecheck')
    .split(/[^a-z\d]+/);
  if (words.some((word) => CHORES.has(word))) return [];
  const kinds = words.flatMap((word) => KIND_WORDS.find(([, set]) => set.has(word))?.[0] ?? []);
  if (words.includes('and')) return kinds;
  // `test:lint` and `test:types` check the code without testing it.
  if (kinds[0] === 'test' && words.includes('types')) return ['build'];
  if (kinds[0] === 'test' && (kinds[1] === 'lint' || words.includes('typecheck'))) kinds.shift();
  if (kinds.length === 0 && words.includes('coverage')) return ['test'];
  return kinds.slice(0, 1);
}
