import { useMemo } from 'preact/hooks';
import { counted } from '../../base/text.js';
import type { ReportSession, TeamReport } from '../../insight/report/data.js';
import { Badge, Card, Empty, Rows } from './parts.js';
import { SessionFacts } from './session-facts.js';
import { addressOf } from './timeline.js';

export const SEARCH_FIELD = 'search';
const SESSIONS_AT_ONCE = 15;

interface Props {
  sessions: readonly ReportSession[];
  leftOut: TeamReport['leftOut'];
  query: string;
  onQuery: (query: string) => void;
}

export function Sessions({ sessions, leftOut, query, onQuery }: Props) {
  const searchable = useMemo(
    () => sessions.map((session) => ({ session, text: textOf(session).toLowerCase() })),
    [sessions],
  );
  const words = query.toLowerCase().split(/\s+/);
  const found = searchable.filter(({ text }) => words.every((word) => text.includes(word)));
  return (
    <Card title="Sessions" about={leftOutNote(leftOut)}>
      <div class="search">
        <input
          id={SEARCH_FIELD}
          type="search"
          aria-label="Search the sessions"
          placeholder="Prompts, files, errors, people"
          value={query}
          onInput={({ currentTarget }) => onQuery(currentTarget.value)}
        />
        <span role="status" class="quiet">
          {found.length} of {sessions.length}
        </span>
      </div>
      {found.length === 0 && <Empty>No session matches.</Empty>}
      <Rows
        key={query}
        items={found}
        atOnce={SESSIONS_AT_ONCE}
        row={({ session }) => <SessionRow session={session} />}
      />
    </Card>
  );
}

function SessionRow({ session }: { session: ReportSession }) {
  return (
    <a class="session" href={addressOf(session.id)}>
      <span>
        <span class="intent">{session.intent || session.id}</span>
        <SessionFacts session={session} />
      </span>
      <span class="badges">
        {session.risk === 'high' && <Badge tone="warn">high risk</Badge>}
        <Badge>{session.type}</Badge>
      </span>
    </a>
  );
}

function textOf(session: ReportSession): string {
  const { id, intent, author, agent, type, risk, project, branches, files, timeline } = session;
  const steps = (timeline ?? [])
    .flatMap((turn) => turn.steps)
    .filter(({ kind }) => kind !== 'other');
  const said = steps.map(({ text, error = '' }) => `${text}\n${error}`);
  return [id, intent, author, agent, type, risk, project, ...branches, ...files, ...said].join(
    '\n',
  );
}

function leftOutNote(leftOut: Props['leftOut']): string {
  return [
    leftOut.private > 0 && `Not shown: ${counted(leftOut.private, 'private session')}.`,
    leftOut.sessions > 0 &&
      `Not listed, for size: the oldest ${counted(leftOut.sessions, 'session')}.`,
    leftOut.timelines > 0 && `Listed without a timeline: ${counted(leftOut.timelines, 'session')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}
