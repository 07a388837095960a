import { useContext, useMemo } from 'preact/hooks';
import { counted } from '../../base/text.js';
import type { CommonFailure, Page, ReportSession } from '../../insight/report/data.js';
import { AddressContext } from './address.js';
import { Marked } from './marked.js';
import { TestsBadge } from './outcome.js';
import { Badge, Card, Empty, jumpTo, Rows } from './parts.js';
import { patternIn, queryOf, snippetOf, textOf } from './search.js';
import { SessionFacts } from './session-facts.js';

export const SESSIONS = 'Sessions';
const SESSIONS_AT_ONCE = 15;

/** Why the list holds only some of the sessions. */
export interface Narrowing {
  words: string;
  subject: string;
  /** How many fit, with those that the page has no row for. */
  count?: number | undefined;
  occasions?: CommonFailure['occasions'];
}

interface Props {
  sessions: readonly ReportSession[];
  leftOut: Page['leftOut'];
  narrowing?: Narrowing | undefined;
  /** The start of the period. */
  from?: string;
}

interface Hit {
  session: ReportSession;
  pattern?: RegExp;
}

export function Sessions({ sessions, leftOut, narrowing, from = '' }: Props) {
  const { place, go, replace } = useContext(AddressContext);
  const { exact, loose } = useMemo(() => hitsFor(place.q, sessions), [place.q, sessions]);
  const rows = (hits: readonly Hit[]) => (
    <Rows
      key={place.q}
      items={hits}
      atOnce={SESSIONS_AT_ONCE}
      row={(hit) => <SessionRow {...hit} from={from} occasions={narrowing?.occasions} />}
    />
  );
  const widen = () => {
    go({ file: undefined, mistake: undefined });
    jumpTo(SESSIONS, { toField: true });
  };
  const unlisted = (narrowing?.count ?? 0) - sessions.length;

  return (
    <Card title={SESSIONS} about={leftOutNote(leftOut)}>
      <div class="search">
        <input
          type="search"
          aria-label="Search the sessions"
          placeholder="Words, errors or files"
          value={place.q ?? ''}
          onInput={({ currentTarget }) => replace({ q: currentTarget.value })}
        />
        <span role="status" class="quiet">
          {exact.length} of {sessions.length}
        </span>
      </div>
      {narrowing && (
        <p class="narrowing lead">
          <span>
            {narrowing.words} <code>{narrowing.subject}</code>
            {unlisted > 0 && `, and ${unlisted} more that this page has no room for`}
          </span>
          <button onClick={widen}>Show all</button>
        </p>
      )}
      {exact.length === 0 && <Empty>No session matches.</Empty>}
      {rows(exact)}
      {loose.length > 0 && (
        <details class="loose">
          <summary>{counted(loose.length, 'more session')} with these words apart</summary>
          {rows(loose)}
        </details>
      )}
    </Card>
  );
}

/** A long session has any three common words somewhere, so those that have the phrase stand apart. */
function hitsFor(typed: string | undefined, sessions: readonly ReportSession[]) {
  const query = queryOf(typed);
  if (!query) return { exact: sessions.map((session): Hit => ({ session })), loose: [] };
  const hits = sessions.flatMap((session) => {
    const pattern = patternIn(textOf(session), query);
    return pattern ? { session, pattern } : [];
  });
  const exact = hits.filter(({ pattern }) => pattern === query.phrase);
  if (exact.length === 0) return { exact: hits, loose: [] };
  return { exact, loose: hits.filter(({ pattern }) => pattern !== query.phrase) };
}

function SessionRow(props: Hit & { from: string; occasions: Narrowing['occasions'] }) {
  const { session, pattern, from, occasions } = props;
  const { hrefOf } = useContext(AddressContext);
  const occasion = pattern ? undefined : occasions?.find((each) => each.session === session.id);
  const snippet = pattern ? snippetOf(textOf(session), pattern) : occasion?.error;
  const href = hrefOf({ session: session.id, event: occasion?.event });
  return (
    <a class="session" href={href} data-session={session.id}>
      <span>
        <span class="intent">{session.intent || session.id}</span>
        <SessionFacts session={session} />
        {snippet && (
          <code class="snippet">
            <Marked text={snippet} pattern={pattern} />
          </code>
        )}
      </span>
      <span class="badges">
        {session.date < from && <Badge>carried on</Badge>}
        {session.outcome?.tests === 'failed' && <TestsBadge session={session} />}
        {session.risk === 'high' && <Badge tone="warn">high risk</Badge>}
        <Badge>{session.type}</Badge>
      </span>
    </a>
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
