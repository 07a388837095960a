import type { AgentAdapter } from '../../agents/adapter.js';
import type { AgentSetup, Checkout, Obstacle } from '../../agents/hook-setup.js';
import { PersonalSetup } from '../../config/personal-setup.js';
import type { Repository } from '../../git/repository.js';
import { detectAgents, isInstalled } from '../../install/agents-in-use.js';
import { checkoutOf } from '../../install/checkout.js';
import { globalAgents } from '../../install/global.js';
import { formerServer } from '../../install/mcp.js';
import { fileIgnored, hooksOff } from '../../install/obstacles.js';
import {
  noCheckout,
  personalHooksAct,
  personalHooksOrigin,
  personalRegistration,
} from '../../install/personal.js';
import {
  coversSubdirectories,
  hookFiles,
  Registration,
  subdirectoryStep,
  tryRegistration,
} from '../../install/registration.js';
import { fail, failureOf, ok, passes, warn, type Diagnostic } from '../runner.js';
import type { DoctorCheck } from './examination.js';

const NOT_SET_UP = fail('No hooks are registered, so nothing is recorded.', 'Run: backstory init');
const LEFT_OUT = fail(
  'You left this repository out of init --global, so nothing is recorded.',
  'To record it: backstory init --local',
);

export const hooksCheck: DoctorCheck = {
  name: 'hooks',
  run: ({ repository }) => examineHooks(repository),
};

export function examineHooks(repository: Repository): Diagnostic[] {
  if (!repository.workTree) {
    return [warn('A bare repository has no hooks.', 'Run this in one of its worktrees.')];
  }
  const checkout = checkoutOf(repository);
  const agents = detectAgents(checkout).map((adapter) => ({
    adapter,
    findings: examine(adapter, checkout, repository.commonDir),
  }));
  if (agents.every(({ findings }) => findings.length === 0)) {
    const isLeftOut = new PersonalSetup(repository.commonDir).isLeftOut;
    return [isLeftOut && globalAgents().length > 0 ? LEFT_OUT : NOT_SET_UP];
  }
  const isRecording = agents.some(({ findings }) => findings.length > 0 && passes(findings));
  return agents.flatMap(({ adapter, findings }) => {
    if (findings.length === 0) return withoutHooks(adapter);
    // The project's hooks for a teammate's agent need no approval from someone who lacks it.
    const approval = isRecording && !isInstalled(adapter) && adapter.setup.trust?.missing(checkout);
    return approval ? findings.filter(({ message }) => message !== approval.message) : findings;
  });
}

/** For a folder that is in no repository. */
export function examineGlobalHooks(): Diagnostic[] {
  return globalAgents().flatMap(({ setup }) => {
    const obstacle = hooksOff(setup, noCheckout()) ?? setup.trust?.personal?.missing();
    return [...personalFindings(setup), ...failing(obstacle)];
  });
}

/** Empty when the agent has no hooks of ours. */
function examine(adapter: AgentAdapter, checkout: Checkout, commonDir: string): Diagnostic[] {
  const { setup } = adapter;
  const inProject = hookFiles(setup, checkout).flatMap(({ file, scope }) => {
    const registration = tryRegistration(file, checkout);
    if (!(registration instanceof Registration)) return [failureOf(registration)];
    const update = scope === 'local' ? 'init --local' : 'init';
    return registration.isPresent ? [judge(setup, registration, update)] : [];
  });
  const personal = personalHooksAct(adapter, commonDir) ? personalFindings(setup) : [];
  const findings = [...inProject, ...personal];
  if (findings.length === 0) return [];
  const off = hooksOff(setup, checkout);
  if (off) return [...findings, ...failing(off)];

  // One set of hooks that the agent trusts is enough.
  const mayRun = (found: Diagnostic[]) => found.some(({ status }) => status !== 'fail');
  const untrusted = [
    ...(mayRun(inProject) ? [setup.trust?.missing(checkout)] : []),
    ...(mayRun(personal) ? [setup.trust?.personal?.missing(checkout)] : []),
  ];
  if (!untrusted.includes(undefined)) return [...findings, ...failing(untrusted[0])];

  if (!coversSubdirectories(setup, checkout) && !mayRun(personal)) {
    const message = `${setup.title} skips them when started in a subdirectory.`;
    findings.push({ ...ok(message), fix: subdirectoryStep(setup, checkout) });
  }
  const former = formerServer(setup, checkout);
  if (former) {
    const message = `${setup.title} fails to start the MCP server in ${former.name} for teammates without backstory.`;
    findings.push(warn(message, 'Run: backstory init'));
  }
  return findings;
}

function personalFindings(setup: AgentSetup): Diagnostic[] {
  const registration = personalRegistration(setup, 'hooks');
  const isGlobal = personalHooksOrigin(setup) === 'global';
  return registration ? [judge(setup, registration, isGlobal ? 'init --global' : 'join')] : [];
}

/** `update` is the command that brings them up to date. */
function judge(setup: AgentSetup, registration: Registration, update: string): Diagnostic {
  const ignored = fileIgnored(setup, registration);
  if (ignored) return fail(ignored.message, ignored.fix);
  const { name, isCurrent, hasShellOnlyHooks } = registration;
  if (isCurrent) return ok(`${setup.title} has its hooks in ${name}.`);
  const fix = `Run: backstory ${update}`;
  if (hasShellOnlyHooks && process.platform === 'win32') {
    return fail(`The hooks in ${name} are out of date, and need a shell that Windows lacks.`, fix);
  }
  return warn(`The hooks in ${name} are out of date or incomplete.`, fix);
}

function failing(obstacle: Obstacle | undefined): Diagnostic[] {
  return obstacle ? [fail(obstacle.message, obstacle.fix)] : [];
}

function withoutHooks({ name, setup }: AgentAdapter): Diagnostic {
  return warn(`${setup.title} is in use, and has no hooks.`, `Run: backstory init --agent ${name}`);
}
