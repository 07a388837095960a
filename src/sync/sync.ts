import { setTimeout as sleep } from 'node:timers/promises';
import { BackstoryError } from '../base/errors.js';
import { shortHash } from '../base/hash.js';
import { authorOf } from '../config/config.js';
import { privateSessions, type Remote } from '../config/remotes.js';
import { idInSlug } from '../events/session-key.js';
import { listRefs, RefRace } from '../git/refs.js';
import type { GitConfig, Repository } from '../git/repository.js';
import { Unreachable } from '../git/transport.js';
import { BRANCH_NAMESPACE, INDEX_REF, NAMESPACE, REMOTES_NAMESPACE } from '../store/layout.js';
import type { RuleNews } from '../store/memory/rule-news.js';
import { withWriteLock } from '../store/write-lock.js';
import { Connection, type Listing } from './connection.js';
import { followUrl, urlLeft } from './former-copies.js';
import { Publisher } from './publisher.js';
import { NeedsWholeIndex, OutOfDate, Round, SyncTally, type SyncOptions } from './round.js';
import { readSyncState, writeSyncState, type SyncState } from './state.js';
import { wayOut } from './way-out.js';

export interface SyncResult {
  remote: string;
  url: string;
  dryRun: boolean;
  /** The user has consented to pushing there. */
  sharing: boolean;
  /** Session ids. Restored ones had gone from the remote without a tombstone. */
  fetched: string[];
  pushed: string[];
  restored: string[];
  deleted: string[];
  folded: string[];
  tombstones: { fetched: number; pushed: number };
  /** Ids of learnings and work. */
  memory: { fetched: string[]; pushed: string[] };
  /** Sessions that are private, from before consent, or waiting for their code to be pushed. */
  withheld: number;
  /** What the fetched memory changed in the team's rules. */
  rules?: RuleNews[];
  refused: { ref: string; reason: string }[];
  /** What to do about the refusals, where trying again will not help. */
  wayOut?: string;
  /** Refs of the remote that are invalid or of a newer format, and were left alone. */
  skipped: { ref: string; reason: 'invalid' | 'newer' }[];
  /** Those of the skipped refs for which we had something to push. */
  blocked?: string[];
  /** Why the sync did not finish. The work waits for the next one. */
  problem?: string;
  /** The remote had this URL until now. What came from there stays here, and is not pushed. */
  keptFrom?: string;
}

export function isDone({ problem, refused, blocked }: SyncResult): boolean {
  return !problem && !blocked && refused.length === 0;
}

/** Each lost round means that someone else's landed, so this is how many may sync at once. */
const ROUNDS_AT_MOST = 60;

/** Fetches, merges and, where the user consented, pushes. */
export function syncWith(
  repository: Repository,
  git: GitConfig,
  remote: Remote,
  options: SyncOptions = {},
): Promise<SyncResult> {
  const permitted = options.fetchOnly ? { ...remote, consent: undefined } : remote;
  const connection = new Connection(
    repository,
    git,
    permitted,
    options.interactive,
    options.publishes !== undefined,
  );
  return withWriteLock(repository, () => new Sync(connection, options).run(), 'sync');
}

class Sync {
  private readonly state: SyncState;
  private readonly publisher: Publisher;
  private readonly tally = new SyncTally();
  private keptFrom: string | undefined;
  private isThorough: boolean;
  /** The tips of the code on the remote, where sessions wait for that. */
  private code: readonly string[] = [];

  constructor(
    private readonly connection: Connection,
    private readonly options: SyncOptions,
  ) {
    const { repository, remote } = connection;
    const { dryRun = false, background = false } = options;
    this.state = readSyncState(repository, remote.name);
    this.isThorough =
      options.all === true || options.repair === true || options.sweepKeeping !== undefined;
    this.publisher = new Publisher(connection, this.state.refusals, {
      dryRun,
      backsOff: background,
    });
  }

  /** A hash of all that decides what may be pushed. */
  private get rules(): string {
    const { remote, git, url } = this.connection;
    const rules = [url, remote.consent, remote.trusted, [...privateSessions(git)], authorOf(git)];
    return shortHash(JSON.stringify([...rules, this.options.publishes]), 16);
  }

