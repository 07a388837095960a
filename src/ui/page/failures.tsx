import { useContext } from 'preact/hooks';
import { counted } from '../../base/text.js';
import type { LearningDrift } from '../../insight/drift/counter.js';
import type { CommonFailure, Period } from '../../insight/report/data.js';
import { AddressContext } from './address.js';
import { fullDay } from './format.js';
import { VerdictBadge } from './learnings.js';
import { Prose } from './marked.js';
import { Badge, Card, Empty, jumpTo, Rows, SessionLink } from './parts.js';
import { SESSIONS } from './sessions.js';

export const FAILURES = 'Recurring mistakes';

export function Failures(props: { period: Period; learnings: readonly LearningDrift[] }) {
  const { failures, failureCount, label } = props.period;
  const some = failureCount > failures.length ? ` The first ${failures.length} are here.` : '';
  const row = (failure: CommonFailure) => (
    <Failure failure={failure} drift={props.learnings.find(({ id }) => id === failure.lesson.id)} />
  );
  return (
    <Card title={FAILURES} about={`Made again in a later session, and what to do instead.${some}`}>
      {failures.length === 0 && <Empty>No mistake was made in a second session.</Empty>}
      <Rows key={label} items={failures} atOnce={5} row={row} />
    </Card>
  );
}

function Failure(props: { failure: CommonFailure; drift: LearningDrift | undefined }) {
  const { error, times, occasions, last, lesson } = props.failure;
  const { go } = useContext(AddressContext);
  const [latest] = occasions;
  const list = () => {
    go({ mistake: keyOf(props.failure), file: undefined, q: undefined });
    jumpTo(SESSIONS);
  };
  return (
    <>
      <div class="lead">
        <code class="error">{error}</code>
        <span class="count">
          {times}× in {counted(occasions.length, 'session')}
        </span>
      </div>
      <p>
        <Prose text={lesson.text} />
      </p>
      <p class="quiet controls">
        {lesson.isDraft && <Badge tone="warn">draft waits</Badge>}
        {props.drift && <VerdictBadge verdict={props.drift.verdict} prefix="lesson: " />}
        <span>
          {lesson.id} · last on {fullDay(last)}
          {latest && ' in '}
          {latest && <SessionLink id={latest.session} event={latest.event} />}
        </span>
        <button class="link" onClick={list}>
          List {counted(occasions.length, 'session')}
        </button>
      </p>
    </>
  );
}

/** One lesson may be about several mistakes, and two projects' drafts may have one id. */
export function keyOf({ lesson, occasions }: CommonFailure): string {
  return `${lesson.id}-${occasions[0]?.event ?? ''}`;
}
