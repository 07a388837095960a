import { statSync } from 'node:fs';
import { SCOPES, type Obstacle } from '../../agents/hook-setup.js';
import { ADAPTERS } from '../../agents/registry.js';
import { unlessMissing } from '../../base/private-files.js';
import { counted } from '../../base/text.js';
import type { KnownSession } from '../../capture/known-sessions.js';
import { listSpool, spoolDirectory } from '../../capture/spool.js';
import { sessionSlug } from '../../events/session-key.js';
import type { Repository } from '../../git/repository.js';
import { checkoutOf } from '../../install/checkout.js';
import { personalHooksAct, personalHooksOrigin } from '../../install/personal.js';
import { coversSubdirectories, subdirectoryStep } from '../../install/registration.js';
import { reconcile } from '../../store/index/reconcile.js';
import { ok, warn, type CheckResult } from '../runner.js';
import type { DoctorCheck, Examination } from './examination.js';
import { hooksCheck } from './hooks.js';
import { captureCheck } from './machine.js';
import { programCheck } from './program.js';

const HOUR_MS = 60 * 60_000;
/** An agent goes on writing to a transcript for a while after its last hook. */
const TRAILING_WRITES_MS = HOUR_MS;

export const lastEventCheck: DoctorCheck = {
  name: 'last-event',
  async run(examination, earlier) {
    const { repository } = examination;
    const last = await lastEventTime(repository);
    const state =
      last === undefined ? 'No event has come yet.' : `The last event came ${when(last)}.`;

    const since = last ?? settingsTime(repository);
    const missed = (await examination.sessions()).filter(({ isRecorded, modified }) => {
      if (!isRecorded) return modified > since;
      return last !== undefined && modified > last + TRAILING_WRITES_MS;
    });
    if (missed.length === 0) return [ok(state)];
    const { message, fix } = likelyReason(examination, earlier, missed);
    const sessions = counted(missed.length, 'session');
    return [warn(`${state} ${sessions} went on without hooks. Likely reason: ${message}`, fix)];
  },
};

export const transcriptsCheck: DoctorCheck = {
  name: 'transcripts',
  async run(examination) {
    const missing = (await examination.sessions()).filter(({ isRecorded }) => !isRecorded);
    if (missing.length === 0) return [ok('Every transcript of this repository is recorded.')];

    const below = missing.filter(({ beganInSubdirectory }) => beganInSubdirectory);
    const count = counted(
      missing.length,
      'session of this repository is',
      'sessions of this repository are',
    );
    const detail = below.length > 0 ? `; ${below.length} began in a subdirectory` : '';
    const steps = subdirectorySteps(examination.repository, below);
    const advice = steps.map((step) => `. ${step}`).join('');
    return [warn(`${count} not recorded${detail}.`, `Run: backstory import${advice}`)];
  },
};

/**
 * Hooks keep no log, to stay fast. Every event changes the spool's folder, but so does a flush that
 * comes much later; the end of the latest session corrects for that.
 */
async function lastEventTime(repository: Repository): Promise<number | undefined> {
  const changed = modifiedTime(spoolDirectory(repository.commonDir));
  if (changed === undefined) return undefined;
  const { index, held } = await reconcile(repository);
  const lastEnd = (await index.allRecords())
    .filter((record) => held.refs.own.sessions.has(sessionSlug(record)))
    .map(({ end }) => end)
    .sort()
    .at(-1);
  const stored = lastEnd === undefined ? changed : Math.min(changed, Date.parse(lastEnd));
  return Math.max(stored, listSpool(repository.commonDir).at(-1)?.time ?? 0);
}

/** When the agents' settings last changed. Sessions from before may be from before `init`. */
function settingsTime(repository: Repository): number {
  if (!repository.workTree) return Infinity;
  const checkout = checkoutOf(repository);
  const times = ADAPTERS.flatMap(({ setup }) => [
    ...SCOPES.flatMap((scope) => setup.files(scope, checkout)),
    ...(setup.personal && personalHooksOrigin(setup) ? [setup.personal.hooks('joined')] : []),
  ])
    .map(({ path }) => modifiedTime(path))
    .filter((time) => time !== undefined);
  return times.length > 0 ? Math.max(...times) : Infinity;
}

function likelyReason(
  { repository }: Examination,
  earlier: readonly CheckResult[],
  missed: KnownSession[],
): Obstacle {
  const causes = [programCheck, hooksCheck, captureCheck].map(({ name }) => name);
  const known = earlier.filter(({ name, status }) => causes.includes(name) && status !== 'ok');
  const cause = known.find(({ status }) => status === 'fail') ?? known[0];
  if (cause?.fix) return { message: cause.message, fix: cause.fix };

  if (missed.every((session) => isUncovered(repository, session))) {
    const fix = subdirectorySteps(repository, missed).join('. ');
    return { message: 'The agent was started in a subdirectory.', fix };
  }
  const steps = new Set(missed.map(({ adapter }) => adapter.setup.troubleshooting));
  return {
    message: "backstory is not on the agent's own PATH, or the agent does not load its settings.",
    fix: ['Start the agent from a shell where backstory runs.', ...steps].join(' '),
  };
}

function subdirectorySteps(repository: Repository, sessions: readonly KnownSession[]): string[] {
  const steps = sessions
    .filter((session) => isUncovered(repository, session))
    .map(({ adapter }) => subdirectoryStep(adapter.setup, checkoutOf(repository)));
  return [...new Set(steps)];
}

function isUncovered(repository: Repository, session: KnownSession): boolean {
  if (!session.beganInSubdirectory || !repository.workTree) return false;
  if (personalHooksAct(session.adapter, repository.commonDir)) return false;
  return !coversSubdirectories(session.adapter.setup, checkoutOf(repository));
}

function modifiedTime(path: string): number | undefined {
  return unlessMissing(() => statSync(path).mtimeMs);
}

function when(time: number): string {
  const days = Math.floor((Date.now() - time) / (24 * HOUR_MS));
  const moment = `at ${new Date(time).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
  return days > 0 ? `${counted(days, 'day')} ago, ${moment}` : moment;
}
