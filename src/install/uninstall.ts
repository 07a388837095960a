import { isAbsolute, sep } from 'node:path';
import type { AgentAdapter } from '../agents/adapter.js';
import { SCOPES, type Checkout } from '../agents/hook-setup.js';
import { ADAPTERS } from '../agents/registry.js';
import { UnusableSettings } from '../base/errors.js';
import type { UserFileChange } from '../base/user-files.js';
import { forgetRepository } from '../config/known-repositories.js';
import { PARTS, PersonalSetup } from '../config/personal-setup.js';
import type { Repository } from '../git/repository.js';
import { removeUsageNote } from '../memory/instructions.js';
import { removePushHook } from '../sync/push-hook/install.js';
import { agentsNamed } from './agents-in-use.js';
import { checkoutOf, shownPath } from './checkout.js';
import { removeWorkflows } from './ci/workflow.js';
import { stopFetchingWithGit } from './fetch-with-git.js';
import { GitExclude } from './git-exclude.js';
import { InitNote } from './init-note.js';
import { personalHooksOrigin, releasePersonal } from './personal.js';
import { hookFiles, Registration, tryRegistration } from './registration.js';
import { reportOf, type FileReport } from './report.js';

export interface UninstallOptions {
  /** By default, all of them. */
  agents?: readonly string[];
  dryRun?: boolean;
}

export interface UninstallResult {
  dryRun: boolean;
  /** Only those that held something of ours. */
  files: FileReport[];
  /** The remotes that plain `git fetch` brought sessions from. */
  fetchedWithGit: string[];
  /** The instruction files that had the note on using Backstory. */
  instructions: string[];
  /** Why some files were left as they are. They may still hold hooks. */
  problems: string[];
  /** Set when `init --global` is in force, and now passes over this repository. */
  isLeftOut?: true;
  /** Personal settings whose entries stay, for the clones that were set up one by one. */
  keptForClones?: string[];
  /** Those of the files that are committed, and so are the whole team's. */
  committed?: string[];
}

export function emptyResult(dryRun: boolean): UninstallResult {
  return { dryRun, files: [], fetchedWithGit: [], instructions: [], problems: [] };
}

/** A file that changed twice is told of once. */
export function addReport(result: UninstallResult, report: FileReport | undefined): void {
  if (!report || report.action === 'unchanged') return;
  result.files = [...result.files.filter(({ path }) => path !== report.path), report];
}

export function problemOf({ message, nextStep = '' }: UnusableSettings): string {
  return `${message} ${nextStep}`;
}

/** Undoes `init`, in both scopes, and takes out the push hook. What was recorded stays. */
export async function uninstall(
  repository: Repository,
  options: UninstallOptions = {},
): Promise<UninstallResult> {
  const { agents = [], dryRun = false } = options;
  const adapters = agents.length > 0 ? agentsNamed(agents) : ADAPTERS;
  const checkout = checkoutOf(repository);
  const note = InitNote.ofClone(repository);
  const result = emptyResult(dryRun);
  const undo = (change: UserFileChange) => {
    addReport(result, reportOf(change, checkout));
    if (!dryRun) note.undo(change);
  };

  const stillNeeded = mcpFilesInUse(
    ADAPTERS.filter((adapter) => !adapters.includes(adapter)),
    checkout,
  );
  const cleanLocalFiles: string[] = [];
  for (const scope of SCOPES) {
    const files = adapters.flatMap(({ setup }) => [
      ...setup.files(scope, checkout),
      ...(scope === 'shared' && setup.mcp ? [setup.mcp.formerFile(checkout)] : []),
    ]);
    for (const file of files.filter(({ path }) => !stillNeeded.includes(path))) {
      const registration = tryRegistration(file, checkout);
      if (registration instanceof Registration) {
        undo(registration.removing(note.about(file.path)));
        if (scope === 'local') cleanLocalFiles.push(file.path);
      } else {
        result.problems.push(problemOf(registration));
      }
    }
  }
  undo(new GitExclude(repository, checkout).removing(cleanLocalFiles, note));
  for (const adapter of adapters) leavePersonalSettings(adapter, repository.commonDir, result);
  if (agents.length > 0) return withCommitted(result, repository);
  if (adapters.some(({ setup }) => personalHooksOrigin(setup) === 'global')) {
    if (!dryRun) new PersonalSetup(repository.commonDir).setLeftOut(true);
    result.isLeftOut = true;
  }
  if (!dryRun) forgetRepository(repository);
  result.fetchedWithGit = await stopFetchingWithGit(repository, dryRun);
  for (const path of removeWorkflows(checkout.workTree, dryRun))
    result.files.push({ path, action: 'removed' });
  const { removed, updated } = await removePushHook(repository, dryRun);
  for (const path of removed)
    result.files.push({ path: shownPath(checkout, path), action: 'removed' });
  for (const path of updated)
    result.files.push({ path: shownPath(checkout, path), action: 'updated' });
  result.instructions = removeUsageNote(checkout.workTree, { dryRun }).map(({ path }) => path);
  return withCommitted(result, repository);
}

async function withCommitted(result: UninstallResult, { objects }: Repository) {
  const head = await objects.resolve('HEAD');
  const committed: string[] = [];
  for (const path of [...result.files.map((file) => file.path), ...result.instructions]) {
    if (!head || isAbsolute(path)) continue;
    if (await objects.readBlob(head, path.replaceAll(sep, '/'))) committed.push(path);
  }
  return committed.length > 0 ? { ...result, committed } : result;
}

function leavePersonalSettings(adapter: AgentAdapter, commonDir: string, result: UninstallResult) {
  const { dryRun } = result;
  const here = new PersonalSetup(commonDir);
  const isGlobal = personalHooksOrigin(adapter.setup) === 'global';
  for (const part of PARTS.filter((each) => here.uses(each, adapter.name))) {
    if (!dryRun) here.setUses(part, adapter.name, false);
    try {
      if (!isGlobal)
        addReport(result, releasePersonal(adapter, part, { dryRun, leaving: commonDir })?.report);
    } catch (error) {
      if (!(error instanceof UnusableSettings)) throw error;
      result.problems.push(problemOf(error));
    }
  }
}

/** Some agents read the same file, where the server stays until the last of them is taken out. */
function mcpFilesInUse(adapters: readonly AgentAdapter[], checkout: Checkout): string[] {
  return adapters.flatMap(({ setup }) => {
    const hasHooks = hookFiles(setup, checkout)
      .map(({ file }) => tryRegistration(file, checkout))
      .some((hooks) => hooks instanceof Registration && hooks.isPresent);
    return hasHooks && setup.mcp ? setup.mcp.formerFile(checkout).path : [];
  });
}
