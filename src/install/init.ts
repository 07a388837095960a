import type { AgentAdapter } from '../agents/adapter.js';
import type { Checkout, Scope } from '../agents/hook-setup.js';
import type { Repository } from '../git/repository.js';
import { addUsageNote } from '../memory/instructions.js';
import { chooseAgents, detectAgents, personalAgents } from './agents-in-use.js';
import { workflowsInstallingFromRegistry, writeWorkflow } from './ci/workflow.js';
import { CloneSetup, unlessEmpty } from './clone-setup.js';
import { fetchWithGit } from './fetch-with-git.js';
import type { AgentReport, InitResult } from './init-result.js';
import { captureOff, fileIgnored, hooksOff, programMissing } from './obstacles.js';
import { personalHooksAct } from './personal.js';
import { coversSubdirectories, Registration, subdirectoryStep } from './registration.js';
import { reportOf } from './report.js';

export type { InitResult };

export interface InitOptions {
  /** By default, the agents that are in use. */
  agents?: readonly string[];
  local?: boolean;
  /** Add a note on using Backstory to the agents' instruction files. */
  instructions?: boolean;
  /** Write a review workflow for github or gitlab, which with `comment` keeps one comment current. */
  ci?: string;
  comment?: boolean;
  /** Where that workflow gets Backstory: a git URL with a commit, or a tarball's path or URL. */
  installFrom?: string;
  /** Let plain `git fetch` bring the default remote's sessions. */
  fetchWithGit?: boolean;
  dryRun?: boolean;
}

/** Registers the hooks. Every file is read before any is written, so a bad one changes nothing. */
export async function init(repository: Repository, options: InitOptions = {}): Promise<InitResult> {
  const { dryRun = false } = options;
  const scope = options.local ? 'local' : 'shared';
  const clone = new CloneSetup(repository, dryRun);
  const { checkout, warnings } = clone;
  const { adapters, chosenBy } = chooseAgents(options.agents ?? [], detectAgents(checkout));
  const plans = adapters.map((adapter) => plan(adapter, scope, checkout, repository.commonDir));
  clone.warnOf(...plans.flatMap((each) => each.obstacles), programMissing(), captureOff());
  const capture = await clone.capture();

  const ci =
    options.ci === undefined ? undefined : await writeWorkflow(repository, options.ci, options);
  warnings.push(...(ci?.warnings ?? []));
  for (const { path, message, fix } of workflowsInstallingFromRegistry(checkout.workTree)) {
    if (path !== ci?.workflow.path) warnings.push(`${message} ${fix}`);
  }

  const fetchesWithGit = options.fetchWithGit ? await fetchWithGit(repository, dryRun) : undefined;
  const noted = options.instructions ? addUsageNote(checkout.workTree, { dryRun }) : [];

  const registrations = plans.flatMap((each) => each.registrations);
  const exclude = scope === 'local' ? await clone.hide(registrations) : undefined;
  const updated = plans.flatMap((each) => clone.register(each.adapter, each.registrations));
  const isShared = scope === 'shared';
  const formerServers = isShared ? clone.removeFormerServers(adapters) : [];
  // An agent that only teammates use gets no folder in this person's home.
  const own = chosenBy === 'detection' ? personalAgents() : adapters;
  const mcp = isShared
    ? clone.registerServers(adapters.filter((adapter) => own.includes(adapter)))
    : adapters.flatMap(({ name, setup }) =>
        setup.mcp ? { agent: name, command: setup.mcp.command } : [],
      );

  return {
    dryRun,
    scope,
    instructions: noted.map(({ path }) => path),
    workflow: ci?.workflow,
    fetchesWithGit,
    chosenBy,
    agents: plans.map(({ report }) => report),
    exclude,
    mcp,
    updatedHooks: isShared ? unlessEmpty(updated) : undefined,
    formerServers: unlessEmpty(formerServers),
    capture,
    ...(await clone.finish()),
  };
}

function plan(adapter: AgentAdapter, scope: Scope, checkout: Checkout, commonDir: string) {
  const { name, setup } = adapter;
  const registrations = setup
    .files(scope, checkout)
    .map((file) => new Registration(file, checkout));
  const covers =
    coversSubdirectories(setup, checkout, scope) || personalHooksAct(adapter, commonDir);
  const report: AgentReport = {
    name,
    title: setup.title,
    files: registrations.map((registration) => reportOf(registration.adding(), checkout)),
    coversSubdirectories: covers,
    subdirectoryStep: covers ? undefined : subdirectoryStep(setup, checkout),
    trustStep: setup.trust?.step,
  };
  const ignored = registrations.map((registration) => fileIgnored(setup, registration));
  return { adapter, registrations, report, obstacles: [...ignored, hooksOff(setup, checkout)] };
}
