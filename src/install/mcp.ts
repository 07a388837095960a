import type { AgentAdapter } from '../agents/adapter.js';
import type { Checkout, Scope } from '../agents/hook-setup.js';
import { BackstoryError } from '../base/errors.js';
import type { InitNote } from './init-note.js';
import { fileIgnored } from './obstacles.js';
import { Registration } from './registration.js';
import { reportOf, type FileReport } from './report.js';

export interface McpReport {
  agent: string;
  file?: FileReport;
  /** For the user to run, where no committed file may be written. */
  command?: string;
  problem?: string;
}

/** A file that cannot take the server is left as it is, and does not keep the hooks out. */
export function registerMcp(
  { name: agent, setup }: AgentAdapter,
  request: { scope: Scope; checkout: Checkout; note: InitNote; dryRun: boolean },
): McpReport | undefined {
  const { scope, checkout, note, dryRun } = request;
  if (!setup.mcp) return undefined;
  if (scope === 'local') return { agent, command: setup.mcp.command };
  try {
    const registration = new Registration(setup.mcp.file(checkout), checkout);
    const change = registration.adding();
    if (!dryRun) note.apply(change, registration.foundEmpty(note.about(change.path)));
    const ignored = fileIgnored(setup, registration);
    const problem = ignored && `${ignored.message} ${ignored.fix}`;
    return { agent, file: reportOf(change, checkout), problem };
  } catch (error) {
    if (!(error instanceof BackstoryError)) throw error;
    return { agent, problem: `The MCP server was not registered. ${error.message}` };
  }
}
