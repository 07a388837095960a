/** What a page shows. It is embedded in the page as JSON, and `report --json` prints it. */
import type { Step } from '../../events/step.js';
import type { SessionRecord } from '../../store/index/record.js';
import type { WorkItem } from '../../store/memory/work.js';
import type { Totals } from '../digest.js';
import type { Drift } from '../drift/drift.js';
import type { Graph } from '../graph.js';
import type { CommonFailure } from './failures.js';

export interface TimelineStep extends Step {
  subagent?: true;
  patch?: string;
  /** Why the patch is missing or cut short. */
  note?: string;
  /** Of a command that failed. */
  output?: string;
}

export interface Turn {
  at: string;
  steps: TimelineStep[];
}

export interface ReportSession extends Pick<
  SessionRecord,
  'id' | 'date' | 'agent' | 'author' | 'intent' | 'risk' | 'files' | 'branches'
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
  /** Null when it was left out for size, or could not be read. */
  timeline: Turn[] | null;
}

/** Amounts over time, in bars of a day, a week or a month. */
export interface Series {
  name: string;
  values: number[];
}

export interface Period {
  label: string;
  from: string;
  to: string;
  totals: Totals;
  /** The span of the same length before it. Absent for the whole history. */
  previous?: Totals;
  usd: number;
  unpriced: string[];
  estimatedUsd: number;
  estimated: { model: string; like: string }[];
  models: { name: string; usd: number | null; estimatedUsd?: number | undefined }[];
  unit: 'day' | 'week' | 'month';
  /** The local day that each bar starts on. */
  bars: string[];
  /** Sessions, by type. */
  activity: Series[];
  cost: number[];
  estimatedCost: number[];
  hotFiles: Graph['hotFiles'];
  failures: CommonFailure[];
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
  /** The whole span first, and then the shorter ones that lie within it. */
  periods: Period[];
  /** How many sessions were read for their failures. */
  sessionsRead: number;
  drift: Drift;
  work: WorkItem[];
}
