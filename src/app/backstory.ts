import { basename, dirname, resolve } from 'node:path';
import { agentShell, requirePerson, type AgentShell } from '../agents/shell.js';
import { noteOwnRun } from '../capture/own-runs.js';
import type { FlushOptions, FlushResult } from '../capture/flush.js';
import type { ImportOptions, ImportResult } from '../capture/import.js';
import { hasPendingEvents } from '../capture/spool.js';
import { logDirectory } from '../config/environment.js';
import type { PullTarget } from '../config/pull.js';
import { messageOf } from '../git/errors.js';
import { Repository } from '../git/repository.js';
import type { Hides } from '../memory/hidden.js';
import type { TraceRecord } from '../review/agent-trace.js';
import type { SearchHit } from '../search/hits.js';
import type { Readiness, ReadinessOptions } from '../setup/readiness/readiness.js';
import type { Catalog } from '../store/catalog.js';
import { LocalSessions, type MissingSession } from '../store/local-sessions.js';
import { currentSnapshot, type Snapshot } from '../store/snapshot.js';
import type { BundleResult } from '../sync/bundles.js';
import type { CleanOptions, CleanResult } from './clean.js';
import type { LogsExport } from './export-logs.js';
import type { OriginalsExport } from './export-originals.js';
import type { PullRequestCheck } from './guard-pr.js';
import type { Memory } from './memory.js';
import type { PrivateResult } from './private.js';
import type { PullOptions, PullResult } from './pull.js';
import type {
  PlanPurgeOptions,
  PurgeOptions,
  PurgePlan,
  PurgeResult,
  PurgeTarget,
} from './purge.js';
import type { Review, ReviewOptions } from './review.js';
import type { SearchOptions } from './search.js';
import { SessionReader, sessionsIn, type SessionSelection } from './session-reader.js';
import type { ShadowBranchInfo, ShadowBranchRow } from './shadow-branches.js';
import type { ShareOptions, SharePlan, ShareResult } from './share.js';
import type { Status } from './status.js';
import type { SweepOptions, SweepResult } from './sweep.js';
import type { SyncReport, SyncRequest } from './sync.js';
import type { WhyResult } from './why.js';

export interface OpenOptions {
  /** Hears of what was skipped or is still waiting. Each is said once. */
  onWarning?: (warning: string) => void;
  /** @internal Says that an agent is asking, whatever the environment does. */
  agent?: AgentShell;
}

/** A repository's sessions. Every read first records the events that hooks have left waiting. */
export class Backstory extends SessionReader {
  private readonly warned = new Set<string>();

  constructor(
    readonly repository: Repository,
    private readonly options: OpenOptions = {},
  ) {
    super(repository);
  }

  /** The name of the repository's folder. */
  get project(): string {
    const { commonDir } = this.repository;
    const name = basename(commonDir);
    return name.startsWith('.') ? basename(dirname(commonDir)) : name.replace(/\.git$/, '');
  }

  /** @internal Undefined when a person is asking. */
  get agent(): AgentShell | undefined {
    return this.options.agent ?? agentShell();
  }

  /** Moves waiting hook events into shadow branches. */
  async flush(options?: FlushOptions): Promise<FlushResult> {
    const { flush } = await import('../capture/flush.js');
    const result = await flush(this.repository, options);
    this.warn(...result.warnings);
    this.warn(...result.problems.map((problem) => `Some events are still waiting. ${problem}`));
    if (result.recorded.length > 0) await this.refreshLogDirectory();
    if (result.recorded.length > 0) await this.tidyObjects();
    return result;
  }

  /** Records past sessions from transcripts, logs, checkpoints, a bundle or a staged pull. */
  async import(options: ImportOptions = {}): Promise<ImportResult> {
    const { importFrom } = await import('./import.js');
    if (!options.dryRun) await this.catchUp();
    const result = await importFrom(this.repository, options);
    this.warn(...result.warnings);
    if (!result.dryRun) await this.afterImport(result);
    return result;
  }

  /** Stages the work in sandboxes and, unless it is a checkpoint, imports it. */
  async pull(targets: readonly PullTarget[], options: PullOptions = {}): Promise<PullResult> {
    return (await this.caughtUp(import('./pull.js'))).pull(this, targets, options);
  }

  /** Stages the targets in `pull.checkpointTargets`, and imports nothing. */
  async checkpoint(options: Pick<PullOptions, 'onProgress'> = {}): Promise<PullResult> {
    return (await import('./pull.js')).checkpointConfigured(this, options);
  }

  /** Derives the whole index from the shadow branches again. */
  async reindex(): Promise<{ sessions: number; changed: boolean; skipped: string[] }> {
    await this.catchUp();
    const { rebuildIndex } = await import('../store/index/rebuild.js');
    const { skipped, ...result } = await rebuildIndex(this.repository);
    this.warn(...skipped.map((error) => `${error.message} It is skipped.`));
    return { ...result, skipped: skipped.map(({ ref }) => ref) };
  }

