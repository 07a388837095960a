import { testStateOf } from '../checks/test-state.js';
import { testedBy } from './categories.js';
import type { Change } from './changes.js';
import type { FileCategory, ReviewHints, Risk } from './schema.js';
import type { Tally } from './tally.js';

const MANY_FILES = 10;
const SEVERAL_FILES = 3;
const MANY_LINES = 1_000;
const PASSED = { passed: true, failed: false, unknown: null, 'not-run': null };

function touches(changes: readonly Change[], category: FileCategory): boolean {
  return changes.some((change) => change.category === category);
}

/** `changes` are those to the repository, without ignored files. */
export function reviewHints(tally: Tally, changes: readonly Change[]): ReviewHints {
  const { outcome, isFresh, lastChange } = testStateOf(tally.tests);
  // A lock file's thousands of generated lines are no reading for a reviewer.
  const lines = changes
    .filter(({ category }) => category !== 'deps')
    .reduce((sum, { added, removed }) => sum + added + removed, 0);
  return {
    tests_run: outcome !== 'not-run',
    tests_passed: PASSED[outcome],
    tests_after_last_edit: isFresh,
    code_changed: lastChange !== undefined,
    build_verified: tally.lastBuild?.passed ?? false,
    files_without_tests: filesWithoutTests(changes),
    large_change: changes.length > MANY_FILES || lines > MANY_LINES,
    config_changed: touches(changes, 'config'),
    migration_added: changes.some(
      ({ category, last }) => category === 'migration' && !last.deleted,
    ),
  };
}

function filesWithoutTests(changes: readonly Change[]): string[] {
  const remaining = changes.filter(({ last }) => !last.deleted);
  const tests = remaining.filter(({ category }) => category === 'test');
  const isTested = testedBy(tests.map(({ path }) => path));
  return remaining
    .filter(
      ({ category, path, inlineTests }) => category === 'source' && !inlineTests && !isTested(path),
    )
    .map(({ path }) => path);
}

export function riskOf(changes: readonly Change[], hints: ReviewHints): Risk {
  const untested = (category: FileCategory) => touches(changes, category) && !hints.tests_run;
  if (changes.length > MANY_FILES || touches(changes, 'migration') || untested('infra'))
    return 'high';
  if (changes.length >= SEVERAL_FILES || hints.config_changed || untested('source'))
    return 'medium';
  return 'low';
}
