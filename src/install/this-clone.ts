/** One person's part of the setup, in a clone of a repository that someone ran `init` in. */
import type { AgentAdapter } from '../agents/adapter.js';
import type { AgentSetup, Checkout } from '../agents/hook-setup.js';
import { ADAPTERS } from '../agents/registry.js';
import type { Repository } from '../git/repository.js';
import { chooseAgents, personalAgents } from './agents-in-use.js';
import { CloneSetup, unlessEmpty } from './clone-setup.js';
import { GitExclude } from './git-exclude.js';
import type { AgentReport, InitResult } from './init-result.js';
import { captureOff, fileIgnored, hooksOff, programMissing } from './obstacles.js';
import { addPersonal, personalHooksOrigin, personalRegistration } from './personal.js';
import { hasLocalSettings, hookFiles, Registration, tryRegistration } from './registration.js';
import { reportOf } from './report.js';

export interface CloneOptions {
  /** By default, the agents that this person has. */
  agents?: readonly string[];
  dryRun?: boolean;
}

/** Where an agent's hooks go, so that they run in every subdirectory and worktree. */
interface Placement {
  adapter: AgentAdapter;
  place: 'shared' | 'local' | 'personal';
  registrations: Registration[];
}

/**
 * Sets up this person's agents. `git status` stays as it is, unless the project's files hold older
 * hooks of ours: those are in `updatedHooks` and `formerServers`.
 */
export async function setUpThisClone(
  repository: Repository,
  options: CloneOptions = {},
): Promise<InitResult> {
  const { agents: names = [], dryRun = false } = options;
  const clone = new CloneSetup(repository, dryRun);
  const { checkout } = clone;
  const git = new GitExclude(repository, checkout);
  const { adapters, chosenBy } = chooseAgents(names, personalAgents());
  // Every file is read before any is written, so a bad one changes nothing.
  const placements = await Promise.all(adapters.map((each) => placementOf(each, checkout, git)));
  const outdated = ADAPTERS.map((adapter) => ({
    adapter,
    files: outdatedFiles(adapter.setup, checkout),
  })).filter(({ files }) => files.length > 0);

  const local = placements.filter(({ place }) => place === 'local');
  const exclude = await clone.hide(local.flatMap(({ registrations }) => registrations));
  const updatedHooks: string[] = [];
  for (const { adapter, files } of outdated) {
    clone.register(adapter, files);
    for (const { file, name } of files) {
      if (!(await git.isIgnored(file.path))) updatedHooks.push(name);
    }
  }
  const agents = placements.map((placement) => put(placement, clone));
  const formerServers = clone.removeFormerServers(
    outdated
      .filter(({ files }) => files.some(({ name }) => updatedHooks.includes(name)))
      .map(({ adapter }) => adapter),
  );
  clone.warnOf(programMissing(), captureOff());

  return {
    dryRun,
    scope: 'local',
    chosenBy,
    agents,
    exclude,
    mcp: clone.registerServers(adapters),
    updatedHooks: unlessEmpty(updatedHooks),
    formerServers: unlessEmpty(formerServers),
    capture: await clone.capture(),
    instructions: [],
    ...(await clone.finish()),
  };
}

async function placementOf(
  adapter: AgentAdapter,
  checkout: Checkout,
  git: GitExclude,
): Promise<Placement> {
  const { setup } = adapter;
  const open = (scope: 'shared' | 'local') =>
    setup.files(scope, checkout).map((file) => new Registration(file, checkout));

  if (hasLocalSettings(setup, checkout)) {
    const registrations = open('local');
    const tracked = await Promise.all(registrations.map(({ file }) => git.isTracked(file.path)));
    if (!tracked.includes(true) && personalHooksOrigin(setup) !== 'global') {
      return { adapter, place: 'local', registrations };
    }
  } else if (!setup.skipsSharedInSubdirectories) {
    const registrations = open('shared');
    // A file that git ignores is missing from the other worktrees.
    const ignored = await Promise.all(registrations.map(({ file }) => git.isIgnored(file.path)));
    if (registrations.every(({ isPresent }) => isPresent) && !ignored.includes(true)) {
      return { adapter, place: 'shared', registrations };
    }
  }
  const personal = personalRegistration(setup, 'hooks');
  // Fails now for a file that cannot take them.
  personal?.adding();
  return { adapter, place: 'personal', registrations: personal ? [personal] : [] };
}

function outdatedFiles(setup: AgentSetup, checkout: Checkout): Registration[] {
  return hookFiles(setup, checkout)
    .map(({ file }) => tryRegistration(file, checkout))
    .filter((each) => each instanceof Registration)
    .filter(({ isPresent }) => isPresent)
    .filter(({ isCurrent }) => !isCurrent);
}

function put({ adapter, place, registrations }: Placement, clone: CloneSetup): AgentReport {
  const { name, setup } = adapter;
  const { checkout, dryRun } = clone;
  const files = registrations.map((each) =>
    place === 'personal' ? addPersonal(each, dryRun) : reportOf(each.adding(), checkout),
  );
  if (place === 'personal') clone.use('hooks', name);
  if (place === 'local')
    clone.register(
      adapter,
      registrations.filter(({ isPresent }) => !isPresent),
    );
  clone.warnOf(...registrations.map((each) => fileIgnored(setup, each)), hooksOff(setup, checkout));

  const trust = place === 'personal' ? setup.trust?.personal : setup.trust;
  const trustStep = trust?.missing(checkout)?.fix;
  return { name, title: setup.title, files, coversSubdirectories: true, trustStep };
}
