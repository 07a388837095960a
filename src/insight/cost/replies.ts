import { replyOf, type SessionEvent } from '../../events/schema.js';
import { FAST_SUFFIX } from './model-names.js';

/** The tokens of one model reply. */
export interface Reply {
  id: string;
  /** In milliseconds. */
  time: number;
  /** In fast mode it ends in `-fast`, as gateways name it. */
  model: string;
  isSubagent: boolean;
  /** The branch that its session had last been seen on. */
  branch: string | undefined;
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** The part of `cacheWrite` that was cached for an hour. */
  cacheWrite1h: number;
}

/** Takes events in time order. A reply without tokens, such as an agent's own notice, is left out. */
export function repliesIn(events: readonly SessionEvent[]): Reply[] {
  const replies: Reply[] = [];
  let branch = events.map(branchOf).find(Boolean);
  for (const event of events) {
    branch = branchOf(event) ?? branch;
    if (event.kind !== 'usage') continue;
    const { model, input, output, cacheRead, cacheWrite } = event;
    if (input + output + cacheRead + cacheWrite === 0) continue;
    replies.push({
      id: replyOf(event),
      time: Date.parse(event.at),
      model: event.fast && !model.endsWith(FAST_SUFFIX) ? model + FAST_SUFFIX : model,
      isSubagent: event.subagent !== undefined,
      branch,
      input,
      output,
      cacheRead,
      cacheWrite,
      cacheWrite1h: Math.min(event.cacheWrite1h ?? 0, cacheWrite),
    });
  }
  return eachOnce(replies);
}

/** Of a reply's copies from streaming, the first with the most output counts. */
function eachOnce(replies: readonly Reply[]): Reply[] {
  const fullest = new Map<string, Reply>();
  for (const reply of replies) {
    if (reply.output > (fullest.get(reply.id)?.output ?? -1)) fullest.set(reply.id, reply);
  }
  return [...fullest.values()];
}

function branchOf(event: SessionEvent): string | undefined {
  return event.kind === 'head' || event.kind === 'commit' ? event.branch : undefined;
}
