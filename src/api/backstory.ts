import { resolve } from 'node:path';
import { agentShell } from '../agents/shell.js';
import type { ImportOptions, ImportResult } from '../capture/import.js';
import { noteOwnRun } from '../capture/own-runs.js';
import type { PullTarget } from '../config/schema.js';
import type { CleanOptions, CleanResult } from '../forget/clean.js';
import type {
  PlanPurgeOptions,
  PurgeOptions,
  PurgePlan,
  PurgeResult,
  PurgeTarget,
} from '../forget/purge.js';
import type { SweepOptions, SweepResult } from '../forget/sweep.js';
import { Repository } from '../git/repository.js';
import type { Readiness, ReadinessOptions } from '../health/check/check.js';
import type { Status } from '../health/status.js';
import type { Memory } from '../memory/memory.js';
import { Clone, type OpenOptions } from '../reading/clone.js';
import type { LogsExport } from '../reading/export-logs.js';
import type { OriginalsExport } from '../reading/export-originals.js';
import type { Reindexed } from '../reading/reindex.js';
import type { SessionSelection } from '../reading/session-reader.js';
import type { ShadowBranchInfo, ShadowBranchRow } from '../reading/shadow-branches.js';
import type { TraceRecord } from '../review/agent-trace.js';
import type { PullRequestCheck } from '../review/guard-pr.js';
import type { Review, ReviewOptions } from '../review/review.js';
import type { WhyResult } from '../review/why/why.js';
import type { PullOptions, PullResult } from '../sandbox/pull.js';
import type { SearchHit } from '../search/hits.js';
import type { SearchOptions } from '../search/search.js';
import type { Deletions } from '../store/deletions.js';
import type { BundleResult } from '../sync/bundles.js';
import type { PrivateResult } from '../sync/private.js';
import type { SessionShareOptions } from '../sync/share-session.js';
import type { ShareOptions, SharePlan, ShareResult } from '../sync/share.js';
import type { SyncReport, SyncRequest } from '../sync/sync-remotes.js';
import type { SyncResult } from '../sync/sync.js';

/** The library's view of a repository. Each method only forwards to the feature that owns it. */
export class Backstory extends Clone {
  /** @deprecated An internal, which gets nothing new. */
  declare readonly repository: Repository;

  constructor(repository: Repository, options?: OpenOptions) {
    super(repository, afterDeletion, options);
  }

  /** Records past sessions from transcripts, logs, checkpoints, a bundle or a staged pull. */
  async import(options: ImportOptions = {}): Promise<ImportResult> {
    return (await import('./import.js')).importInto(this, options);
  }

  /** Stages the work in sandboxes and, unless it is a checkpoint, imports it. */
  async pull(targets: readonly PullTarget[], options: PullOptions = {}): Promise<PullResult> {
    return (await import('../sandbox/pull.js')).pull(this, targets, options);
  }

  /** Stages the targets in `pull.checkpointTargets`, and imports nothing. */
  async checkpoint(options: Pick<PullOptions, 'onProgress'> = {}): Promise<PullResult> {
    return (await import('../sandbox/pull.js')).checkpointConfigured(this, options);
  }

  /** Derives the whole index from the shadow branches again. */
  async reindex(): Promise<Reindexed> {
    return (await import('../reading/reindex.js')).reindex(this);
  }

  /** Writes the folder that bots which read files expect. */
  async exportLogs(directory: string, selection?: SessionSelection): Promise<LogsExport> {
    const { exportLogs } = await import('../reading/export-logs.js');
    return exportLogs(
      this,
      resolve(this.repository.cwd, directory),
      await this.sessions(selection),
    );
  }

  /** Writes what `import --raw` kept to a new folder. */
  async exportOriginals(directory: string, selection?: SessionSelection): Promise<OriginalsExport> {
    const { exportOriginals } = await import('../reading/export-originals.js');
    return exportOriginals(
      this.repository,
      resolve(this.repository.cwd, directory),
      await this.sessions(selection),
    );
  }

  async shadowBranches(): Promise<ShadowBranchRow[]> {
    const { shadowBranchRows } = await import('../reading/shadow-branches.js');
    return shadowBranchRows(await this.query(), await this.catalog());
  }

  async shadowBranch(name: string): Promise<ShadowBranchInfo> {
    const { shadowBranchInfo } = await import('../reading/shadow-branches.js');
    return shadowBranchInfo(this.repository, await this.catalog(), name);
  }

