import { requirePerson } from '../../agents/shell.js';
import { distinct } from '../../base/groups.js';
import { parseSince } from '../../base/since.js';
import type { Clone } from '../../reading/clone.js';
import type { SessionFilter } from '../../reading/filters.js';
import {
  openSessions,
  privateSessionIds,
  queryProjects,
  type ProjectSession,
} from '../../reading/projects.js';
import { repliesOfProjects } from '../cost/cost.js';
import { costOf } from '../cost/report.js';
import type { Entry } from '../counting.js';
import { withProjectInPaths } from '../entries.js';
import { Concealment } from './concealment.js';
import type { TeamReport } from './data.js';
import { memoryOf } from './memory.js';
import { lastMergeFor, type MergedHistory, type ReadMerged } from './merged-code.js';
import { periodOf, type Span } from './period.js';
import { bytesInPage, DEFAULT_MAX_BYTES, SessionList } from './session-list.js';

export interface ReportOptions extends Omit<SessionFilter, 'recent' | 'until'> {
  /** Also show private sessions, and the user's global learnings. */
  includePrivate?: boolean;
  /** The most that the page may weigh. By default 10 MB. */
  maxBytes?: number;
  onProgress?: (step: string) => void;
}

const FILTERS = ['author', 'agent', 'branch', 'file', 'type', 'risk'] as const;
const SHORTER_PERIODS = ['30 days', '7 days'];
/** The newest are read, for their timelines. The others come from the index. */
const SESSIONS_READ = 500;

export async function teamReport(
  projects: readonly Clone[],
  options: ReportOptions,
  readMerged: ReadMerged,
): Promise<TeamReport> {
  const { includePrivate, maxBytes, onProgress, since: start, ...filter } = options;
  const to = new Date();
  const since = typeof start === 'string' ? parseSince(start, to) : start;
  // However long ago a session began, it may have gone on in the period.
  const all = await queryProjects(projects, filter);
  const found = all.filter(({ record }) => record.end >= (since?.toISOString() ?? ''));
  if (includePrivate) requirePerson('have private sessions quoted');
  const hidden = includePrivate ? undefined : await privateSessionIds(projects);
  const concealment = includePrivate ? Concealment.NONE : await Concealment.of(projects);
  const shown = await withAllFiles(found.filter(({ record }) => !hidden?.has(record.id)));
  const entryOf = ({ clone, record }: ProjectSession): Entry => {
    const entry = { ...record, project: clone.project };
    return projects.length > 1 ? withProjectInPaths(entry) : entry;
  };

  onProgress?.('Counting tokens');
  const replies = await repliesOfProjects(projects, found);
  onProgress?.('Checking the learnings');
  const { mistakes, ...memory } = await memoryOf(projects, filter, hidden);
  const spans = spansOf(found, since, to);
  const merged = await mergedIn(projects, spans[0], readMerged, onProgress);
  const sources = { entries: all.map(entryOf), shown: shown.map(entryOf) };
  const periods = spans.map((span) => periodOf(span, { ...sources, replies, mistakes, merged }));
  const figures = concealment.data({ periods, ...memory });

  const list = new SessionList({
    concealment,
    maxBytes: (maxBytes ?? DEFAULT_MAX_BYTES) - bytesInPage(figures),
    hotFiles: new Set(periods.flatMap(({ hotFiles }) => hotFiles.map(({ path }) => path))),
  });
  list.leftOut.private = found.length - shown.length;
  const { groups } = costOf(replies, { by: 'session', since });
  const spent = new Map(groups.map((group) => [group.name, group]));
  const opened = await openSessions(shown.slice(0, SESSIONS_READ));
  const sessionsRead = opened.length;
  for (const [position, each] of shown.entries()) {
    // Taking it off the list frees its events.
    const read = await opened.shift()?.session.wholeIfReadable();
    if (read) onProgress?.(`Reading session ${position + 1} of ${sessionsRead}`);
    list.add(entryOf(each), spent.get(each.record.id) ?? { usd: null }, read);
  }

  return {
    kind: 'team',
    projects: projects.map(({ project }) => project),
    createdAt: to.toISOString(),
    filters: FILTERS.flatMap((name) => (filter[name] ? { name, value: filter[name] } : [])),
    ...figures,
    sessionsRead,
    sessions: list.sessions,
    leftOut: list.leftOut,
  };
}

/** The index lists only so many of a session's files, and `query --file` finds it by the others too. */
async function withAllFiles(found: readonly ProjectSession[]): Promise<ProjectSession[]> {
  const complete = new Map<string, ProjectSession>();
  const cut = await openSessions(found.filter(({ record }) => record.moreFiles));
  for (const { clone, record, session } of cut) {
    const events = await session.eventsIfReadable();
    if (!events) continue;
    const edited = events.flatMap((event) => (event.kind === 'edit' ? event.path : []));
    const files = distinct([...record.files, ...edited]);
    complete.set(record.tip, { clone, record: { ...record, files, moreFiles: undefined } });
  }
  return found.map((each) => complete.get(each.record.tip) ?? each);
}

function spansOf(found: readonly ProjectSession[], since: Date | undefined, to: Date): Span[] {
  const oldest = found.at(-1)?.record.date;
  if (!oldest) return [];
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
  return [whole, ...shorter.filter(({ from }) => from > whole.from && from <= new Date(lastEnd))];
}

async function mergedIn(
  projects: readonly Clone[],
  whole: Span | undefined,
  readMerged: ReadMerged,
  onProgress: ReportOptions['onProgress'],
): Promise<MergedHistory> {
  const histories: MergedHistory[] = [];
  if (whole) {
    const span = { since: whole.from, until: lastMergeFor(whole.to), onProgress };
    for (const clone of projects) histories.push(await readMerged(clone, span));
  }
  return {
    branches: distinct(histories.flatMap(({ branches }) => branches)),
    commits: histories.flatMap(({ commits }) => commits),
  };
}
