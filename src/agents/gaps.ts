/** How an adapter says that something in a transcript is lost on it. */
import { shortId } from '../events/event-id.js';
import type { Gap } from '../events/gaps.js';
import type { Observation, Origin } from '../events/observation.js';

/** Anything else in the place of a type or a tool may be what someone said. */
const PLAIN_NAME = /^[\w$.:/-]{1,60}$/;

export function unknownRecord(origin: Origin, type: unknown): Observation {
  return gapAt(origin, 'record', type);
}

export function damagedLine(origin: Origin): Observation {
  return gapAt(origin, 'line', undefined);
}

export function callWithoutResult(origin: Origin, tool: unknown): Observation {
  return gapAt(origin, 'call', tool);
}

function gapAt({ id, at, subagent }: Origin, what: Gap['what'], given: unknown): Observation {
  const name = typeof given === 'string' && PLAIN_NAME.test(given) ? given : undefined;
  return { id: `gap:${shortId(`${what} ${id}`)}`, at, subagent, kind: 'head', gap: { what, name } };
}

/**
 * Finds the calls that have no result. One counts only once its thread has gone on without it:
 * until then it may be running.
 */
export class AwaitedResults {
  private readonly waiting = new Map<unknown, { origin: Origin; tool: unknown }>();
  private readonly overdue = new Map<unknown, Observation>();

  private readonly early = new Set<unknown>();

  expect(call: unknown, origin: Origin, tool: unknown): void {
    if (!this.early.delete(call)) this.waiting.set(call, { origin, tool });
  }

  receive(call: unknown): void {
    const wasAwaited = [this.waiting.delete(call), this.overdue.delete(call)].includes(true);
    if (!wasAwaited) this.early.add(call);
  }

  /** The model has answered again, or a new turn has begun. */
  goOn(subagent: string | undefined): void {
    for (const [call, { origin, tool }] of this.waiting) {
      if (origin.subagent !== subagent) continue;
      this.waiting.delete(call);
      this.overdue.set(call, callWithoutResult(origin, tool));
    }
  }

  /** A call that the person stopped owes no result. */
  interrupt(): void {
    this.waiting.clear();
  }

  /** For the end of what was read, since a result may be written out of order. */
  missing(): Observation[] {
    return [...this.overdue.values()];
  }
}
