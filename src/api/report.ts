import type { TeamReport } from '../insight/report/data.js';
import { teamReport, type ReportOptions } from '../insight/report/team.js';
import type { Clone } from '../reading/clone.js';
import { readMerged } from '../review/merged-code.js';

/** What a team did, spent and learned. Private sessions count in the totals, and show nowhere. */
export function report(
  projects: readonly Clone[],
  options: ReportOptions = {},
): Promise<TeamReport> {
  return teamReport(projects, options, readMerged);
}
