import { counted } from '../../base/text.js';
import type { LearningDrift } from '../../insight/drift/counter.js';
import type { Period, TeamReport } from '../../insight/report/data.js';
import { DRAFTS } from './drafts.js';
import { FAILURES } from './failures.js';
import { amount } from './format.js';
import { LEARNINGS } from './learnings.js';
import { MERGED, shareOf } from './merged.js';
import { CostTile, SessionsTile } from './overview.js';
import { Jump, Tile } from './parts.js';

/** What a team acts on, each leading to its part of the page. */
export function Headlines({ data, period }: { data: TeamReport; period: Period }) {
  const { drift, waiting } = data;
  const judged = (...verdicts: LearningDrift['verdict'][]) =>
    drift.learnings.filter(({ verdict }) => verdicts.includes(verdict)).length;
  const failing = judged('ignored', 'recurring');
  const untaught = period.failures.filter(({ lesson }) => lesson.isDraft).length;
  const share = shareOf(period.merged);
  const hasLessons = drift.learnings.length > 0;
  const ofLessons = failing > 0 ? `${failing} did not stop the mistake` : 'none has failed';
  return (
    <dl class="tiles six">
      <Tile label={<Jump to={FAILURES}>{FAILURES}</Jump>} value={amount(period.failureCount)}>
        {period.failureCount > 0 && `${untaught} without a lesson`}
      </Tile>
      <Tile
        label={<Jump to={LEARNINGS}>Lessons that work</Jump>}
        value={hasLessons ? `${judged('working')} of ${drift.learnings.length}` : '0'}
      >
        {hasLessons ? ofLessons : 'none is accepted yet'}
      </Tile>
      <Tile label={<Jump to={DRAFTS}>{DRAFTS}</Jump>} value={amount(waiting.worded)}>
        {waiting.raw > 0 && `and ${counted(waiting.raw, 'raw correction')}`}
      </Tile>
      <Tile
        label={<Jump to={MERGED}>Merged, by agents</Jump>}
        value={share ? `${share.percent}%` : 'unknown'}
      >
        {share?.words ?? 'no merged lines were found'}
      </Tile>
      <CostTile period={period} />
      <SessionsTile period={period} />
    </dl>
  );
}
