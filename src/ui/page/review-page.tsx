import { abbreviated } from '../../base/text.js';
import {
  CAVEAT,
  costNote,
  coverage,
  groupFindings,
  headline,
  placesOf,
  readingOrder,
  shownFindings,
  storySections,
  type StoryLine,
  type FindingGroup,
} from '../../review/formats/outline.js';
import type { ReviewReport } from '../../review/page.js';
import type { Review } from '../../review/review.js';
import { Badge, Card, Empty, Rows, SessionLink, type Tone } from './parts.js';
import { Sessions } from './sessions.js';

const VERDICT_TONES = { pass: 'good', warn: 'warn', fail: 'bad', 'no-evidence': 'plain' };
const LEVEL_TONES: Record<FindingGroup['level'], Tone> = {
  error: 'bad',
  warning: 'warn',
  note: 'plain',
};

export function ReviewPage({ data: { review, sessions, leftOut } }: { data: ReviewReport }) {
  const readFirst = readingOrder(review);
  const findings = groupFindings(shownFindings(review));
  return (
    <>
      <section class={`card verdict ${VERDICT_TONES[review.verdict]}`} aria-label="Verdict">
        <h2>{headline(review)}</h2>
        <p>{[coverage(review), ...costNote(review)].join(' ')}</p>
        {review.problems.map((problem) => (
          <p key={problem}>Not read: {problem}</p>
        ))}
        <p class="quiet">
          {abbreviated(review.base)}..{abbreviated(review.head)} · {CAVEAT}
        </p>
      </section>
      {storySections(review).map(({ title, lines }) => (
        <Card key={title} title={title}>
          <Rows items={lines} atOnce={Infinity} row={(line) => <StoryRow line={line} />} />
        </Card>
      ))}
      {readFirst.length > 0 && (
        <Card title="Read first">
          <Rows
            items={readFirst}
            atOnce={Infinity}
            row={({ path, why }) => <StoryRow line={{ text: path, isCode: true, aside: why }} />}
          />
        </Card>
      )}
      {findings.length > 0 && (
        <Card title="Findings">
          <Rows items={findings} atOnce={20} row={(group) => <Finding group={group} />} />
        </Card>
      )}
      <Files review={review} />
      {sessions.length + leftOut.private > 0 && <Sessions sessions={sessions} leftOut={leftOut} />}
    </>
  );
}

function StoryRow({ line: { text, isCode, aside } }: { line: StoryLine }) {
  return (
    <>
      <div class="lead">{isCode ? <code>{text}</code> : <span>{text}</span>}</div>
      {aside && <p class="quiet">{aside}</p>}
    </>
  );
}

function Finding({ group }: { group: FindingGroup }) {
  const { level, rule, message, quote, session, event, places } = group;
  return (
    <>
      <div class="lead">
        <span>{message}</span>
        <Badge tone={LEVEL_TONES[level]}>{level}</Badge>
      </div>
      {quote && <pre>{quote}</pre>}
      <p class="quiet">
        {rule}
        {places.length > 0 && ` in ${placesOf(group, String)}`}
        {session && ' · '}
        {session && <SessionLink id={session} event={event ?? undefined} />}
      </p>
    </>
  );
}

function Files({ review: { files } }: { review: Review }) {
  const row = ({ path, added, attributed }: Review['files'][number]) => (
    <div class="lead">
      <code>{path}</code>
      <span class="share quiet">
        {attributed} of {added}
        <meter
          value={attributed}
          max={Math.max(1, added)}
          aria-label={`Lines explained in ${path}`}
        />
      </span>
    </div>
  );
  return (
    <Card title="Files" about="How many of the added lines a session explains.">
      {files.length === 0 && <Empty>The diff is empty.</Empty>}
      <Rows items={files} atOnce={10} row={row} />
    </Card>
  );
}
