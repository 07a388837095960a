/** What every format says, apart from how it is marked up. */
import { atApiPrices, leftOut } from '../../base/dollars.js';
import { nameOf } from '../../base/identity.js';
import { counted, listed } from '../../base/text.js';
import type { ReviewCost } from '../../insight/cost/branch.js';
import type { Finding, Judgement, ReviewedSession } from '../report.js';

export interface Report extends Judgement {
  commits: number;
  cost: Omit<ReviewCost, 'main' | 'subagents'> | null;
  problems: string[];
}

/** Findings of one rule that say the same, at these places. */
export interface FindingGroup extends Finding {
  places: string[];
}

export const CAVEAT = "Evidence is self-reported by the author's machine.";
export const NO_EVIDENCE =
  'No recorded session is behind this diff. It was written by hand, or its sessions were not shared.';
const NO_COMMITS =
  'There are no commits ahead of the base. Check out the branch to review, or name it with --head.';
const PLACES_NAMED = 3;

export function headline({ verdict, commits, files }: Report): string {
  return `${verdict} (${counted(commits, 'commit')}, ${counted(files.length, 'file')})`;
}

export function coverage({ commits, sessions, addedLines, attributedLines }: Report): string {
  if (sessions.length === 0) return commits === 0 ? NO_COMMITS : NO_EVIDENCE;
  if (addedLines === 0) return 'The diff adds no lines.';
  const share = Math.floor((100 * attributedLines) / addedLines);
  return `Sessions explain ${attributedLines} of ${counted(addedLines, 'added line')} (${share}%).`;
}

/** One line, or none where no tokens were recorded. */
export function costNote({ cost }: Report): string[] {
  if (!cost) return [];
  const known = `Cost: ${atApiPrices(cost)}`;
  const { length } = leftOut(cost);
  if (length === 0) return [`${known}.`];
  const unknown = counted(length, 'unpriced model');
  const hasDollars = cost.totalUsd + cost.estimatedUsd > 0;
  return [hasDollars ? `${known}, without ${unknown}.` : `Cost: unknown (${unknown}).`];
}

export function byline({ author, agent, lines }: ReviewedSession): string {
  return `${nameOf(author)} with ${agent}, ${counted(lines, 'line')}`;
}

export function groupFindings(findings: readonly Finding[]): FindingGroup[] {
  const groups = new Map<string, FindingGroup>();
  for (const finding of findings) {
    const key = JSON.stringify([finding.rule, finding.message, finding.quote]);
    const group = groups.get(key) ?? { ...finding, places: [] };
    if (finding.path)
      group.places.push(finding.line ? `${finding.path}:${finding.line}` : finding.path);
    groups.set(key, group);
  }
  return [...groups.values()];
}

export function placesOf({ places }: FindingGroup, show: (place: string) => string): string {
  return listed(places.slice(0, PLACES_NAMED).map(show), PLACES_NAMED, places.length);
}
