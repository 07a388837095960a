/** `init --global` and `uninstall --global`, which need no repository. */
import { existsSync } from 'node:fs';
import type { AgentAdapter } from '../agents/adapter.js';
import { ADAPTERS } from '../agents/registry.js';
import { UnusableSettings, UsageError } from '../base/errors.js';
import { distinct } from '../base/groups.js';
import { PARTS, PersonalSetup } from '../config/personal-setup.js';
import { locateCheckout, type CheckoutLocation } from '../git/locate.js';
import { agentsNamed, chooseAgents, personalAgents } from './agents-in-use.js';
import { checkoutAround } from './checkout.js';
import { unlessEmpty } from './clone-setup.js';
import type { AgentReport, InitResult } from './init-result.js';
import { keepLaunchers } from './launchers.js';
import { registerMcp } from './mcp.js';
import { captureOff, fileIgnored, hooksOff, programMissing, wordsOf } from './obstacles.js';
import {
  addPersonal,
  noCheckout,
  personalHooksOrigin,
  personalRegistration,
  releasePersonal,
} from './personal.js';
import { hookFiles, Registration, tryRegistration } from './registration.js';
import {
  addReport,
  emptyResult,
  problemOf,
  type UninstallOptions,
  type UninstallResult,
} from './uninstall.js';

export interface GlobalOptions {
  /** By default, the agents that this person has. */
  agents?: readonly string[];
  /** Folders in the repositories that are not to be recorded. */
  except?: readonly string[];
  dryRun?: boolean;
}

/** Every file is read before any is written, so a bad one changes nothing. */
export async function initGlobally(options: GlobalOptions = {}): Promise<InitResult> {
  const { agents: names = [], except = [], dryRun = false } = options;
  const { adapters, chosenBy } = chooseAgents(names, personalAgents());
  const leftOut = except.map(repositoryAt);
  const plans = adapters.flatMap((adapter) => {
    const hooks = personalRegistration(adapter.setup, 'hooks', 'global');
    // Fails now for a file that cannot take them.
    return hooks?.adding() ? { adapter, hooks } : [];
  });

  // First, so that no session there is recorded in between.
  for (const { commonDir } of dryRun ? [] : leftOut) new PersonalSetup(commonDir).setLeftOut(true);
  const agents = plans.map(({ adapter, hooks }) => register(adapter, hooks, dryRun));
  const mcp = adapters.flatMap((each) => registerMcp(each, { origin: 'global', dryRun }) ?? []);
  const obstacles = [
    ...plans.flatMap(({ adapter: { setup }, hooks }) => [
      fileIgnored(setup, hooks),
      hooksOff(setup, noCheckout()),
    ]),
    programMissing(),
    captureOff(),
    dryRun ? undefined : keepLaunchers(),
  ];
  const warnings = [
    ...wordsOf(obstacles),
    ...mcp.flatMap(({ problem }) => problem ?? []),
    ...(await Promise.all(leftOut.map(ownHooksIn))).flat(),
  ];
  return {
    dryRun,
    scope: 'global',
    chosenBy,
    agents,
    mcp,
    leftOut: unlessEmpty(leftOut.map(({ workTree }) => workTree)),
    instructions: [],
    sharedWith: [],
    pastSessions: 0,
    warnings,
  };
}

/** The clones that were set up one by one keep what they use. */
export function uninstallGlobally({
  agents = [],
  dryRun = false,
}: UninstallOptions = {}): UninstallResult {
  const result = emptyResult(dryRun);
  for (const adapter of agents.length > 0 ? agentsNamed(agents) : ADAPTERS) {
    for (const part of PARTS) {
      try {
        const { report, isKept } = releasePersonal(adapter, part, { dryRun }) ?? {};
        addReport(result, report);
        if (isKept && report?.action === 'updated') {
          result.keptForClones = distinct([...(result.keptForClones ?? []), report.path]);
        }
      } catch (error) {
        if (!(error instanceof UnusableSettings)) throw error;
        result.problems.push(problemOf(error));
      }
    }
  }
  return result;
}

export function globalAgents(): AgentAdapter[] {
  return ADAPTERS.filter(({ setup }) => personalHooksOrigin(setup) === 'global');
}

function register(
  { name, setup }: AgentAdapter,
  hooks: Registration,
  dryRun: boolean,
): AgentReport {
  const files = [addPersonal(hooks, dryRun)];
  const trustStep = setup.trust?.personal?.step;
  return { name, title: setup.title, files, coversSubdirectories: true, trustStep };
}

function repositoryAt(folder: string): CheckoutLocation {
  const checkout = locateCheckout(folder);
  if (checkout) return checkout;
  const problem = existsSync(folder) ? 'is in no repository' : 'does not exist';
  throw new UsageError(`${folder} ${problem}.`, '--except takes the folder of one repository.');
}

async function ownHooksIn({ workTree }: CheckoutLocation): Promise<string[]> {
  const checkout = await checkoutAround(workTree);
  return ADAPTERS.flatMap(({ setup }) => hookFiles(setup, checkout))
    .map(({ file }) => tryRegistration(file, checkout))
    .filter((each) => each instanceof Registration)
    .filter(({ isPresent }) => isPresent)
    .map(
      ({ file }) =>
        `${file.path} has hooks of its own, which still record. To remove them, run there: backstory uninstall`,
    );
}