  /** What sharing with a remote, a URL or a path would publish. */
  async planShare(target: string, options?: ShareOptions): Promise<SharePlan> {
    return (await import('../sync/share.js')).planShare(this, target, options);
  }

  /** Consents to pushing there. Call it only for a person who has agreed. */
  async share(target: string, options: ShareOptions = {}): Promise<ShareResult> {
    return (await import('../sync/share.js')).share(this, target, options);
  }

  /** Pushes one session now, whatever the consent. Call it only for a person who has agreed. */
  async shareSession(name: string, options: SessionShareOptions = {}): Promise<SyncResult> {
    return (await import('../sync/share-session.js')).shareSession(this, name, options);
  }

  /** Returns the remotes that were shared with. */
  async stopSharing(target?: string): Promise<string[]> {
    return (await import('../sync/share.js')).stopSharing(this.repository, target);
  }

  async setPrivate(name: string, isPrivate = true): Promise<PrivateResult> {
    return (await import('../sync/private.js')).setPrivate(this, name, isPrivate);
  }

  /** Fetches, merges and, where the user consented, pushes. */
  async sync(request: SyncRequest = {}): Promise<SyncReport> {
    return (await import('../sync/sync-remotes.js')).sync(this, request);
  }

  /** Writes this clone's sessions, apart from the private ones, to a git bundle. */
  async bundle(file: string, { dryRun = false } = {}): Promise<BundleResult> {
    await this.catchUp();
    const { bundleSessions } = await import('../sync/bundles.js');
    return bundleSessions(this.repository, resolve(this.repository.cwd, file), dryRun);
  }

  async status(): Promise<Status> {
    return (await import('../health/status.js')).status(this);
  }

  /** Whether the checkout is ready for an agent. */
  async check(options?: ReadinessOptions): Promise<Readiness> {
    return (await import('../health/check/check.js')).readiness(this, options);
  }

  async clean(options: CleanOptions): Promise<CleanResult> {
    return (await import('../forget/clean.js')).clean(this, options);
  }

  async sweep(options: SweepOptions = {}): Promise<SweepResult> {
    return (await import('../forget/sweep.js')).sweep(this, options);
  }

  /** Finds what a purge would remove. */
  async planPurge(target: PurgeTarget, options: PlanPurgeOptions = {}): Promise<PurgePlan> {
    return (await import('../forget/purge.js')).planPurge(this, target, options);
  }

  async purge(plan: PurgePlan, options: PurgeOptions = {}): Promise<PurgeResult> {
    return (await import('../forget/purge.js')).purge(this, plan, options);
  }

  /** The sessions behind `<file>`, `<file>:<line>[-<line>]` or a commit. */
  async why(target: string): Promise<WhyResult> {
    return (await import('../review/why/why.js')).why(
      this.repository,
      await this.catalog(),
      target,
    );
  }

  /** Links in the Agent Trace format, for a commit or `a..b`. By default, HEAD's last 100 commits. */
  async agentTrace(range?: string): Promise<TraceRecord[]> {
    return (await import('../review/why/why.js')).agentTrace(
      this.repository,
      await this.catalog(),
      range,
    );
  }

  /** What really happened behind a branch. It fetches what it needs, and pushes nothing. */
  async review(options?: ReviewOptions): Promise<Review> {
    const { review } = await import('../review/review.js');
    return (await review(this, options)).review;
  }

  /** The gate before a pull request. */
  async guardPullRequest(range: { base?: string; head?: string } = {}): Promise<PullRequestCheck> {
    return (await import('../review/guard-pr.js')).guardPullRequest(this, range);
  }

  /** Sessions and learnings, best first. Any text is a query, and no session is fetched. */
  async search(words: string, options: SearchOptions = {}): Promise<SearchHit[]> {
    return (await import('../memory/search.js')).search(this, words, options);
  }

  /** Learnings and the ledger. */
  async memory(): Promise<Memory> {
    return (await import('../memory/memory.js')).Memory.open(this);
  }
}

/** Opens the repository that holds `directory`. */
export async function openBackstory(directory = '.', options?: OpenOptions): Promise<Backstory> {
  if (!options?.agent) noteOwnRun(agentShell());
  return new Backstory(await Repository.open(directory), options);
}

async function afterDeletion(repository: Repository, deletions: Deletions): Promise<void> {
  await (await import('../forget/after-deletion.js')).tidyAfterDeletion(repository, deletions);
}
