import type { FlushResult } from '../../capture/flush.js';
import { sessionsInTranscripts, type KnownSession } from '../../capture/known-sessions.js';
import type { Repository } from '../../git/repository.js';
import { workflowsInstallingFromRegistry } from '../../install/ci/workflow.js';
import { passes, runChecks, warn, type CheckResult } from '../runner.js';
import type { DoctorCheck, Examination } from './examination.js';
import { formatsCheck } from './formats.js';
import { examineGlobalHooks, hooksCheck } from './hooks.js';
import { captureCheck, configCheck, gitCheck } from './machine.js';
import { programCheck } from './program.js';
import { lastEventCheck, transcriptsCheck } from './recording.js';
import { sharingCheck } from './sharing.js';
import { refsCheck, setAsideCheck, spoolCheck } from './storage.js';

/** For `doctor`. It is silent unless a workflow needs mending. */
const workflowCheck: DoctorCheck = {
  name: 'workflow',
  run: ({ repository: { workTree } }) =>
    (workTree ? workflowsInstallingFromRegistry(workTree) : []).map(({ message, fix }) =>
      warn(message, fix),
    ),
};

/** Causes come before their effects. Those after `spoolCheck` see what it has flushed. */
const CHECKS: readonly DoctorCheck[] = [
  gitCheck,
  programCheck,
  hooksCheck,
  captureCheck,
  configCheck,
  spoolCheck,
  setAsideCheck,
  lastEventCheck,
  transcriptsCheck,
  formatsCheck,
  refsCheck,
  sharingCheck,
  workflowCheck,
];

export interface Diagnosis {
  /** False when a check failed. Warnings leave it true. */
  ok: boolean;
  checks: CheckResult[];
}

export async function doctor(
  repository: Repository,
  flush: () => Promise<FlushResult>,
): Promise<Diagnosis> {
  let sessions: Promise<KnownSession[]> | undefined;
  const examination: Examination = {
    repository,
    flush,
    sessions: () => (sessions ??= sessionsInTranscripts(repository)),
  };
  const checks = await runChecks(CHECKS, examination);
  return { ok: passes(checks), checks };
}

/** For someone who ran `init --global`, in a folder that is in no repository. */
export async function doctorOutsideRepository(): Promise<Diagnosis> {
  const globalHooksCheck = { name: hooksCheck.name, run: examineGlobalHooks };
  const checks = await runChecks([programCheck, globalHooksCheck, captureCheck], undefined);
  return { ok: passes(checks), checks };
}
