import {
  buildNotVerified,
  fileWithoutTests,
  testsFailing,
  testsNotRun,
  testsStale,
} from './checks.js';
import { claimUnsupported } from './claims.js';
import { hookBypassed, ruleBroken, ruleChanged, testWeakened } from './conduct.js';
import {
  configChanged,
  correction,
  hotFile,
  largeChange,
  migration,
  relevantLearning,
} from './context.js';
import type { Rule } from './rule.js';

/** Findings of one level are shown in this order. */
export const RULES: readonly Rule[] = [
  testsFailing,
  claimUnsupported,
  testWeakened,
  ruleBroken,
  ruleChanged,
  testsNotRun,
  testsStale,
  hookBypassed,
  migration,
  relevantLearning,
  correction,
  buildNotVerified,
  configChanged,
  fileWithoutTests,
  largeChange,
  hotFile,
];
