import type { FlushResult } from '../../capture/flush.js';
import { sessionsInTranscripts, type KnownSession } from '../../capture/known-sessions.js';
import type { Repository } from '../../git/repository.js';
import { failureOf, type Check, type CheckResult, type Examination } from '../runner.js';
import { hooksCheck } from './hooks.js';
import { captureCheck, configCheck, gitCheck, programCheck } from './machine.js';
import { lastEventCheck, transcriptsCheck } from './recording.js';
import { sharingCheck } from './sharing.js';
import { refsCheck, setAsideCheck, spoolCheck } from './storage.js';
import { workflowCheck } from './workflow.js';

/** Causes come before their effects. Those after `spoolCheck` see what it has flushed. */
const CHECKS: readonly Check[] = [
  gitCheck,
  programCheck,
  hooksCheck,
  captureCheck,
  configCheck,
  spoolCheck,
  setAsideCheck,
  lastEventCheck,
  transcriptsCheck,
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
  const checks: CheckResult[] = [];
  let sessions: Promise<KnownSession[]> | undefined;
  const examination: Examination = {
    repository,
    flush,
    sessions: () => (sessions ??= sessionsInTranscripts(repository)),
    earlier: checks,
  };

  for (const check of CHECKS) {
    const { name } = check;
    try {
      checks.push(...(await check.run(examination)).map((finding) => ({ name, ...finding })));
    } catch (error) {
      checks.push({ name, ...failureOf(error) });
    }
  }
  return { ok: checks.every(({ status }) => status !== 'fail'), checks };
}
