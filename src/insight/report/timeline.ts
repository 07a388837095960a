/** One session as a page tells it: what came of it, and its steps. */
import { sightingsIn } from '../../analysis/mistakes/sightings.js';
import { reviewNotes } from '../../analysis/summary/review-notes.js';
import type { ReviewHints, Summary } from '../../analysis/summary/schema.js';
import { oneLine, printable, shorten } from '../../base/text.js';
import { splitTurns, type EventOf, type SessionEvent } from '../../events/schema.js';
import { patchNote, startOfTurn, stepOf } from '../../events/step.js';
import type { Outcome, TimelineStep, Turn } from './data.js';

const LONGEST = {
  person: 4000,
  agent: 2000,
  command: 600,
  edit: 300,
  other: 200,
  error: 400,
  patch: 2500,
  output: 800,
};
const MOST_FILES = 100;
const MOST_COMMITS = 20;
const CHECKS = ['test', 'build', 'lint'] as const;

export interface TimelineOptions {
  /** No text is cut. */
  isWhole?: boolean;
  /** The ids of events that the page points to, besides those of mistakes. */
  cited?: readonly string[];
}

export function outcomeOf(summary: Summary, { isWhole }: TimelineOptions = {}): Outcome {
  return {
    summary: oneLine(summary.session.summary),
    notes: reviewNotes(summary),
    tests: testsOf(summary.review_hints),
    files: summary.changes.files
      .slice(0, isWhole ? Infinity : MOST_FILES)
      .map(({ path, added, removed }) => ({ path: oneLine(path), added, removed })),
    commits: summary.commits
      .slice(0, isWhole ? Infinity : MOST_COMMITS)
      .map(({ sha, subject }) => ({ sha, subject: oneLine(subject) })),
  };
}

function testsOf(hints: ReviewHints): Outcome['tests'] {
  if (!hints.tests_run) return undefined;
  if (hints.tests_passed === null) return 'unknown';
  if (!hints.tests_passed) return 'failed';
  return hints.tests_after_last_edit ? 'passed' : 'stale';
}

export function timelineOf(events: readonly SessionEvent[], options: TimelineOptions = {}): Turn[] {
  const { isWhole, cited = [] } = options;
  const pointedTo = new Set([...cited, ...sightingsIn(events).map(({ event }) => event)]);
  const cut = (text: string, what: keyof typeof LONGEST) =>
    printable(shorten(text.trim(), isWhole ? Infinity : LONGEST[what]));

  const timelineStep = (event: SessionEvent): TimelineStep | [] => {
    const step: TimelineStep | undefined = stepOf(event);
    if (!step) return [];
    step.text = cut(step.text, step.kind);
    step.error &&= cut(step.error, 'error');
    if (event.subagent) step.subagent = true;
    if (pointedTo.has(event.id)) step.event = event.id;
    if (event.kind === 'command') {
      step.checks = checksOf(event);
      if (event.output && (event.failed || step.event)) step.output = cut(event.output, 'output');
    }
    if (event.kind === 'edit') {
      const isCut = !isWhole && (event.patch?.length ?? 0) > LONGEST.patch;
      step.patch = event.patch && cut(event.patch, 'patch');
      step.note = isCut ? 'this page has only the start of the patch' : patchNote(event);
    }
    return step;
  };
  return splitTurns(events)
    .map((turn) => ({ at: startOfTurn(turn), steps: turn.flatMap(timelineStep) }))
    .filter(({ steps }) => steps.length > 0);
}

function checksOf({ kinds, verdicts }: EventOf<'command'>): TimelineStep['checks'] {
  const made = CHECKS.filter((kind) => kinds.includes(kind));
  if (made.length === 0) return undefined;
  return made.map((kind) => ({ kind, outcome: verdicts?.[kind] ?? 'unknown' }));
}
