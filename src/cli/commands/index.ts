import type { AnyCommand } from '../parse-arguments.js';
import { INSIGHT_COMMANDS } from './insight/index.js';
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
import { CompleteCommand } from './setup/completion.js';
import { SETUP_COMMANDS } from './setup/index.js';
import { SHARE_COMMANDS } from './share/index.js';

/** In the order of the help. */
export const COMMANDS: readonly AnyCommand[] = [
  ...SETUP_COMMANDS,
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
  ...SHARE_COMMANDS,
  ...MEMORY_COMMANDS,
  ResumeCommand,
  WhyCommand,
  ReviewCommand,
  GuardPrCommand,
  ...INSIGHT_COMMANDS,
  McpCommand,
  ShadowCommand,
  ShadowInfoCommand,
  ReindexCommand,
  CompleteCommand,
];
