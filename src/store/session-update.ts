import type { FileCursor } from '../agents/adapter.js';
import { rejudged } from '../analysis/commands/rejudge.js';
import { emptyDrafter, nextDrafts, type DrafterState } from '../analysis/drafts/drafter.js';
import { analysisStamp } from '../analysis/stamp.js';
import type { Summary } from '../analysis/summary/schema.js';
import { summarize } from '../analysis/summary/summarize.js';
import { addEvent, emptyTally, type Tally } from '../analysis/summary/tally.js';
import type { PackedTable } from '../base/packed-table.js';
import { gapIn } from '../events/gaps.js';
import { rewindsIn, type Rewind } from '../events/rewinds.js';
import { byTime, isBookkeeping, isRemark, type SessionEvent } from '../events/schema.js';
import { sessionSlug, type SessionKey } from '../events/session-key.js';
import type { CommitChain } from '../git/fast-import.js';
import type { Repository } from '../git/repository.js';
import type { CommandRules } from '../shell/kinds/rules.js';
import { CacheFile } from './cache-file.js';
import { KnownEvents, type KnownEventsState } from './known-events.js';
import { FORMAT_VERSION, sessionRef } from './layout.js';
import type { SessionBase, SessionBases } from './session-bases.js';
import { ShadowBranch } from './shadow-branch.js';
import { turnCommits } from './turn-commits.js';

export const CACHE_FOLDER = 'sessions';

interface UpdateState {
  tip: string | undefined;
  author: string;
  chunkCount: number;
  known: KnownEvents;
  tally: Tally;
  drafter: DrafterState;
}

type CachedState = Omit<UpdateState, 'known'> & {
  known: KnownEventsState;
  cursors: Record<string, FileCursor>;
  occasions: PackedTable;
};

export interface PreparedTurns {
  chain: CommitChain;
  summary: Summary;
  chunkCount: number;
}

/**
 * A session's stored events and those about to join them. What it must know of the stored ones is
 * cached by tip, so that adding a turn reads no earlier turn.
 */
export class SessionUpdate {
  readonly ref: string;
  /** How far the session's transcripts were read for the events that it holds. */
  cursors: Record<string, FileCursor> = {};
  /** What the first use of each id was, in what those cursors have passed. */
  occasions: PackedTable = {};
  /** False for a teammate's session that is imported here. */
  isOwn = true;
  private pending: SessionEvent[] = [];

  private constructor(
    private readonly repository: Repository,
    readonly key: SessionKey,
    private base: SessionBase,
    private state: UpdateState,
    private readonly rules: CommandRules,
  ) {
    this.ref = sessionRef(key);
  }

  /** `author` counts only for a session that is not stored yet. */
  static async open(bases: SessionBases, key: SessionKey, author: string, rules: CommandRules) {
    const { repository } = bases;
    const base = await bases.of(sessionSlug(key));
    const cached = base.tip && cacheOf(repository, key, rules).read();
    if (!cached || cached.tip !== base.tip) {
      const state = await readState(repository, key, base.tip, author, rules);
      return new SessionUpdate(repository, key, base, state, rules);
    }
    const { cursors, occasions, known, ...rest } = cached;
    const state = { ...rest, known: new KnownEvents(known) };
    return Object.assign(new SessionUpdate(repository, key, base, state, rules), {
      cursors,
      occasions,
    });
  }

  /** What the ref holds, which for a folded session is nothing. */
  get refTip(): string | undefined {
    return this.base.refTip;
  }

  get tip(): string | undefined {
    return this.state.tip;
  }

  /** In part or in whole. */
  get wasDeleted(): boolean {
    return this.base.through !== undefined;
  }

  get hasNews(): boolean {
    return this.pending.some((event) => this.isNews(event));
  }

  get hasHookEvents(): boolean {
    return this.state.known.anyFromHooks;
  }

  /** When the words of its last stored turn began to be withheld, if they are. */
  get withheldSince(): string | undefined {
    return this.state.tally.withheldSince;
  }

  has(eventId: string): boolean {
    return this.state.known.has(eventId);
  }

