import type { Summary } from '../../analysis/summary/schema.js';
import type { Amount } from '../../base/dollars.js';
import { oneLine } from '../../base/text.js';
import type { SessionEvent } from '../../events/schema.js';
import type { Entry } from '../counting.js';
import { typeOf } from '../digest.js';
import type { Concealment } from './concealment.js';
import type { ReportSession } from './data.js';
import { outcomeOf, timelineOf, type TimelineOptions } from './timeline.js';

export const DEFAULT_MAX_BYTES = 10_000_000;
/** The page's own code and styles. */
const RESERVED_BYTES = 350_000;
/** The rest is for timelines. */
const SHARE_FOR_ROWS = 0.3;
const FILES_PER_ROW = 100;

interface ListOptions extends TimelineOptions {
  concealment: Concealment;
  maxBytes?: number;
  /** Paths that the page lists sessions by, which no row may lose. */
  hotFiles?: ReadonlySet<string>;
}

/** A page's sessions, added newest first for as long as the size limit allows. */
export class SessionList {
  readonly sessions: ReportSession[] = [];
  readonly leftOut = { private: 0, sessions: 0, timelines: 0 };
  private readonly room: { rows: number; timelines: number };

  constructor(private readonly options: ListOptions) {
    const available = (options.maxBytes ?? DEFAULT_MAX_BYTES) - RESERVED_BYTES;
    this.room = { rows: available * SHARE_FOR_ROWS, timelines: available * (1 - SHARE_FOR_ROWS) };
  }

  add(entry: Entry, spent: Amount, read?: { summary: Summary; events: SessionEvent[] }): void {
    const { concealment, hotFiles } = this.options;
    const row = this.leftOut.sessions === 0 && concealment.data(rowOf(entry, spent, hotFiles));
    if (!row || !this.takes('rows', row)) {
      this.leftOut.sessions++;
      return;
    }
    const told = read && {
      outcome: concealment.data(outcomeOf(read.summary, this.options)),
      timeline: timelineOf(concealment.events(read.events), this.options),
    };
    const hasRoom = told !== undefined && this.takes('timelines', told);
    if (!hasRoom) this.leftOut.timelines++;
    this.sessions.push(hasRoom ? { ...row, ...told } : row);
  }

  private takes(part: keyof typeof this.room, value: unknown): boolean {
    const bytes = bytesInPage(value);
    if (bytes > this.room[part]) return false;
    this.room[part] -= bytes;
    return true;
  }
}

export function bytesInPage(value: unknown): number {
  // Each "<" is embedded as an escape of six characters.
  return Buffer.byteLength(JSON.stringify(value).replaceAll('<', '\\u003c'));
}

function rowOf(entry: Entry, spent: Amount, hotFiles?: ReadonlySet<string>): ReportSession {
  const { id, date, end, agent, author, risk, branches, project, files } = entry;
  const { errors = 0, corrections = 0, moreFiles = 0 } = entry;
  return {
    ...{ id, date, end, agent, author, risk, branches, project, errors, corrections },
    usd: spent.usd,
    estimatedUsd: spent.estimatedUsd,
    intent: oneLine(entry.intent),
    type: typeOf(entry),
    minutes: entry.active ?? entry.duration,
    files: files.filter((path, position) => position < FILES_PER_ROW || hotFiles?.has(path)),
    fileCount: files.length + moreFiles,
    timeline: null,
  };
}
