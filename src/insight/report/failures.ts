import { failureLoopsIn } from '../../analysis/loops/failure-loops.js';
import { failureIdentity } from '../../analysis/loops/signature.js';
import { compareText, oneLine } from '../../base/text.js';
import type { SessionEvent } from '../../events/schema.js';
import { firstLineOf } from '../../events/step.js';
import { groupedBy } from '../counting.js';
import { fixText } from '../retro/loops.js';

export interface FailedRun {
  /** The same for the same error, wherever it came up. */
  identity: string;
  session: string;
  event: string;
  at: string;
  command: string;
  error: string;
  /** It began a loop of attempts within its session. */
  isLoop: boolean;
  fix: string | null;
}

/** An error that came up in several sessions, or again and again in one. */
export interface CommonFailure extends Pick<FailedRun, 'command' | 'error' | 'fix'> {
  times: number;
  /** Newest first. */
  sessions: string[];
  last: string;
}

const TEXT_LENGTH = 240;

export function failedRunsIn(session: string, events: readonly SessionEvent[]): FailedRun[] {
  const loops = failureLoopsIn(events);
  const repeated = new Set(loops.filter(({ isRepeated }) => isRepeated).map(({ event }) => event));
  const fixes = new Map<string | undefined, string>();
  for (const { error, fix, isRepeated } of loops) {
    if (fix && (isRepeated || fix.cured)) fixes.set(failureIdentity(error), fixText(fix));
  }
  const brief = (text: string) => oneLine(text.slice(0, 2 * TEXT_LENGTH), TEXT_LENGTH);
  return events.flatMap((event) => {
    if (event.kind !== 'command' || !event.failed) return [];
    const { id, at, command, error = '' } = event;
    const identity = failureIdentity(error);
    if (!identity) return [];
    const fix = fixes.get(identity);
    return {
      identity,
      session,
      event: id,
      at,
      command: brief(firstLineOf(command)),
      error: brief(error),
      isLoop: repeated.has(id),
      fix: fix ? brief(fix) : null,
    };
  });
}

/** Those of the most sessions first. */
export function commonFailures(runs: readonly FailedRun[]): CommonFailure[] {
  // A fork repeats its parent's events.
  const once = [...new Map(runs.map((run) => [`${run.event} ${run.at}`, run])).values()];
  const newestFirst = once.sort((a, b) => compareText(b.at, a.at));
  return groupedBy(newestFirst, ({ identity }) => identity)
    .flatMap(([, group]): CommonFailure | [] => {
      const [latest] = group;
      const sessions = [...new Set(group.map(({ session }) => session))];
      if (!latest || (sessions.length < 2 && !group.some(({ isLoop }) => isLoop))) return [];
      const { command, error, at: last } = latest;
      const fix = group.find((run) => run.fix)?.fix ?? null;
      return { command, error, fix, times: group.length, sessions, last };
    })
    .sort((a, b) => b.sessions.length - a.sessions.length || b.times - a.times);
}