  /** Takes the events that the session does not hold yet, and returns how many are news. */
  add(events: readonly SessionEvent[]): number {
    const { through = '' } = this.base;
    const admitted = events.filter((event) => event.at > through && this.state.known.admit(event));
    for (const event of admitted) this.pending.push(event);
    return admitted.filter((event) => this.isNews(event)).length;
  }

  /** Bookkeeping is worth no commit by itself, but a stored session must own up to its gaps. */
  private isNews(event: SessionEvent): boolean {
    if (gapIn(event)) return this.tip !== undefined;
    return !isBookkeeping(event) || isRemark(event);
  }

  /** Must come before `prepare`. A tally cannot forget, so a new rewind makes it count afresh. */
  async applyRewinds(): Promise<void> {
    const { repository, key, state, rules } = this;
    const added = rewindsIn(this.pending);
    if (added.length === 0) return;
    const rewinds = [...state.tally.rewinds, ...added];
    state.tally = (await readState(repository, key, state.tip, state.author, rules, rewinds)).tally;
  }

  /** Must be followed by `committed`, or by `reload` if the ref could not be moved. */
  prepare(): PreparedTurns {
    const { tip, author, tally, drafter, chunkCount: storedChunks } = this.state;
    const events = this.pending.sort(byTime);
    const drafts = new Map(events.map((event) => [event, analyse(this.state, event, this.rules)]));
    const { agent, id } = this.key;
    const summary = {
      ...summarize({ id, agent, author }, tally, drafter.correctionCount),
      analysis: analysisStamp(this.rules),
    };
    const header = { format: FORMAT_VERSION, agent, id, author, start: summary.session.start };
    const draftsOf = (event: SessionEvent) => drafts.get(event) ?? [];
    const turns = { header, events, summary, storedChunks, draftsOf };
    const { commits, chunkCount } = turnCommits(turns);
    return { chain: { parents: tip ? [tip] : [], commits }, summary, chunkCount };
  }

  committed(tip: string, { chunkCount }: PreparedTurns): void {
    this.base = { ...this.base, tip, refTip: tip };
    this.state = { ...this.state, tip, chunkCount };
    this.pending = [];
  }

  /** For a dry run: forgets the new events, but not that it has seen them. */
  discard(): void {
    this.pending = [];
  }

  /** Starts again from the ref, keeping the events that another writer has not stored meanwhile. */
  async reload(bases: SessionBases): Promise<void> {
    this.base = await bases.of(sessionSlug(this.key));
    const { repository, key, base, state, rules } = this;
    this.state = await readState(repository, key, base.tip, state.author, rules);
    this.add(this.pending.splice(0));
  }

  saveCache(): void {
    if (this.state.tip === undefined || this.pending.length > 0) return;
    const { state, cursors, occasions } = this;
    const cached = { ...state, known: state.known.toJSON(), cursors, occasions };
    cacheOf(this.repository, this.key, this.rules).write(cached);
  }
}

/** Returns the drafts that the event completes. */
function analyse({ tally, drafter }: UpdateState, stored: SessionEvent, rules: CommandRules) {
  const event = rejudged(stored, rules);
  addEvent(tally, event);
  return nextDrafts(drafter, event);
}

function cacheOf(repository: Repository, key: SessionKey, rules: CommandRules) {
  const name = `${CACHE_FOLDER}/${sessionSlug(key)}`;
  return new CacheFile<CachedState>(repository, name, { source: analysisStamp(rules) });
}

async function readState(
  repository: Repository,
  key: SessionKey,
  tip: string | undefined,
  author: string,
  rules: CommandRules,
  rewinds?: Rewind[],
): Promise<UpdateState> {
  const state = {
    tip,
    author,
    chunkCount: 0,
    known: new KnownEvents(),
    tally: emptyTally(rewinds),
    drafter: emptyDrafter(),
  };
  if (tip === undefined) return state;

  const branch = await ShadowBranch.open(repository.objects, sessionRef(key), tip);
  state.author = branch.header.author;
  const found: Rewind[] = [];
  for await (const events of branch.eventGroups()) {
    state.chunkCount++;
    found.push(...rewindsIn(events));
    for (const event of events) {
      state.known.remember(event);
      analyse(state, event, rules);
    }
  }
  const mustRecount = rewinds === undefined && found.length > 0;
  return mustRecount ? readState(repository, key, tip, author, rules, found) : state;
}
