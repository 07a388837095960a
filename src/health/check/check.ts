import { choice } from '../../base/choice.js';
import { loadConfig, type Config } from '../../config/config.js';
import { checkoutOf } from '../../install/checkout.js';
import { Memory } from '../../memory/memory.js';
import type { Clone } from '../../reading/clone.js';
import { audit, type Audit } from '../audit/audit.js';
import { passes, runChecks, type CheckResult } from '../runner.js';
import { checkAgents, checkSettings, checkTokenSavers } from './agents.js';
import { checkDependencies } from './dependencies/index.js';
import { checkGit } from './git.js';
import { ProjectFiles, type Inspection } from './inspection.js';
import { checkInstructions } from './instructions.js';
import { checkMemory } from './memory.js';
import { checkTests } from './tests.js';
import { checkTools } from './tools.js';
import { checkVariables } from './variables.js';

/** Programs read these names, and give them to `--skip`, so they never change. */
const CHECKS = {
  git: checkGit,
  dependencies: checkDependencies,
  tests: checkTests,
  tools: checkTools,
  variables: checkVariables,
  memory: checkMemory,
  instructions: checkInstructions,
  agents: checkAgents,
  'token-savers': checkTokenSavers,
  settings: checkSettings,
};
const NAMES = Object.keys(CHECKS) as (keyof typeof CHECKS)[];

export interface ReadinessOptions {
  /** Names of checks. */
  skip?: readonly string[];
  /** A warning counts as a failure. */
  strict?: boolean;
  /** Run the test command. Nothing else of the project's is ever run. */
  runTests?: boolean;
}

export interface Readiness {
  ok: boolean;
  checks: CheckResult[];
  skipped: string[];
}

/** Whether a checkout is ready for an agent. */
export async function readiness(
  clone: Clone,
  { skip = [], strict = false, runTests = false }: ReadinessOptions = {},
): Promise<Readiness> {
  const skipped = skip.map((name) => choice('check', name, NAMES));
  const { repository } = clone;
  const checkout = checkoutOf(repository);
  let audited: Promise<Audit> | undefined;
  let config: Promise<Config> | undefined;
  const inspection: Inspection = {
    repository,
    learnings: async () => (await Memory.open(clone)).learnings,
    files: new ProjectFiles(checkout.workTree),
    config: () =>
      (config ??= repository.config().then((git) => loadConfig(checkout.workTree, git))),
    audit: () => (audited ??= audit(checkout)),
    runsTests: runTests,
  };

  const wanted = NAMES.filter((name) => !skipped.includes(name));
  const checks = await runChecks(
    wanted.map((name) => ({ name, run: CHECKS[name] })),
    inspection,
  );
  return { ok: passes(checks, strict), checks, skipped };
}
