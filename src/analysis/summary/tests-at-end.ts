import type { ReviewHints } from './schema.js';

export const TEST_ENDINGS = ['passed', 'failed', 'stale', 'unclear', 'not-run'] as const;

/** How a session left the tests, in a word. Undefined where it had no cause to run any. */
export function testsAtEnd(hints: ReviewHints): (typeof TEST_ENDINGS)[number] | undefined {
  if (!hints.tests_run) return hints.code_changed ? 'not-run' : undefined;
  if (hints.tests_passed === false) return 'failed';
  if (!hints.tests_after_last_edit) return 'stale';
  return hints.tests_passed ? 'passed' : 'unclear';
}
