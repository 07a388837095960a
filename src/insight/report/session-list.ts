import type { Amount } from '../../base/dollars.js';
import { oneLine, printable, shorten } from '../../base/text.js';
import { splitTurns, type SessionEvent } from '../../events/schema.js';
import { patchNote, startOfTurn, stepOf } from '../../events/step.js';
import type { Entry } from '../counting.js';
import { typeOf } from '../digest.js';
import type { ReportSession, TimelineStep, Turn } from './data.js';

const DEFAULT_MAX_BYTES = 10_000_000;
/** The page's own code, its charts and its tables. */
const RESERVED_BYTES = 600_000;
/** The rest is for timelines. */
const SHARE_FOR_ROWS = 0.3;
const FILES_PER_ROW = 100;
const LONGEST = { person: 4000, agent: 2000, command: 600, edit: 300, other: 200 };
const LONGEST_PATCH = 2500;
const LONGEST_OUTPUT = 800;

/** A page's sessions, added newest first for as long as the size limit allows. */
export class SessionList {
  readonly sessions: ReportSession[] = [];
  readonly leftOut = { private: 0, sessions: 0, timelines: 0 };
  private readonly room: { rows: number; timelines: number };

  constructor(maxBytes = DEFAULT_MAX_BYTES) {
    const available = maxBytes - RESERVED_BYTES;
    this.room = { rows: available * SHARE_FOR_ROWS, timelines: available * (1 - SHARE_FOR_ROWS) };
  }

  add(entry: Entry, spent: Amount, events: readonly SessionEvent[] | undefined): void {
    const row = this.leftOut.sessions === 0 && rowOf(entry, spent);
    if (!row || !this.takes('rows', row)) {
      this.leftOut.sessions++;
      return;
    }
    const timeline = events && timelineOf(events);
    if (timeline && this.takes('timelines', timeline)) row.timeline = timeline;
    else this.leftOut.timelines++;
    this.sessions.push(row);
  }

  private takes(part: keyof typeof this.room, value: unknown): boolean {
    // Each "<" is embedded as an escape of six characters.
    const bytes = Buffer.byteLength(JSON.stringify(value).replaceAll('<', '\\u003c'));
    if (bytes > this.room[part]) return false;
    this.room[part] -= bytes;
    return true;
  }
}

function rowOf(entry: Entry, { usd, estimatedUsd }: Amount): ReportSession {
  const { id, date, agent, author, risk, branches, project, files } = entry;
  const { errors = 0, corrections = 0, moreFiles = 0 } = entry;
  return {
    ...{ id, date, agent, author, risk, branches, project, errors, corrections, usd, estimatedUsd },
    intent: oneLine(entry.intent),
    type: typeOf(entry),
    minutes: entry.active ?? entry.duration,
    files: files.slice(0, FILES_PER_ROW),
    fileCount: files.length + moreFiles,
    timeline: null,
  };
}

function timelineOf(events: readonly SessionEvent[]): Turn[] {
  return splitTurns(events)
    .map((turn) => ({ at: startOfTurn(turn), steps: turn.flatMap(timelineStep) }))
    .filter(({ steps }) => steps.length > 0);
}

function timelineStep(event: SessionEvent): TimelineStep | [] {
  const step: TimelineStep | undefined = stepOf(event);
  if (!step) return [];
  step.text = cut(step.text, LONGEST[step.kind]);
  step.error &&= cut(step.error, LONGEST.other);
  if (event.subagent) step.subagent = true;
  if (event.kind === 'command' && event.failed && event.output) {
    step.output = cut(event.output, LONGEST_OUTPUT);
  }
  if (event.kind === 'edit') {
    const isCut = (event.patch?.length ?? 0) > LONGEST_PATCH;
    step.patch = event.patch && cut(event.patch, LONGEST_PATCH);
    step.note = isCut ? 'this page has only the start of the patch' : patchNote(event);
  }
  return step;
}

function cut(text: string, limit: number): string {
  return printable(shorten(text.trim(), limit));
}
