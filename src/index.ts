/** The library for bots and scripts. docs/library.md describes it. */
export type { FileCategory, Risk, SessionType, Summary } from './analysis/summary/schema.js';
export { openBackstory, type Backstory } from './api/backstory.js';
export { openAllProjects } from './api/projects.js';
export { report } from './api/report.js';
export { BackstoryError, UsageError } from './base/errors.js';
export type { FlushOptions, FlushResult } from './capture/flush.js';
export type { ImportOptions, ImportResult } from './capture/import.js';
export type { PullTarget } from './config/schema.js';
export type { CommandKind, EventOf, SessionEvent } from './events/schema.js';
export type { CleanOptions, CleanResult } from './forget/clean.js';
export type {
  PlanPurgeOptions,
  PurgeOptions,
  PurgePlan,
  PurgeResult,
  PurgeTarget,
} from './forget/purge.js';
export type { SweepOptions, SweepResult } from './forget/sweep.js';
export { handoff, type Handoff, type HandoffOptions } from './handoff/handoff.js';
export type { Readiness, ReadinessOptions } from './health/check/check.js';
export type { RemoteStatus, RuleChangeStatus, RulesStatus, Status } from './health/status.js';
export { cost, type Cost, type CostOptions } from './insight/cost/cost.js';
export type { Digest } from './insight/digest.js';
export { drift, type Drift } from './insight/drift/drift.js';
export { digest, graph } from './insight/entries.js';
export type { Graph } from './insight/graph.js';
export type { TeamReport } from './insight/report/data.js';
export type { ReportOptions } from './insight/report/team.js';
export type { Retro } from './insight/retro/assess.js';
export { retro } from './insight/retro/retro.js';
export { weekly, type Weekly } from './insight/weekly/weekly.js';
export type { PieceOfWork } from './insight/work/pieces.js';
export type { WorkDetail, WorkInput } from './memory/ledger.js';
export type { LearningFilter, LearningView } from './memory/listing.js';
export type { Memory } from './memory/memory.js';
export type { PinOptions, PinResult } from './memory/pinned/pin.js';
export type { Injection } from './memory/recall/injection.js';
export { searchProjects, type ProjectHit } from './memory/search.js';
export type { LearningInput } from './memory/typed-values.js';
export type { OpenOptions } from './reading/clone.js';
export type { LogsExport } from './reading/export-logs.js';
export type { OriginalsExport } from './reading/export-originals.js';
export type { SessionFilter } from './reading/filters.js';
export { openRemote, type RemoteOptions } from './reading/remote-reader.js';
export type { SessionReader, SessionSelection } from './reading/session-reader.js';
export type { Session } from './reading/session.js';
export type { ShadowBranchInfo, ShadowBranchRow } from './reading/shadow-branches.js';
export type { TraceRecord } from './review/agent-trace.js';
export type { PullRequestCheck } from './review/guard-pr.js';
export type { Finding, Verdict } from './review/report.js';
export type { Review, ReviewOptions } from './review/review.js';
export type { Block, LinkedSession } from './review/why/sessions.js';
export type { WhyResult } from './review/why/why.js';
export { listSandboxes, type SandboxList } from './sandbox/engines.js';
export type { Gap, Provenance } from './sandbox/provenance.js';
export type { PullOptions, PullResult, PulledSandbox } from './sandbox/pull.js';
export type { ListedSandbox } from './sandbox/sandbox.js';
export type { LearningHit, SearchHit, SessionHit } from './search/hits.js';
export type { SearchOptions } from './search/search.js';
export type { SessionRecord } from './store/index/record.js';
export type { Learning } from './store/memory/learning.js';
export type { RuleNews } from './store/memory/rule-news.js';
export type { WorkItem } from './store/memory/work.js';
export type { BundleResult } from './sync/bundles.js';
export type { PrivateResult } from './sync/private.js';
export type { SessionShareOptions } from './sync/share-session.js';
export type { ShareOptions, SharePlan, ShareResult } from './sync/share.js';
export type { SyncReport, SyncRequest } from './sync/sync-remotes.js';
export type { SyncResult } from './sync/sync.js';
