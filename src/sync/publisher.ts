import { shorten } from '../base/text.js';
import type { Rejection } from '../git/transport.js';
import { redactBuiltIn } from '../redact/redactor.js';
import type { Connection, Listing } from './connection.js';
import { Delivery, HostLimits, type Push } from './delivery.js';
import { isBackingOff, type Refusal } from './state.js';

/** A ref of the remote, named within its namespace, and what it should hold. */
export interface Move {
  name: string;
  to: string | undefined;
  /** What a refusal is noted under, if not the name. Moves that share this are put off together. */
  label?: string;
  /** A refusal is neither reported nor remembered. */
  isOptional?: boolean;
}

export interface PublisherOptions {
  dryRun: boolean;
  /** Leave alone, for a while, what the remote has refused before. */
  backsOff: boolean;
}

/** A ref that is lost this often without having moved is stuck, not contended. */
const RACES_AT_ONE_VALUE = 4;
const REASON_LENGTH = 4000;

/** The only code that pushes. It lasts for one sync, and remembers what the remote refused. */
export class Publisher {
  readonly refusals = new Map<string, Refusal>();
  /** Someone else moved a ref, so the listing is out of date. */
  lostRace = false;
  private readonly earlier: Map<string, Refusal>;
  private readonly races = new Map<string, number>();
  private readonly limits = new HostLimits();

  constructor(
    private readonly connection: Connection,
    earlier: readonly Refusal[],
    private readonly options: PublisherOptions,
  ) {
    this.earlier = new Map(earlier.map((refusal) => [refusal.what, refusal]));
  }

  hasRefused(what: string): boolean {
    return this.earlier.has(what) || this.refusals.has(what);
  }

  /** Returns the moves that were made, and enters them in the listing. */
  async push(listing: Listing, moves: readonly Move[]): Promise<Move[]> {
    if (!this.connection.remote.consent) return [];
    const due = moves.filter(
      (move) => listing.refs.get(refOf(listing, move)) !== move.to && !this.isPutOff(move),
    );
    // What was refused before would most likely take the others down with it.
    const wasRefused = (move: Move) => this.earlier.has(labelOf(move));
    const fresh = due.filter((move) => !wasRefused(move));
    const made = await this.attempt(listing, fresh);
    return made.concat(await this.attempt(listing, fromAnywhere(due.filter(wasRefused))));
  }

  private refuse(what: string, words: string): void {
    // A host that refuses a secret may quote it.
    const reason = shorten(redactBuiltIn(words), REASON_LENGTH);
    const attempts = (this.earlier.get(what)?.attempts ?? 0) + 1;
    this.refusals.set(what, { what, reason, attempts, at: Date.now() });
  }

  private isPutOff(move: Move): boolean {
    const earlier = this.earlier.get(labelOf(move));
    if (earlier && this.options.backsOff && isBackingOff(earlier)) {
      this.refusals.set(earlier.what, earlier);
    }
    return this.refusals.has(labelOf(move));
  }

  private async attempt(listing: Listing, moves: readonly Move[]): Promise<Move[]> {
    const updates = moves.map((move) => {
      const ref = refOf(listing, move);
      return { ref, from: listing.refs.get(ref), to: move.to };
    });
    const push: Push = async (batch) =>
      this.options.dryRun ? new Map() : this.connection.transport.push(batch);
    const rejections = await new Delivery(updates, push, this.limits).run();
    const rejectionOf = (move: Move) => rejections.get(refOf(listing, move));

    for (const move of moves) {
      const rejection = rejectionOf(move);
      if (rejection) this.noteRejection(listing, move, rejection);
      else if (move.to) listing.refs.set(refOf(listing, move), move.to);
      else listing.refs.delete(refOf(listing, move));
    }
    return moves.filter((move) => !rejectionOf(move));
  }

  private noteRejection(listing: Listing, move: Move, { isRace, reason }: Rejection): void {
    const situation = `${move.name} ${listing.refs.get(refOf(listing, move)) ?? ''}`;
    const races = (this.races.get(situation) ?? 0) + 1;
    this.races.set(situation, races);
    if (isRace && races < RACES_AT_ONE_VALUE) this.lostRace = true;
    else if (!move.isOptional) this.refuse(labelOf(move), reason);
  }
}

/** The search for a culprit may give up early, so it must not always start at the same refs. */
function fromAnywhere(moves: readonly Move[]): Move[] {
  const start = Math.floor(Math.random() * moves.length);
  return [...moves.slice(start), ...moves.slice(0, start)];
}

function refOf({ namespace }: Listing, { name }: Move): string {
  return `${namespace}/${name}`;
}

function labelOf({ name, label }: Move): string {
  return label ?? name;
}
