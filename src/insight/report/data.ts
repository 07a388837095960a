/** What a page shows. It is embedded in the page as JSON, and `report --json` prints it. */
import type { ReviewNote } from '../../analysis/summary/review-notes.js';
import type { Step } from '../../events/step.js';
import type { SessionRecord } from '../../store/index/record.js';
import type { WorkItem } from '../../store/memory/work.js';
import type { Totals } from '../digest.js';
import type { Drift } from '../drift/drift.js';
import type { Graph } from '../graph.js';

export interface TimelineStep extends Step {
  /** Its id, where something on the page may point to it. */
  event?: string;
  subagent?: true;
  /** What a command checked, and how that ended. */
  checks?: { kind: 'test' | 'build' | 'lint'; outcome: 'passed' | 'failed' | 'unknown' }[];
  patch?: string;
  /** Why the patch is missing or cut short. */
  note?: string;
  /** Of a command that went wrong. */
  output?: string;
}

export interface Turn {
  at: string;
  steps: TimelineStep[];
}

/** What came of a session, as `view` tells it. */
export interface Outcome {
  summary: string;
  notes: ReviewNote[];
  /** `stale`: they passed, and the code changed afterwards. Absent when none ran. */
  tests?: 'passed' | 'stale' | 'failed' | 'unknown';
  files: { path: string; added: number; removed: number }[];
  commits: { sha: string; subject: string }[];
}

export interface ReportSession extends Pick<
  SessionRecord,
  'id' | 'date' | 'end' | 'agent' | 'author' | 'intent' | 'risk' | 'files' | 'branches'
> {
  project: string;
  type: string;
  /** Without pauses. */
  minutes: number;
  fileCount: number;
  errors: number;
  corrections: number;
  usd: number | null;
  estimatedUsd?: number | undefined;
  /** It comes and goes with the timeline. */
  outcome?: Outcome;
  /** Null when it was left out for size, or could not be read. */
  timeline: Turn[] | null;
}

/** A mistake that `learn review` knows to recur, as far as it was made in a period. */
export interface CommonFailure {
  command: string;
  error: string;
  /** What made it go away, where the sessions show that. */
  fix: string | null;
  times: number;
  /** All that made it, newest first. */
  sessions: string[];
  /** The first time in each of `sessions`. */
  occasions: { session: string; event: string; error: string }[];
  last: string;
  /** The learning in force that is about it, or else the draft that waits. */
  lesson: { id: string; text: string; isDraft: boolean };
}

/** Amounts over time, in bars of a day, a week or a month. */
export interface Series {
  name: string;
  values: number[];
}

export interface Bars {
  unit: 'day' | 'week' | 'month';
  /** The local day that each bar starts on. */
  bars: string[];
}

export interface SpendRow {
  name: string;
  sessions: number;
  usd: number | null;
  estimatedUsd?: number | undefined;
}

/** The lines that were added to the default branch, and those that `why` gives to a session. */
export interface MergedCode extends Bars {
  branches: string[];
  commits: number;
  /** Commits of the period that are not counted: the oldest of too many, or unreadable ones. */
  unread: number;
  lines: number[];
  attributedLines: number[];
}

export interface Period extends Bars {
  label: string;
  from: string;
  to: string;
  /** Of the sessions that began in it. */
  totals: Totals;
  /** The span of the same length before it. Absent for the whole history. */
  previous?: Totals;
  /** Sessions that began earlier and went on in it. What they spent in it counts. */
  carriedOn: number;
  usd: number;
  unpriced: string[];
  estimatedUsd: number;
  estimated: { model: string; like: string }[];
  /** Each dearest first. */
  people: SpendRow[];
  agents: SpendRow[];
  models: SpendRow[];
  types: SpendRow[];
  /** Sessions, by type. */
  activity: Series[];
  cost: number[];
  estimatedCost: number[];
  hotFiles: Graph['hotFiles'];
  failures: CommonFailure[];
  /** With those that `failures` has no room for. */
  failureCount: number;
  merged: MergedCode;
}

/** What `learn review` has waiting for the project. */
export interface WaitingDrafts {
  worded: number;
  /** Corrections as they were typed, which nobody has worded as lessons. */
  raw: number;
  /** Worded ones that are about no recurring mistake. */
  others: { id: string; text: string; sessions: string[] }[];
}

export interface Page {
  projects: string[];
  createdAt: string;
  /** Newest first. */
  sessions: ReportSession[];
  /** How many sessions have no row because they are private, no row for size, and no timeline. */
  leftOut: { private: number; sessions: number; timelines: number };
}

export interface TeamReport extends Page {
  kind: 'team';
  /** What its sessions were chosen by, apart from time. */
  filters: { name: string; value: string }[];
  /** The whole span first, and then the shorter ones that lie within it. */
  periods: Period[];
  /** How many sessions were read for their timelines. */
  sessionsRead: number;
  drift: Drift;
  waiting: WaitingDrafts;
  work: WorkItem[];
}

/** Its one session has its texts whole. */
export interface SessionReport extends Page {
  kind: 'session';
}
