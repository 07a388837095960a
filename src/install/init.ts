import type { AgentAdapter } from '../agents/adapter.js';
import { DEFAULT_AGENT } from '../agents/hook-registry.js';
import type { Checkout, Scope } from '../agents/hook-setup.js';
import { BackstoryError, messageOf, UsageError } from '../base/errors.js';
import { sessionsInTranscripts } from '../capture/known-sessions.js';
import type { Config } from '../config/config.js';
import { rememberRepository } from '../config/known-repositories.js';
import { syncedRemotes } from '../config/remotes.js';
import type { Repository } from '../git/repository.js';
import { addUsageNote } from '../memory/instructions.js';
import { agentsNamed, detectAgents } from './agents-in-use.js';
import { checkedConfig } from './checked-config.js';
import { checkoutOf } from './checkout.js';
import {
  workflowsInstallingFromRegistry,
  writeWorkflow,
  type WorkflowReport,
} from './ci/workflow.js';
import { fetchWithGit } from './fetch-with-git.js';
import { GitExclude } from './git-exclude.js';
import { InitNote } from './init-note.js';
import { registerMcp, type McpReport } from './mcp.js';
import { captureOff, fileIgnored, hooksOff, programMissing } from './obstacles.js';
import { coversSubdirectories, Registration, subdirectoryStep } from './registration.js';
import { reportOf, type FileReport } from './report.js';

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

export interface AgentReport {
  name: string;
  title: string;
  files: FileReport[];
  /** False when sessions that start in a subdirectory will not be recorded. */
  coversSubdirectories: boolean;
  subdirectoryStep?: string;
  /** What the user must approve in the agent before it runs the hooks. */
  trustStep?: string;
}

export interface InitResult {
  dryRun: boolean;
  scope: Scope;
  /** `default` when no agent was named or detected. */
  chosenBy: 'name' | 'detection' | 'default';
  agents: AgentReport[];
  /** Git's list of ignored files, when the local settings had to be added to it. */
  exclude?: FileReport;
  /** The MCP server, for each agent that can use it. */
  mcp: McpReport[];
  /** How much is stored. Absent while the configuration is broken. */
  capture?: Config['capture'];
  /** The instruction files that gained the note. */
  instructions: string[];
  workflow?: WorkflowReport;
  /** The remote that plain `git fetch` now brings sessions from. */
  fetchesWithGit?: string;
  /** The remotes that the user has consented to push to. */
  sharedWith: string[];
  /** How many sessions `import` would add. */
  pastSessions: number;
  warnings: string[];
}

/** Registers the hooks. Every file is read before any is written, so a bad one changes nothing. */
export async function init(repository: Repository, options: InitOptions = {}): Promise<InitResult> {
  const { dryRun = false } = options;
  const scope = options.local ? 'local' : 'shared';
  const checkout = checkoutOf(repository);
  const { adapters, chosenBy } = chooseAgents(options.agents ?? [], checkout);
  const plans = adapters.map((adapter) => plan(adapter, scope, checkout));
  const registrations = plans.flatMap((each) => each.registrations);
  const warnings = [...plans.flatMap((each) => each.obstacles), programMissing(), captureOff()]
    .filter((obstacle) => obstacle !== undefined)
    .map(({ message, fix }) => `${message} ${fix}`);

  const config = await checkedConfig(repository).catch((error: unknown) => {
    if (!(error instanceof BackstoryError)) throw error;
    warnings.push(`Events will wait until the configuration is corrected. ${error.message}`);
    return undefined;
  });
  warnings.push(...(config?.warnings ?? []));

  const ci =
    options.ci === undefined ? undefined : await writeWorkflow(repository, options.ci, options);
  warnings.push(...(ci?.warnings ?? []));
  for (const { path, message, fix } of workflowsInstallingFromRegistry(checkout.workTree)) {
    if (path !== ci?.workflow.path) warnings.push(`${message} ${fix}`);
  }

  const fetchesWithGit = options.fetchWithGit ? await fetchWithGit(repository, dryRun) : undefined;
  const remotes = syncedRemotes(await repository.config());
  const sharedWith = remotes.filter(({ consent }) => consent).map(({ name }) => name);

  const noted = options.instructions ? addUsageNote(checkout.workTree, { dryRun }) : [];

  const note = new InitNote(repository);
  let exclude: FileReport | undefined;
  if (scope === 'local') {
    const git = new GitExclude(repository, checkout);
    const exposed = await notIgnored(git, registrations);
    const change = git.adding(exposed.map(({ file }) => file.path));
    if (change.after !== change.before) exclude = reportOf(change, checkout);
    if (!dryRun) {
      note.apply(change, { text: change.before === '' ? '' : note.about(git.path).text });
      for (const { name } of await notIgnored(git, exposed)) {
        warnings.push(`Git tracks or un-ignores ${name}, so the hooks in it may get committed.`);
      }
    }
  }
  for (const registration of dryRun ? [] : registrations) {
    note.apply(registration.adding(), registration.foundEmpty(note.about(registration.file.path)));
  }
  const mcp = adapters.flatMap(
    (adapter) => registerMcp(adapter, { scope, checkout, note, dryRun }) ?? [],
  );
  warnings.push(...mcp.flatMap(({ problem }) => problem ?? []));

  if (!dryRun) rememberRepository(repository);
  const past = await sessionsInTranscripts(repository).catch((error: unknown) => {
    warnings.push(`Past sessions could not be counted: ${messageOf(error)}`);
    return [];
  });
  const pastSessions = past.filter(({ isRecorded }) => !isRecorded).length;
  const agents = plans.map(({ report }) => report);
  return {
    dryRun,
    scope,
    instructions: noted.map(({ path }) => path),
    workflow: ci?.workflow,
    fetchesWithGit,
    sharedWith,
    chosenBy,
    agents,
    exclude,
    mcp,
    capture: config?.capture,
    pastSessions,
    warnings,
  };
}

function chooseAgents(names: readonly string[], checkout: Checkout) {
  if (names.length > 0) return { adapters: agentsNamed(names), chosenBy: 'name' } as const;
  const detected = detectAgents(checkout);
  if (detected.length > 0) return { adapters: detected, chosenBy: 'detection' } as const;
  return { adapters: agentsNamed([DEFAULT_AGENT]), chosenBy: 'default' } as const;
}

function plan({ name, setup }: AgentAdapter, scope: Scope, checkout: Checkout) {
  if (setup.importOnly) {
    const problem = `${setup.title} has no hooks, so there is nothing to set up for it.`;
    throw new UsageError(problem, setup.importOnly);
  }
  const registrations = setup
    .files(scope, checkout)
    .map((file) => new Registration(file, checkout));
  const covers = coversSubdirectories(setup, checkout, scope);
  const report: AgentReport = {
    name,
    title: setup.title,
    files: registrations.map((registration) => reportOf(registration.adding(), checkout)),
    coversSubdirectories: covers,
    subdirectoryStep: covers ? undefined : subdirectoryStep(setup, checkout),
    trustStep: setup.trust?.step,
  };
  const ignored = registrations.map((registration) => fileIgnored(setup, registration));
  return { registrations, report, obstacles: [...ignored, hooksOff(setup, checkout)] };
}

async function notIgnored(git: GitExclude, registrations: readonly Registration[]) {
  const ignored = await Promise.all(registrations.map(({ file }) => git.isIgnored(file.path)));
  return registrations.filter((_, position) => !ignored[position]);
}
