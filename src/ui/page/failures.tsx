import { counted } from '../../base/text.js';
import type { CommonFailure } from '../../insight/report/failures.js';
import { fullDay } from './format.js';
import { Badge, Card, Empty, Rows, SessionLink } from './parts.js';

const SESSIONS_LINKED = 4;

export function Failures(props: { failures: readonly CommonFailure[]; sessionsRead: number }) {
  const about = `Errors that came up in several sessions, or again and again in one. From the newest ${counted(props.sessionsRead, 'session')}.`;
  return (
    <Card title="Recurring failures" about={about}>
      {props.failures.length === 0 && <Empty>No error came up twice.</Empty>}
      <Rows items={props.failures} atOnce={5} row={(failure) => <Failure failure={failure} />} />
    </Card>
  );
}

function Failure({ failure }: { failure: CommonFailure }) {
  const { error, command, fix, times, sessions, last } = failure;
  return (
    <>
      <div class="lead">
        <code class="error">{error}</code>
        <Badge tone={sessions.length > 1 ? 'bad' : 'plain'}>
          {times}× in {counted(sessions.length, 'session')}
        </Badge>
      </div>
      <p class="quiet one-line">
        From <code>{command}</code>
      </p>
      {fix && <p class="quiet one-line">Fix: {fix}</p>}
      <p class="quiet">
        Last on {fullDay(last)}
        {sessions.slice(0, SESSIONS_LINKED).map((id) => (
          <>
            {' · '}
            <SessionLink id={id} />
          </>
        ))}
      </p>
    </>
  );
}
