import type { AnyCommand } from '../definition.js';
import { CleanCommand, SweepCommand } from './forget/clean.js';
import { PurgeCommand } from './forget/purge.js';
import { AuditCommand } from './health/audit.js';
import { CheckCommand } from './health/check.js';
import { DoctorCommand } from './health/doctor.js';
import { AskCommand } from './insight/ask.js';
import { CostCommand } from './insight/cost.js';
import { DigestCommand } from './insight/digest.js';
import { DriftCommand } from './insight/drift.js';
import { GraphCommand } from './insight/graph.js';
import { HtmlReportCommand } from './insight/report.js';
import { RetroCommand } from './insight/retro.js';
import { WeeklyCommand } from './insight/weekly.js';
import { McpCommand } from './mcp.js';
import { MEMORY_COMMANDS } from './memory/index.js';
import { BrowseCommand } from './read/browse.js';
import { ExportCommand } from './read/export.js';
import { ListCommand, QueryCommand } from './read/list.js';
import { ResumeCommand } from './read/resume.js';
import { SearchCommand } from './read/search.js';
import { ShadowCommand, ShadowInfoCommand } from './read/shadow.js';
import { ViewCommand } from './read/view.js';
import { FlushCommand } from './record/flush.js';
import { ImportCommand } from './record/import.js';
import { LogCommand } from './record/log.js';
import { PullCommand } from './record/pull.js';
import { ReindexCommand } from './record/reindex.js';
import { GuardPrCommand } from './review/guard.js';
import { ReviewCommand } from './review/review.js';
import { WhyCommand } from './review/why.js';
import { CompleteCommand, CompletionCommand } from './setup/completion.js';
import { EmbeddingsInstallCommand, EmbeddingsOffCommand } from './setup/embeddings.js';
import { InitCommand } from './setup/init.js';
import { JoinCommand } from './setup/join.js';
import { UninstallCommand } from './setup/uninstall.js';
import { BackgroundCommand, PrePushCommand } from './share/background.js';
import { PrivateCommand } from './share/private.js';
import { ShareCommand } from './share/share.js';
import { StatusCommand } from './share/status.js';
import { SyncCommand } from './share/sync.js';

/** In the order of the help. */
export const COMMANDS: readonly AnyCommand[] = [
  InitCommand,
  JoinCommand,
  DoctorCommand,
  CheckCommand,
  AuditCommand,
  CompletionCommand,
  EmbeddingsInstallCommand,
  EmbeddingsOffCommand,
  UninstallCommand,
  ImportCommand,
  PullCommand,
  LogCommand,
  FlushCommand,
  BrowseCommand,
  ListCommand,
  ViewCommand,
  QueryCommand,
  SearchCommand,
  ExportCommand,
  ShareCommand,
  SyncCommand,
  StatusCommand,
  PrivateCommand,
  PrePushCommand,
  BackgroundCommand,
  CleanCommand,
  SweepCommand,
  PurgeCommand,
  ...MEMORY_COMMANDS,
  ResumeCommand,
  WhyCommand,
  ReviewCommand,
  GuardPrCommand,
  RetroCommand,
  DriftCommand,
  CostCommand,
  DigestCommand,
  GraphCommand,
  WeeklyCommand,
  HtmlReportCommand,
  AskCommand,
  McpCommand,
  ShadowCommand,
  ShadowInfoCommand,
  ReindexCommand,
  CompleteCommand,
];