  /** Writes the folder that bots which read files expect. */
  async exportLogs(directory: string, selection?: SessionSelection): Promise<LogsExport> {
    const { exportLogs } = await import('./export-logs.js');
    return exportLogs(
      this,
      resolve(this.repository.cwd, directory),
      await this.sessions(selection),
    );
  }

  /** Writes what `import --raw` kept to a new folder. */
  async exportOriginals(directory: string, selection?: SessionSelection): Promise<OriginalsExport> {
    const { exportOriginals } = await import('./export-originals.js');
    const keys = (await this.sessions(selection)).map(({ record }) => record);
    return exportOriginals(this.repository, resolve(this.repository.cwd, directory), keys);
  }

  async shadowBranches(): Promise<ShadowBranchRow[]> {
    const { shadowBranchRow } = await import('./shadow-branches.js');
    const [records, catalog] = [await this.query(), await this.catalog()];
    return Promise.all(records.map((record) => shadowBranchRow(catalog, record)));
  }

  async shadowBranch(name: string): Promise<ShadowBranchInfo> {
    const { shadowBranchInfo } = await import('./shadow-branches.js');
    return shadowBranchInfo(this.repository, await this.catalog(), name);
  }

  /** What sharing with a remote, a URL or a path would publish. */
  async planShare(target: string): Promise<SharePlan> {
    this.requirePerson('share sessions');
    return (await this.caughtUp(import('./share.js'))).planShare(this.repository, target);
  }

  /** Consents to pushing there. Call it only for a person who has agreed. */
  async share(target: string, options: ShareOptions = {}): Promise<ShareResult> {
    this.requirePerson('share sessions');
    return (await this.caughtUp(import('./share.js'))).share(this.repository, target, options);
  }

  /** Returns the remotes that were shared with. */
  async stopSharing(target?: string): Promise<string[]> {
    return (await import('./share.js')).stopSharing(this.repository, target);
  }

  async setPrivate(name: string, isPrivate = true): Promise<PrivateResult> {
    if (!isPrivate) this.requirePerson('let a private session be shared');
    const { setPrivate } = await this.caughtUp(import('./private.js'));
    return setPrivate(this.repository, await this.catalogOf(await this.settle()), name, isPrivate);
  }

  /** Fetches, merges and, where the user consented, pushes. */
  async sync(request: SyncRequest = {}): Promise<SyncReport> {
    if (request.trust && !request.dryRun) this.requirePerson('trust a remote');
    if (request.repair && !request.dryRun) this.requirePerson("replace a remote's refs");
    const report = await (await this.caughtUp(import('./sync.js'))).sync(this.repository, request);
    if (request.dryRun) return report;
    await this.maintain();
    await this.remember();
    return report;
  }

  /** Writes this clone's sessions, apart from the private ones, to a git bundle. */
  async bundle(file: string, { dryRun = false } = {}): Promise<BundleResult> {
    const { bundleSessions } = await this.caughtUp(import('../sync/bundles.js'));
    return bundleSessions(this.repository, resolve(this.repository.cwd, file), dryRun);
  }

  async status(): Promise<Status> {
    const sessions = await this.query();
    const learnings = await (await this.memory()).learnings.all();
    return (await import('./status.js')).status(this.repository, sessions.length, learnings);
  }

  /** Whether the checkout is ready for an agent. */
  async check(options?: ReadinessOptions): Promise<Readiness> {
    const { readiness } = await import('../setup/readiness/readiness.js');
    return readiness(this.repository, async () => (await this.memory()).learnings, options);
  }

  async clean(options: CleanOptions): Promise<CleanResult> {
    if (options.everyone && !options.dryRun) this.requirePerson("delete teammates' sessions");
    return (await import('./clean.js')).clean(this, options);
  }

  async sweep(options: SweepOptions = {}): Promise<SweepResult> {
    if (options.everyone && !options.dryRun) this.requirePerson("delete teammates' sessions");
    return (await this.caughtUp(import('./sweep.js'))).sweep(this, options);
  }

  /** Finds what a purge would remove. */
  async planPurge(target: PurgeTarget, options: PlanPurgeOptions = {}): Promise<PurgePlan> {
    if (!options.dryRun) this.requirePerson('purge');
    return (await import('./purge.js')).planPurge(this, target, options);
  }

  async purge(plan: PurgePlan, options: PurgeOptions = {}): Promise<PurgeResult> {
    this.requirePerson('purge');
    return (await import('./purge.js')).purge(this, plan, options);
  }

  /** The sessions behind `<file>`, `<file>:<line>[-<line>]` or a commit. */
  async why(target: string): Promise<WhyResult> {
    return (await import('./why.js')).why(this.repository, await this.catalog(), target);
  }

  /** Links in the Agent Trace format, for a commit or `a..b`. By default, HEAD's last 100 commits. */
  async agentTrace(range?: string): Promise<TraceRecord[]> {
    return (await import('./why.js')).agentTrace(this.repository, await this.catalog(), range);
  }

  /** What really happened behind a branch. It fetches what it needs, and pushes nothing. */
  async review(options?: ReviewOptions): Promise<Review> {
    const { review } = await this.caughtUp(import('./review.js'));
    return (await review(this, options)).review;
  }

