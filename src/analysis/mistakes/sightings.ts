import { groupBy } from '../../base/groups.js';
import { oneLine, shorten } from '../../base/text.js';
import { byTime, type EventOf, type SessionEvent } from '../../events/schema.js';
import { callName } from '../../shell/kinds/calls.js';
import { brokenRules } from './broken-rules.js';
import { cureOfError } from './cures.js';
import { complaintOf } from './faults.js';
import { missingPaths } from './missing-paths.js';
import type { Sighting } from './sighting.js';

const LONGEST_LINE = 400;

/** All that went wrong in a session's time-ordered events, and could do so again in another. */
export function sightingsIn(events: readonly SessionEvent[]): Sighting[] {
  const actions = events.filter(({ kind }) =>
    ['prompt', 'command', 'read', 'edit', 'tool'].includes(kind),
  );
  const threads = groupBy(actions, ({ subagent }) => subagent);
  const sightings = [...threads.values()].flatMap((thread) =>
    thread.flatMap((event, position) => {
      const isAgents = event.kind === 'command' && event.tool !== undefined;
      if (!isAgents && !(event.kind === 'tool' && event.error)) return [];
      const after = thread.slice(position + 1);
      const paths = missingPaths(event, after);
      if (event.kind !== 'command') return paths;
      const before = actions.filter(({ kind, at }) => kind === 'edit' && at <= event.at);
      const rules = brokenRules(event, before, after);
      return [...paths, ...(rules.length > 0 ? rules : errorIn(event, after))];
    }),
  );
  return sightings.sort(byTime);
}

function errorIn(run: EventOf<'command'>, after: readonly SessionEvent[]): Sighting[] {
  const complaint = complaintOf(run);
  if (!complaint) return [];
  const { key, line, fault, culprit, segment } = complaint;
  return [
    {
      kind: 'error',
      key: shorten(key, LONGEST_LINE),
      event: run.id,
      at: run.at,
      subject: oneLine(line, LONGEST_LINE),
      call: callName(segment),
      culprit,
      fault,
      cure: cureOfError(run, complaint, after),
    },
  ];
}