  async run(): Promise<SyncResult> {
    const { state, connection, options } = this;
    const { remote, repository, url } = connection;
    try {
      await this.runRounds();
      Object.assign(state, { syncedAt: Date.now(), problem: undefined });
      if (remote.consent) state.pushProblem = undefined;
      if (remote.consent) state.refusals = [...this.publisher.refusals.values()];
      if (remote.consent && state.refusals.length === 0) state.awaitsPurge = undefined;
    } catch (error) {
      if (!(error instanceof Unreachable)) throw error;
      state.problem = `Could not reach ${remote.name}: ${error.message}`;
      if (remote.consent) state.pushProblem = state.problem;
    }
    if (!options.dryRun) writeSyncState(repository, remote.name, state);

    const { tally } = this;
    const ids = (slugs: Set<string>) => [...slugs].map(idInSlug);
    return {
      remote: remote.name,
      url,
      dryRun: options.dryRun ?? false,
      sharing: connection.remote.consent !== undefined,
      fetched: ids(tally.fetched),
      pushed: ids(tally.pushed),
      restored: ids(tally.restored),
      deleted: ids(tally.deleted),
      folded: ids(tally.folded),
      tombstones: tally.tombstones,
      memory: { fetched: [...tally.itemsFetched], pushed: [...tally.itemsPushed] },
      withheld: state.withheld,
      rules: [...tally.rules.values()],
      refused: [...this.publisher.refusals.values()].map(({ what, reason }) => ({
        ref: what,
        reason,
      })),
      wayOut: state.problem ? undefined : wayOut(connection.remote, state),
      skipped: [...tally.skipped].map(([ref, reason]) => ({ ref, reason })),
      blocked: tally.blocked.size > 0 ? [...tally.blocked] : undefined,
      problem: state.problem,
      keptFrom: this.keptFrom,
    };
  }

  private async runRounds(): Promise<void> {
    for (let number = 1; number <= ROUNDS_AT_MOST; number++) {
      try {
        await this.runRound();
        return;
      } catch (error) {
        if (error instanceof NeedsWholeIndex) {
          this.isThorough = true;
          continue;
        }
        if (!(error instanceof OutOfDate || error instanceof RefRace)) throw error;
        await sleep(Math.random() * Math.min(2000, 100 * 2 ** number));
      }
    }
    throw new BackstoryError(
      `${this.connection.remote.name} kept changing during the sync.`,
      'Nothing was lost. Run: backstory sync',
    );
  }

  private async runRound(): Promise<void> {
    const { connection, options, state, publisher, tally } = this;
    options.onProgress?.(`Asking ${connection.remote.name}`);
    const [listing, local] = await Promise.all([
      connection.list(),
      listRefs(connection.repository, NAMESPACE, REMOTES_NAMESPACE),
    ]);
    state.isUnused = listing.refs.size === 0;
    if (connection.remote.consent?.pushedOnly) {
      const { codeOn } = await import('./pushed-code.js');
      const { repository, git, remote } = connection;
      this.code = (await codeOn(repository, git, remote.name, listing.code)).tips;
    }
    const isRoutine = !options.all && !options.withHistory && options.sweepKeeping === undefined;
    if (isRoutine && state.settled === this.fingerprint(listing, local)) return;
    await this.checkDefaultBranch(listing);
    await connection.rereadConfig();
    const held = await this.followUrl(listing, local);

    publisher.lostRace = false;
    tally.skipped.clear();
    tally.blocked.clear();
    const round = new Round(connection, listing, held, publisher, options, tally, this.isThorough);
    const { exchange } = await import('./exchange.js');
    await exchange(round, state, this.rules);
    state.isUnused = listing.refs.size === 0;
    state.settled = round.isIncomplete ? undefined : this.fingerprint(listing, round.local);
  }

  /** Copies from another URL would otherwise be "restored" to a repository that never had them. */
  private async followUrl(listing: Listing, local: Map<string, string>) {
    const { connection } = this;
    const { repository, remote, url, git } = connection;
    const { fetchedFrom, consent, name } = remote;
    const willHaveCopies = listing.refs.size > 0 || consent !== undefined;
    if (fetchedFrom === url || (fetchedFrom === undefined && !willHaveCopies)) return local;

    const left = urlLeft(git, name, url);
    const hasCopies = [...local.keys()].some((ref) => ref.startsWith(`${connection.copies}/`));
    if (hasCopies) this.keptFrom ??= left;
    if (this.options.dryRun) {
      connection.hasCopiesOfAnotherUrl = left !== undefined;
      return connection.withoutForeignCopies(local);
    }
    const hasMoved = await followUrl(repository, git, name, url);
    return hasMoved ? listRefs(repository, NAMESPACE, REMOTES_NAMESPACE) : local;
  }

  private async checkDefaultBranch({ namespace, refs }: Listing): Promise<void> {
    if (namespace !== BRANCH_NAMESPACE || refs.size > 0) return;
    if (await this.connection.hasBranchOfItsOwn()) return;
    throw new Unreachable(
      'it has no branch yet, and ours must not become its default one. Push any branch first',
    );
  }

  /** Our own index is left out: it follows from the rest. */
  private fingerprint(listing: Listing, local: ReadonlyMap<string, string>): string {
    const lines = [...listing.refs].map(([ref, oid]) => `there ${ref} ${oid}`);
    for (const [ref, oid] of local) if (ref !== INDEX_REF) lines.push(`here ${ref} ${oid}`);
    for (const tip of this.code) lines.push(`code ${tip}`);
    if (this.options.onDemand) lines.push('on demand');
    return shortHash(this.rules + lines.sort().join('\n'), 32);
  }
}
