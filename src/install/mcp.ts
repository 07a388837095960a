/** The MCP server goes in each person's own settings. A committed one fails where Backstory is missing. */
import type { AgentAdapter } from '../agents/adapter.js';
import type { AgentSetup, Checkout } from '../agents/hook-setup.js';
import { BackstoryError } from '../base/errors.js';
import type { PersonalOrigin } from '../config/personal-setup.js';
import type { InitNote } from './init-note.js';
import { fileIgnored } from './obstacles.js';
import { addPersonal, personalRegistration } from './personal.js';
import { Registration, tryRegistration } from './registration.js';
import { reportOf, type FileReport } from './report.js';

export interface McpReport {
  agent: string;
  file?: FileReport;
  /** For the user to run, where no file was written. */
  command?: string;
  problem?: string;
}

/** A file that cannot take the server is left as it is, and does not keep the hooks out. */
export function registerMcp(
  { name: agent, setup }: AgentAdapter,
  { origin, dryRun }: { origin?: PersonalOrigin; dryRun: boolean },
): McpReport | undefined {
  try {
    const registration = personalRegistration(setup, 'mcp', origin);
    if (!registration) return undefined;
    const ignored = fileIgnored(setup, registration);
    const problem = ignored && `${ignored.message} ${ignored.fix}`;
    return { agent, file: addPersonal(registration, dryRun), problem };
  } catch (error) {
    if (!(error instanceof BackstoryError)) throw error;
    return { agent, problem: `The MCP server was not registered. ${error.message}` };
  }
}

/** The project's file, if it has the server as an older version put it there. */
export function formerServer({ mcp }: AgentSetup, checkout: Checkout): Registration | undefined {
  const found = mcp && tryRegistration(mcp.formerFile(checkout), checkout);
  return found instanceof Registration && found.isPresent ? found : undefined;
}

export function removeFormerServer(
  setup: AgentSetup,
  { checkout, note, dryRun }: { checkout: Checkout; note: InitNote; dryRun: boolean },
): FileReport | undefined {
  const registration = formerServer(setup, checkout);
  if (!registration) return undefined;
  const change = registration.removing(note.about(registration.file.path));
  // Our hooks may be in the same file, and then what was noted of it must stay.
  if (!dryRun && change.after === undefined) note.undo(change);
  else if (!dryRun) note.apply(change, note.about(change.path));
  return reportOf(change, checkout);
}
