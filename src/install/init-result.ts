import type { Scope } from '../agents/hook-setup.js';
import type { Config } from '../config/config.js';
import type { WorkflowReport } from './ci/workflow.js';
import type { McpReport } from './mcp.js';
import type { FileReport } from './report.js';

export interface AgentReport {
  name: string;
  title: string;
  files: FileReport[];
  /** False when sessions that start in a subdirectory will not be recorded. */
  coversSubdirectories: boolean;
  subdirectoryStep?: string;
  /** What the user must approve in the agent before it runs the hooks. */
  trustStep?: string;
}

export interface InitResult {
  dryRun: boolean;
  scope: Scope | 'global';
  /** `default` when no agent was named or detected. */
  chosenBy: 'name' | 'detection' | 'default';
  agents: AgentReport[];
  /** Git's list of ignored files, when the local settings had to be added to it. */
  exclude?: FileReport;
  /** The MCP server, for each agent that can use it. */
  mcp: McpReport[];
  /** The project's files whose older hooks were brought up to date, if any. */
  updatedHooks?: string[];
  /** The project's files that the MCP server was taken out of, if any. */
  formerServers?: FileReport[];
  /** The repositories that `--except` named. */
  leftOut?: string[];
  /** How much is stored. Absent while the configuration is broken. */
  capture?: Config['capture'];
  /** The instruction files that gained the note. */
  instructions: string[];
  workflow?: WorkflowReport;
  /** The remote that plain `git fetch` now brings sessions from. */
  fetchesWithGit?: string;
  /** The remotes that the user has consented to push to. */
  sharedWith: string[];
  /** How many sessions `import` would add. */
  pastSessions: number;
  warnings: string[];
}