  /** The gate before a pull request. */
  async guardPullRequest(range: { base?: string; head?: string } = {}): Promise<PullRequestCheck> {
    return (await this.caughtUp(import('./guard-pr.js'))).guardPullRequest(this, range);
  }

  /** Sessions and learnings, best first. Any text is a query, and nothing is fetched. */
  async search(words: string, options: SearchOptions = {}): Promise<SearchHit[]> {
    const { search } = await this.caughtUp(import('./search.js'));
    return search(this, words, options);
  }

  /** Learnings and the ledger. */
  async memory(): Promise<Memory> {
    return (await this.caughtUp(import('./memory.js'))).Memory.open(this);
  }

  close(): void {
    this.repository.close();
  }

  /** @internal For whatever publishes or destroys. */
  requirePerson(action: string): void {
    requirePerson(action, this.agent);
  }

  /** @internal Which sessions are kept from the agent that is asking, if any are. */
  async hidden(): Promise<Hides | undefined> {
    const { agent, repository } = this;
    return agent && (await import('./hidden-from-agent.js')).hiddenFromAgent(repository, agent);
  }

  /** @internal What is stored can still be read when nothing can be written. */
  async catchUp(options?: FlushOptions): Promise<void> {
    if (!hasPendingEvents(this.repository.commonDir)) return;
    await this.flush(options).catch((error: unknown) => {
      this.warn(`Some events are still waiting. ${messageOf(error)}`);
    });
  }

  /** @internal Brings the index, and all else that is derived, into step with the refs. */
  async settle(): Promise<Snapshot> {
    const snapshot = await currentSnapshot(this.repository);
    this.warn(...snapshot.warnings);
    if (snapshot.tombstones ?? snapshot.copies.some(({ tombstones }) => tombstones)) {
      const { followDeletions } = await import('../store/deletions.js');
      await followDeletions(this.repository, snapshot, async (deletions) => {
        await (await import('./after-deletion.js')).tidyAfterDeletion(this.repository, deletions);
      }).catch((error: unknown) => {
        this.warn(`Copies of deleted sessions could not be removed: ${messageOf(error)}`);
      });
    }
    return snapshot;
  }

  /** @internal */
  async afterImport({ imported, updated }: ImportResult): Promise<void> {
    await this.remember();
    if (imported + updated > 0) await this.refreshLogDirectory();
    if (imported + updated > 0) await this.tidyObjects();
  }

  /** @internal Settles, and folds this clone's own sessions if that is due. */
  async maintain(): Promise<void> {
    const { own } = await this.settle();
    await (await import('./fold-when-due.js')).foldWhenDue(this.repository, own.liveSessions);
  }

  /** @internal The sessions that are here, of which none needs fetching. */
  async heldCatalog({ whole = false } = {}): Promise<Catalog> {
    const snapshot = await this.settle();
    const copies = snapshot.copies.map((copy) => ({ ...copy, index: undefined }));
    return this.catalogOf({ ...snapshot, copies }, whole ? undefined : await this.hidden());
  }

  protected async catalog(): Promise<Catalog> {
    await this.catchUp();
    return this.catalogOf(await this.settle(), await this.hidden());
  }

  private catalogOf(snapshot: Snapshot, hides?: Hides): Promise<Catalog> {
    const fetchMissing = async (missing: MissingSession[]) => {
      const { fetchMissing } = await import('../sync/fetch-missing.js');
      this.warn(...(await fetchMissing(this.repository, missing)));
    };
    const onWarning = (warning: string) => this.warn(warning);
    return LocalSessions.catalog(this.repository, snapshot, { fetchMissing, onWarning, hides });
  }

  private async tidyObjects(): Promise<void> {
    await (await import('../sync/tidy-objects.js')).tidyObjects(this.repository);
  }

  private async remember(): Promise<void> {
    (await import('../setup/known-repositories.js')).rememberRepository(this.repository);
  }

  private async caughtUp<Module>(loading: Promise<Module>): Promise<Module> {
    await this.catchUp();
    return loading;
  }

  private async refreshLogDirectory(): Promise<void> {
    const given = logDirectory();
    if (given === undefined) return;
    try {
      const { exportLogs } = await import('./export-logs.js');
      // Only what is here: a flush must not start fetching.
      const catalog = await this.heldCatalog({ whole: true });
      const records = await catalog.query({ limit: Infinity, accepts: () => true });
      await exportLogs(
        this,
        resolve(this.repository.directory, given),
        sessionsIn(catalog, records),
      );
    } catch (error) {
      this.warn(`${given} could not be brought up to date: ${messageOf(error)}`);
    }
  }

  /** @internal */
  warn(...warnings: string[]): void {
    for (const warning of warnings) {
      if (!this.warned.has(warning)) this.options.onWarning?.(warning);
      this.warned.add(warning);
    }
  }
}

/** Opens the repository that holds `directory`. */
export async function openBackstory(directory = '.', options?: OpenOptions): Promise<Backstory> {
  if (!options?.agent) noteOwnRun(agentShell());
  return new Backstory(await Repository.open(directory), options);
}
