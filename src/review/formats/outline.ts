/** What every format says, apart from how it is marked up. */
import { atApiPrices, leftOut } from '../../base/dollars.js';
import { groupBy } from '../../base/groups.js';
import { nameOf } from '../../base/identity.js';
import { abbreviated, counted, listed } from '../../base/text.js';
import type { ReviewCost } from '../../insight/cost/branch.js';
import { PRIVATE_INTENT } from '../../insight/counting.js';
import type { Finding, Judgement, ReviewedSession } from '../report.js';
import type { Proof } from '../story/proof.js';

export interface Report extends Judgement {
  commits: number;
  cost: Omit<ReviewCost, 'main' | 'subagents'> | null;
  problems: string[];
  failOn?: string;
}

/** A line of the story: `text` is a session's or a path, and `aside` says more of it. */
export interface StoryLine {
  text: string;
  isCode?: boolean;
  aside?: string;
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
const DOUBTS = {
  unreadable: 'Sessions that may matter could not be read.',
  'little-explained': 'That is too little for a pass.',
  'tests-unknown': 'Whether the tests pass is not known.',
};
const CHECK_NAMES = { test: 'tests', lint: 'lint', build: 'build' };
const PLACES_NAMED = 3;
const FILES_NAMED = 3;
const NOTABLE_PERCENT = 10;

export function headline({ verdict, commits, files }: Report): string {
  return `${verdict} (${counted(commits, 'commit')}, ${counted(files.length, 'file')})`;
}

export function coverage(report: Report): string {
  const { commits, sessions, addedLines, attributedLines, reason } = report;
  if (sessions.length === 0 && reason !== 'unreadable')
    return commits === 0 ? NO_COMMITS : NO_EVIDENCE;
  const doubt = reason && reason !== 'no-sessions' ? ` ${DOUBTS[reason]}` : '';
  if (addedLines === 0) return `The diff adds no lines.${doubt}`;
  const percent = (part: number, whole: number) => Math.floor((100 * part) / whole);
  const { lines, explained } = report.coverage;
  const share = percent(attributedLines, addedLines);
  const written = lines > 0 ? percent(explained, lines) : 100;
  const without =
    written - share >= NOTABLE_PERCENT
      ? `; ${written}% without blank, moved and generated ones`
      : '';
  return `Sessions explain ${attributedLines} of ${counted(addedLines, 'added line')} (${share}%${without}).${doubt}`;
}

/** The sections that have something to say, in the order in which they are read. */
export function storySections({
  story,
  sessions,
}: Report): { title: string; lines: StoryLine[] }[] {
  const { asked, plans, choices, abandoned, caveats, checks, unexplained } = story;
  const untold = sessions
    .filter(({ intent }) => intent === PRIVATE_INTENT)
    .map(({ intent }) => ({ text: intent }));
  const whose = (id: string) => sessions.flatMap((each) => (each.id === id ? byline(each) : []))[0];
  const isFirstOfSession = (position: number) =>
    asked.findIndex(({ session }) => session === asked[position]?.session) === position;
  const files: StoryLine[] = unexplained.slice(0, FILES_NAMED).map(({ path, lines, ranges }) => {
    return { text: `${path}:${ranges.join(',')}`, isCode: true, aside: counted(lines, 'line') };
  });
  if (unexplained.length > FILES_NAMED)
    files.push({ text: `and ${counted(unexplained.length - FILES_NAMED, 'more file')}` });
  const sections = {
    'What was asked': [
      ...asked.map(({ text, session }, position) => ({
        text,
        aside: isFirstOfSession(position) ? whose(session) : undefined,
      })),
      ...untold.slice(0, 1),
    ],
    'The approved plan': plans.map(({ text, context }) => ({ text, aside: context })),
    'What the person chose': choices.map(({ text, context }) => ({
      text: `"${text}"`,
      aside: context && `asked: ${context}`,
    })),
    'Tried and abandoned': abandoned.map(({ text, context }) => ({
      text,
      aside: context && `"${context}"`,
    })),
    'What the agent left open': caveats.map(({ text }) => ({ text: `"${text}"` })),
    Checks: checkLines(checks),
    'From no session': files,
  };
  return Object.entries(sections).flatMap(([title, lines]) =>
    lines.length > 0 ? { title, lines } : [],
  );
}

/** A command that made several kinds of check is told once. */
function checkLines(checks: readonly Proof[]): StoryLine[] {
  const alike = groupBy(
    checks,
    ({ command, event, outcome }) => `${command ?? ''} ${event} ${outcome}`,
  );
  return [...alike.values()].flatMap(([first, ...others]) => {
    if (!first) return [];
    const { command, outcome, counts, afterLastEdit } = first;
    const kinds = listed(
      [first, ...others].map(({ kind }) => CHECK_NAMES[kind]),
      3,
    );
    const result = `${kinds} ${outcome === 'unknown' ? 'ran, with the outcome hidden' : outcome}`;
    const when = `${afterLastEdit ? 'after' : 'before'} the last edit`;
    const aside = [result, counts, when].filter(Boolean).join('; ');
    return { text: command ?? 'A private session', isCode: command !== null, aside };
  });
}

/** Those that change what a reviewer reads or asks, and any that fails the gate. */
export function shownFindings({ findings, failOn }: Report): Finding[] {
  return findings.filter(({ quiet }) => !quiet || failOn === 'note');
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

function byline({ id, author, agent, lines }: ReviewedSession): string {
  return `${abbreviated(id)}, ${nameOf(author)} with ${agent}, ${counted(lines, 'line')}`;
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

/** One or two files need no order. */
export function readingOrder({ files, readFirst }: Judgement): Judgement['readFirst'] {
  return files.length > 2 ? readFirst : [];
}
