/**
 * Providers and gateways hand out one id for many calls or replies. The first keeps that id, as it
 * always has, so that a stored session does not double. Each later one adds a mark of its own.
 */
import { shortHash } from '../base/hash.js';
import { lookUpPacked, putPacked, type PackedTable } from '../base/packed-table.js';
import type { Observation } from '../events/observation.js';
import { replyOf } from '../events/schema.js';

const MARK_LENGTH = 8;

export class UniqueIds {
  constructor(
    private readonly isStored: (id: string) => boolean,
    /** By id, the mark of its first use. It is filled in here. */
    private readonly firstMarks: PackedTable = {},
  ) {}

  /** An observation that is read twice gets the same id both times. */
  applyTo(observations: readonly Observation[]): Observation[] {
    return observations.map((seen) => {
      const occasion = occasionOf(seen);
      if (occasion === undefined) return seen;
      const base = seen.kind === 'usage' ? replyOf(seen) : seen.id;
      const mark = shortHash(occasion, MARK_LENGTH);
      const id = `${base}~${mark}${seen.id.slice(base.length)}`;
      // Sub-agents' files may be read in another order than they once were.
      const isFirst = !this.isStored(id) && this.firstMark(base, mark) === mark;
      return isFirst ? seen : { ...seen, id };
    });
  }

  private firstMark(id: string, mark: string): string {
    const known = lookUpPacked(this.firstMarks, id);
    if (known === undefined) putPacked(this.firstMarks, id, mark);
    return known ?? mark;
  }
}

/** What every copy of one call has in common. Undefined where the id is the agent's own record's. */
function occasionOf(seen: Observation): string | undefined {
  // A payload that is delivered twice has two times.
  const when = seen.hook ? '' : seen.at;
  switch (seen.kind) {
    case 'usage':
      return seen.request ?? `${seen.input} ${seen.cacheRead} ${seen.cacheWrite}`;
    case 'command':
      return seen.hook
        ? `${seen.command} ${seen.exit ?? ''} ${seen.output}`
        : `${when} ${seen.command}`;
    case 'edit':
      return `${when} ${seen.file} ${seen.hook ? JSON.stringify(seen.change) : ''}`;
    case 'read':
    case 'tool':
    case 'refusal':
      return `${when} ${seen.tool} ${seen.file ?? ''}`;
    case 'prompt':
      return seen.via === 'refusal' || seen.via === 'answer' ? `${when} ${seen.text}` : undefined;
    case 'plan':
      return seen.opensTurn ? undefined : `${when} ${seen.text}`;
    default:
      return undefined;
  }
}
