import { requirePerson } from '../../agents/shell.js';
import { parseSince } from '../../base/since.js';
import { oneLine } from '../../base/text.js';
import { Memory } from '../../memory/memory.js';
import type { Clone } from '../../reading/clone.js';
import type { SessionFilter } from '../../reading/filters.js';
import {
  openSessions,
  privateSessionIds,
  queryProjects,
  type ProjectSession,
} from '../../reading/projects.js';
import type { WorkItem } from '../../store/memory/work.js';
import { cost } from '../cost/cost.js';
import { drift, type Drift } from '../drift/drift.js';
import { withProjectInPaths } from '../entries.js';
import type { Period, TeamReport } from './data.js';
import { failedRunsIn, type FailedRun } from './failures.js';
import { periodOf } from './period.js';
import { SessionList } from './session-list.js';

export interface ReportOptions extends Omit<SessionFilter, 'recent' | 'until'> {
  /** Also show private sessions, and the user's global learnings. */
  includePrivate?: boolean;
  /** The most that the page may weigh. By default 10 MB. */
  maxBytes?: number;
  onProgress?: (step: string) => void;
}

const SHORTER_PERIODS = ['30 days', '7 days'];
/** The newest are read, for their timelines and failures. The others come from the index. */
const SESSIONS_READ = 500;
const MOST_ITEMS = 150;
const ITEM_LENGTH = 400;

/** What a team did, spent and learned. Private sessions count in the totals, and show nowhere. */
export async function report(
  projects: readonly Clone[],
  options: ReportOptions = {},
): Promise<TeamReport> {
  const { includePrivate, maxBytes, onProgress, since: start, ...filter } = options;
  const to = new Date();
  const since = typeof start === 'string' ? parseSince(start, to) : start;
  const earlier = since && new Date(Math.max(0, 2 * since.getTime() - to.getTime()));
  const withEarlier = await queryProjects(projects, { ...filter, since: earlier });
  const found = withEarlier.filter(({ record }) => record.date >= (since?.toISOString() ?? ''));
  if (includePrivate) requirePerson('have private sessions quoted');
  const hidden = includePrivate ? new Set<string>() : await privateSessionIds(projects);
  const shown = found.filter(({ record }) => !hidden.has(record.id));
  const entryOf = ({ clone, record }: ProjectSession) => {
    const entry = { ...record, project: clone.project };
    return projects.length > 1 ? withProjectInPaths(entry) : entry;
  };

  onProgress?.('Counting tokens');
  const { groups } = await cost(projects, { ...filter, since, by: 'session' });
  const spent = new Map(groups.map((group) => [group.name, group]));
  const list = new SessionList(maxBytes);
  list.leftOut.private = found.length - shown.length;
  const failedRuns: FailedRun[] = [];
  const opened = await openSessions(shown.slice(0, SESSIONS_READ));
  const sessionsRead = opened.length;
  for (const [position, each] of shown.entries()) {
    // Taking it off the list frees its events.
    const events = await opened.shift()?.session.eventsIfReadable();
    if (events) onProgress?.(`Reading session ${position + 1} of ${sessionsRead}`);
    failedRuns.push(...failedRunsIn(each.record.id, events ?? []));
    list.add(entryOf(each), spent.get(each.record.id) ?? { usd: null }, events);
  }

  const entries = withEarlier.map(entryOf);
  const periods: Period[] = [];
  for (const span of spansOf(found, since, to)) {
    periods.push(
      periodOf({
        ...span,
        entries,
        failedRuns,
        isShown: ({ id }) => !hidden.has(id),
        cost: await cost(projects, { ...filter, since: span.from }),
      }),
    );
  }
  onProgress?.('Checking the learnings');
  return {
    kind: 'team',
    projects: projects.map(({ project }) => project),
    createdAt: to.toISOString(),
    periods,
    sessionsRead,
    drift: await shownDrift(projects, filter, includePrivate ? undefined : hidden),
    work: await workOf(projects),
    sessions: list.sessions,
    leftOut: list.leftOut,
  };
}

function spansOf(found: readonly ProjectSession[], since: Date | undefined, to: Date) {
  const [newest, oldest] = [found[0]?.record.date, found.at(-1)?.record.date];
  if (!newest || !oldest) return [];
  const lastEnd = found.reduce((last, { record }) => (record.end > last ? record.end : last), '');
  // Another machine's clock may be ahead.
  const past = (time: string) => new Date(Math.min(Date.parse(time), to.getTime()));
  const whole = since
    ? { label: 'Whole period', from: since, to, compares: true }
    : { label: 'All time', from: past(oldest), to: past(lastEnd), compares: false };
  const shorter = SHORTER_PERIODS.map((span) => ({
    label: `Last ${span}`,
    from: parseSince(span, to),
    to,
    compares: true,
  }));
  return [whole, ...shorter.filter(({ from }) => from > whole.from && from <= new Date(newest))];
}

/** With `hidden`, it leaves out the user's own tier, and all that came from those sessions. */
async function shownDrift(
  projects: readonly Clone[],
  filter: SessionFilter,
  hidden: ReadonlySet<string> | undefined,
): Promise<Drift> {
  const withheld = new Set<string>();
  for (const clone of hidden ? projects : []) {
    for (const { id, evidence } of await (await Memory.open(clone)).learnings.inTier('project')) {
      if (evidence.some(({ session }) => hidden?.has(session))) withheld.add(id);
    }
  }
  const { sessions, learnings } = await drift(projects, filter, { withDrafts: false });
  const shown = learnings
    .filter(({ id, scope }) => !hidden || (scope === 'project' && !withheld.has(id)))
    .slice(0, MOST_ITEMS)
    .map((each) => ({
      ...each,
      text: oneLine(each.text, ITEM_LENGTH),
      evidence: each.evidence.filter(({ session }) => !hidden?.has(session)).slice(0, 1),
    }));
  return { sessions, learnings: shown, drafts: [] };
}

async function workOf(projects: readonly Clone[]): Promise<WorkItem[]> {
  const items: WorkItem[] = [];
  for (const clone of projects) items.push(...(await (await Memory.open(clone)).ledger.list()));
  // What an agent added may come from a private session, and is not the team's work yet.
  return items
    .filter(({ accepted }) => accepted)
    .slice(0, MOST_ITEMS)
    .map((item) => ({ ...item, text: oneLine(item.text, ITEM_LENGTH) }));
}
