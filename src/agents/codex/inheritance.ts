import { asCount, asObject, asString, asTime, type JsonObject } from '../../base/json.js';
import type { Header } from './rollout-files.js';

/** The copy is written in one go, and a person takes longer than this to type. */
const COPYING_MS = 1000;
const UUID_V7 = /^([0-9a-f]{8})-([0-9a-f]{4})-7/;

/**
 * A fork or a sub-agent may open with a copy of its parent's lines, stamped with the time of the
 * copy. All that is in them, tokens too, belongs to the parent.
 */
export class Inheritance {
  private isOver: boolean;
  private isInEarlierTurn = false;

  constructor(private readonly header: Header) {
    this.isOver = header.forkedFrom === undefined || header.linksHistory;
  }

  /** Takes the lines after the header, in order. */
  includes(record: JsonObject): boolean {
    const { id, at, ownFrom } = this.header;
    if (ownFrom !== undefined) return (asCount(record.ordinal) ?? ownFrom) < ownFrom;
    if (this.isOver) return false;

    const turnBegan = timeInId(asString(asObject(record.payload).turn_id));
    const forked = timeInId(id);
    if (turnBegan !== undefined && forked !== undefined) {
      this.isInEarlierTurn = turnBegan < forked;
      this.isOver = !this.isInEarlierTurn;
    } else if (!this.isInEarlierTurn) {
      const sinceFork = Date.parse(asTime(record.timestamp) ?? '') - Date.parse(at ?? '');
      this.isOver = !(sinceFork < COPYING_MS);
    }
    return !this.isOver;
  }
}

function timeInId(id: string | undefined): number | undefined {
  const digits = UUID_V7.exec(id ?? '')?.slice(1);
  return digits && Number.parseInt(digits.join(''), 16);
}
