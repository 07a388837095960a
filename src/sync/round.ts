import { distinct } from '../base/groups.js';
import { isPartialClone } from '../config/remotes.js';
import { updateRefs } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import { NAMESPACE, TOMBSTONES } from '../store/layout.js';
import type { RuleNews } from '../store/memory/rule-news.js';
import { refSetIn, type RefSet } from '../store/ref-set.js';
import { unlessUnreadable, type UnreadableRef } from '../store/stored-json.js';
import type { Connection, Listing } from './connection.js';
import { fetchChecked } from './fetch-checked.js';
import type { Move, Publisher } from './publisher.js';

export interface SyncOptions {
  /** Fetch every session, and not only the recent ones. */
  all?: boolean;
  /** Fetch no session that the index describes. They come when they are opened. */
  onDemand?: boolean;
  /** Fetch the index of all sessions, and not only that of the recent ones. */
  withHistory?: boolean;
  /** Move no ref, here or there. */
  dryRun?: boolean;
  /** Replace the remote's invalid refs. */
  repair?: boolean;
  /** Push nothing, whatever the consent. */
  fetchOnly?: boolean;
  /** Nobody asked for this sync, so it does not insist on what was refused. */
  background?: boolean;
  /** The remote is the user's own backup, and gets all memory, whoever wrote it. */
  isBackup?: boolean;
  /** @internal The slug of the one session to push, on purpose. Nothing else of the user's goes. */
  publishes?: string;
  /** Git may ask for a password. */
  interactive?: boolean;
  /** Fold down to this many live sessions, and free the deleted ones in archives. */
  sweepKeeping?: number;
  onProgress?: (step: string) => void;
  /**
   * Hears of each ref that a dry run would have written here.
   * @deprecated An internal, which gets nothing new.
   */
  onUnwritten?: (ref: string, oid: string) => void;
}

/** What the rounds of one sync have done. Sessions are named by slug. */
export class SyncTally {
  readonly fetched = new Set<string>();
  readonly pushed = new Set<string>();
  readonly restored = new Set<string>();
  readonly deleted = new Set<string>();
  readonly folded = new Set<string>();
  /** Why each ref of the remote was left alone. */
  readonly skipped = new Map<string, UnreadableRef['reason']>();
  /** Those of them for which we had something to push. */
  readonly blocked = new Set<string>();
  /** Learnings and work, by id. */
  readonly itemsFetched = new Set<string>();
  readonly itemsPushed = new Set<string>();
  readonly rules = new Map<string, RuleNews>();
  tombstones = { fetched: 0, pushed: 0 };
}

/** The remote has moved on since it was listed. */
export class OutOfDate extends Error {}

/** The index of recent sessions is not enough for what this sync has to do. */
export class NeedsWholeIndex extends Error {}

/** One attempt to bring a clone and a remote into step, from one listing of the remote. */
export class Round {
  readonly repository: Repository;
  /** Something was refused, skipped or put off, so the next sync must look again. */
  isIncomplete = false;

  constructor(
    readonly connection: Connection,
    readonly listing: Listing,
    /** This clone's refs by full name, kept current as the round moves them. */
    public local: Map<string, string>,
    readonly publisher: Publisher,
    readonly options: SyncOptions,
    readonly tally: SyncTally,
    /** It goes by the whole index, and brings that up to date. */
    readonly isThorough: boolean,
  ) {
    this.repository = connection.repository;
  }

  get mayPush(): boolean {
    return this.connection.remote.consent !== undefined;
  }

  /** Without the remote's tombstones, what has gone from it may have been deleted on purpose. */
  get mayRestore(): boolean {
    return this.mayReplace(TOMBSTONES);
  }

  /** What the remote holds, with this round's pushes. */
  theirs(): RefSet {
    return refSetIn(this.listing.refs, this.listing.namespace);
  }

  /** All that the remote is known to have held, which is what a wiped one is restored from. */
  copies(): RefSet {
    return refSetIn(this.local, this.connection.copies);
  }

  /** Returns the commits that could not be had. One that a local ref points at is not asked for. */
  async fetch(oids: Iterable<string | undefined>, known: Iterable<string | undefined>) {
    const { connection } = this;
    const held = new Set(isPartialClone(connection.git) ? [] : this.local.values());
    const wanted = distinct(oids).filter((oid) => !held.has(oid));
    const [theirs, copies] = [this.theirs(), this.copies()];
    const earlier = new Map<string, string>();
    for (const name of ['index', 'recent'] as const) {
      if (theirs[name] && copies[name]) earlier.set(theirs[name], copies[name]);
    }
    const failures = await fetchChecked(connection, wanted, distinct(known), earlier);

    // A ref that has only moved on must not be taken for an invalid one, and then be repaired.
    const unserved = [...this.listing.refs].filter(([, oid]) => failures.get(oid) === 'unserved');
    if (unserved.length > 0) {
      const { refs } = await connection.list();
      if (unserved.some(([ref, oid]) => refs.get(ref) !== oid)) throw new OutOfDate();
    }
    return new Set(failures.keys());
  }

  /** Undefined, and reported, for a ref of the remote that is invalid or of a newer format. */
  open<Value>(name: string, opening: Promise<Value>): Promise<Value | undefined> {
    return unlessUnreadable(opening, ({ reason }) => this.skip(name, reason));
  }

  skip(name: string, reason: UnreadableRef['reason']): void {
    this.tally.skipped.set(name, reason);
    this.isIncomplete = true;
  }

  /** Whether a ref may be written: it was readable, or is invalid and to be repaired. */
  mayReplace(name: string): boolean {
    const reason = this.tally.skipped.get(name);
    return reason === undefined || (reason === 'invalid' && this.options.repair === true);
  }

  /** Pushes, keeps a copy of what landed, and returns that. Throws `OutOfDate`. */
  async push(moves: readonly Move[], onMade?: (move: Move) => void): Promise<Move[]> {
    const allowed = moves.filter(({ name }) => this.mayReplace(name));
    const made = await this.publisher.push(this.listing, allowed);
    for (const move of made) {
      this.tally.skipped.delete(move.name);
      onMade?.(move);
    }
    await this.moveCopies(made.filter(({ to }) => to !== undefined));
    if (this.publisher.lostRace) throw new OutOfDate();
    const isPending = ({ name, to }: Move) =>
      this.listing.refs.get(`${this.listing.namespace}/${name}`) !== to;
    const needed = this.mayPush ? moves.filter(({ isOptional }) => !isOptional) : [];
    for (const { name } of needed.filter(isPending)) {
      this.isIncomplete = true;
      if (!this.mayReplace(name)) this.tally.blocked.add(name);
    }
    return made;
  }

  moveCopies(moves: readonly Move[]): Promise<void> {
    return this.moveLocal(this.connection.copies, moves);
  }

  moveOwn(moves: readonly Move[]): Promise<void> {
    return this.moveLocal(NAMESPACE, moves);
  }

  private async moveLocal(namespace: string, moves: readonly Move[]): Promise<void> {
    const updates = moves.map(({ name, to }) => {
      const ref = `${namespace}/${name}`;
      return { ref, from: this.local.get(ref), to };
    });
    if (!this.options.dryRun) await updateRefs(this.repository, updates);
    for (const { ref, to } of updates) {
      if (to && this.options.dryRun) this.options.onUnwritten?.(ref, to);
      if (to) this.local.set(ref, to);
      else this.local.delete(ref);
    }
  }
}
