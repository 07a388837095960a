import { counted } from '../../base/text.js';
import type { WaitingDrafts } from '../../insight/report/data.js';
import { Prose } from './marked.js';
import { Card, Empty, Rows, SessionLink } from './parts.js';

export const DRAFTS = 'Drafts that wait';

export function Drafts({ waiting: { worded, raw, others } }: { waiting: WaitingDrafts }) {
  return (
    <Card title={DRAFTS} about="The team's agents get a draft only once a person accepts it.">
      {worded + raw === 0 && <Empty>No draft waits.</Empty>}
      {worded > 0 && (
        <p class="next">
          <code>backstory learn review</code> goes through {counted(worded, 'draft')}.
          {others.length > 0 && worded > others.length && ' Apart from those for mistakes:'}
        </p>
      )}
      <Rows items={others} atOnce={2} row={(draft) => <Draft {...draft} />} />
      {raw > 0 && (
        <p class="next">
          <code>backstory learn review --raw</code> goes through {counted(raw, 'correction')} that
          nobody has worded as a lesson.
        </p>
      )}
    </Card>
  );
}

function Draft({ id, text, sessions }: WaitingDrafts['others'][number]) {
  const latest = sessions.at(-1);
  return (
    <>
      <Prose text={text} />
      <p class="quiet">
        {id}
        {latest && ' · from '}
        {latest && <SessionLink id={latest} />}
      </p>
    </>
  );
}
