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
  await refuseIfPrivate(reader, session, includePrivate);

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

/** For what is made to be passed on. */
export async function refuseIfPrivate(
  reader: SessionReader,
  { record }: Session,
  includePrivate: boolean,
) {
  if (includePrivate) requirePerson('have private sessions quoted');
  else if (reader instanceof Clone && (await (await privacyTest(reader.repository))?.(record))) {
    throw new BackstoryError(
      `Session ${record.id} is private, and this format is made to be passed on.`,
      'To print it all the same, add --include-private.',
    );
  }
}
