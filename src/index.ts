/** The library for bots and scripts. docs/reading.md describes it. */
export { openBackstory, type Backstory, type OpenOptions } from './app/backstory.js';
export { openRemote, type RemoteOptions } from './app/remote-reader.js';
export { cost, type Cost, type CostOptions } from './app/cost.js';
export { drift, type Drift } from './app/drift.js';
export { digest, graph } from './app/insight.js';
export { openAllProjects, searchProjects, type ProjectHit } from './app/projects.js';
export { weekly, type Weekly } from './app/weekly.js';
export { report, type ReportOptions } from './app/report/team.js';
export type { TeamReport } from './app/report/data.js';
export { handoff, type Handoff, type HandoffOptions } from './app/handoff.js';
export { retro } from './app/retro.js';
export type { Digest } from './insight/digest.js';
export type { Graph } from './insight/graph.js';
export type { Retro } from './insight/retro.js';
export type { CleanOptions, CleanResult } from './app/clean.js';
export type { Memory } from './app/memory.js';
export type { LearningInput } from './memory/input.js';
export type { WorkDetail, WorkInput } from './memory/ledger.js';
export type { LearningFilter, LearningView } from './memory/listing.js';
export type { Injection } from './memory/recall/injection.js';
export type { Learning } from './model/memory/learning.js';
export type { WorkItem } from './model/memory/work.js';
export type { PullRequestCheck } from './app/guard-pr.js';
export type { Review, ReviewOptions } from './app/review.js';
export type { WhyResult } from './app/why.js';
export type { TraceRecord } from './review/agent-trace.js';
export type { Finding, Verdict } from './review/report.js';
export type { Block, LinkedSession } from './review/why.js';
export type { PrivateResult } from './app/private.js';
export type {
  PlanPurgeOptions,
  PurgeOptions,
  PurgePlan,
  PurgeResult,
  PurgeTarget,
} from './app/purge.js';
export type { Readiness, ReadinessOptions } from './setup/readiness/readiness.js';
export type { ShareOptions, SharePlan, ShareResult } from './app/share.js';
export type { RemoteStatus, Status } from './app/status.js';
export type { SweepOptions, SweepResult } from './app/sweep.js';
export type { SyncReport, SyncRequest } from './app/sync.js';
export type { BundleResult } from './sync/bundles.js';
export type { SyncResult } from './sync/sync.js';
export type { LogsExport } from './app/export-logs.js';
export type { SearchOptions } from './app/search.js';
export type { LearningHit, SearchHit, SessionHit } from './search/hits.js';
export type { SessionFilter } from './app/filters.js';
export type { SessionReader, SessionSelection } from './app/session-reader.js';
export type { Session } from './app/session.js';
export type { ShadowBranchInfo, ShadowBranchRow } from './app/shadow-branches.js';
export type { FlushOptions, FlushResult } from './capture/flush.js';
export type { ImportOptions, ImportResult } from './capture/import.js';
export type { OriginalsExport } from './app/export-originals.js';
export type { PullOptions, PullResult, PulledSandbox } from './app/pull.js';
export { listSandboxes, type SandboxList } from './capture/pull/engines.js';
export type { Gap, Provenance } from './capture/pull/provenance.js';
export type { ListedSandbox } from './capture/pull/sandbox.js';
export type { PullTarget } from './config/pull.js';
export { BackstoryError, UsageError } from './git/errors.js';
export type { CommandKind, EventOf, SessionEvent } from './model/events.js';
export type { FileCategory, Risk, SessionType, Summary } from './model/summary/schema.js';
export type { SessionRecord } from './store/index/record.js';
