import type { AgentAdapter } from '../../agents/adapter.js';
import type { AgentSetup, Checkout, Scope } from '../../agents/hook-setup.js';
import type { Repository } from '../../git/repository.js';
import { detectAgents } from '../../install/agents-in-use.js';
import { checkoutOf } from '../../install/checkout.js';
import { fileIgnored, hooksOff } from '../../install/obstacles.js';
import {
  coversSubdirectories,
  hookFiles,
  Registration,
  subdirectoryStep,
  tryRegistration,
} from '../../install/registration.js';
import { fail, failureOf, ok, warn, type Diagnostic } from '../runner.js';
import type { DoctorCheck } from './examination.js';

const NOT_SET_UP = fail('No hooks are registered, so nothing is recorded.', 'Run: backstory init');

export const hooksCheck: DoctorCheck = {
  name: 'hooks',
  run: ({ repository }) => examineHooks(repository),
};

export async function examineHooks(repository: Repository): Promise<Diagnostic[]> {
  if (!repository.workTree) {
    return [warn('A bare repository has no hooks.', 'Run this in one of its worktrees.')];
  }
  const checkout = checkoutOf(repository);
  const examined = detectAgents(checkout).map(async (adapter) => ({
    adapter,
    findings: await examine(adapter.setup, checkout),
  }));
  const agents = await Promise.all(examined);
  if (agents.every(({ findings }) => findings.length === 0)) return [NOT_SET_UP];
  return agents.flatMap(({ adapter, findings }) =>
    findings.length > 0 ? findings : [leftOut(adapter)],
  );
}

/** Empty when the agent has no hooks of ours. */
async function examine(setup: AgentSetup, checkout: Checkout): Promise<Diagnostic[]> {
  const findings = hookFiles(setup, checkout).flatMap(({ file, scope }) => {
    const registration = tryRegistration(file, checkout);
    if (!(registration instanceof Registration)) return [failureOf(registration)];
    return registration.isPresent ? [judge(setup, registration, scope)] : [];
  });
  const off = findings.length > 0 && hooksOff(setup, checkout);
  if (off) return [...findings, fail(off.message, off.fix)];

  const isWorking = findings.some(({ status }) => status === 'ok');
  const untrusted = isWorking && (await setup.trust?.missing(checkout));
  if (untrusted) return [...findings, fail(untrusted.message, untrusted.fix)];
  if (isWorking && !coversSubdirectories(setup, checkout)) {
    const message = `${setup.title} skips them when started in a subdirectory.`;
    findings.push({ ...ok(message), fix: subdirectoryStep(setup, checkout) });
  }
  return findings;
}

function judge(setup: AgentSetup, registration: Registration, scope: Scope): Diagnostic {
  const ignored = fileIgnored(setup, registration);
  if (ignored) return fail(ignored.message, ignored.fix);
  const { name, isCurrent } = registration;
  if (isCurrent) return ok(`${setup.title} has its hooks in ${name}.`);
  return warn(
    `The hooks in ${name} are out of date or incomplete.`,
    `Run: backstory init${scope === 'local' ? ' --local' : ''}`,
  );
}

function leftOut({ name, setup }: AgentAdapter): Diagnostic {
  return warn(`${setup.title} is in use, and has no hooks.`, `Run: backstory init --agent ${name}`);
}
