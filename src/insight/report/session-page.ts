import { requirePerson } from '../../agents/shell.js';
import { BackstoryError } from '../../base/errors.js';
import { Clone } from '../../reading/clone.js';
import type { SessionReader } from '../../reading/session-reader.js';
import type { Session } from '../../reading/session.js';
import { privacyTest } from '../../sync/hidden-from-agent.js';
import { cost } from '../cost/cost.js';
import { Concealment } from './concealment.js';
import type { SessionReport } from './data.js';
import { SessionList } from './session-list.js';

/** One session, whole. Like a report it is made for others, and keeps back what a report does. */
export async function sessionReport(
  reader: SessionReader,
  session: Session,
  { includePrivate = false } = {},
): Promise<SessionReport> {
  const { record } = session;
  const clone = reader instanceof Clone ? reader : undefined;
  const projects = clone ? [clone] : [];
  if (includePrivate) requirePerson('have private sessions quoted');
  else if (clone && (await (await privacyTest(clone.repository))?.(record))) {
    throw new BackstoryError(
      `Session ${record.id} is private, and a page is made to be passed on.`,
      'To make one all the same, add --include-private.',
    );
  }

  const concealment = includePrivate ? Concealment.NONE : await Concealment.of(projects);
  const during = { since: new Date(record.date), until: new Date(record.end) };
  const { groups } = await cost(projects, { ...during, by: 'session' });
  const list = new SessionList({ concealment, maxBytes: Infinity, isWhole: true });
  list.add(
    { ...record, project: clone?.project ?? '' },
    groups.find(({ name }) => name === record.id) ?? { usd: null },
    await session.whole(),
  );
  return {
    kind: 'session',
    projects: projects.map(({ project }) => project),
    createdAt: new Date().toISOString(),
    sessions: list.sessions,
    leftOut: list.leftOut,
  };
}
