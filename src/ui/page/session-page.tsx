import type { SessionReport } from '../../insight/report/data.js';
import { SessionOutcome } from './outcome.js';
import { Card } from './parts.js';
import { SessionFacts } from './session-facts.js';
import { Timeline } from './timeline.js';

export function SessionPage({ data: { sessions } }: { data: SessionReport }) {
  const [session] = sessions;
  if (!session) return null;
  return (
    <>
      <Card title="What came of it">
        <SessionFacts session={session} />
        <SessionOutcome session={session} />
      </Card>
      <Card title="Timeline">
        <Timeline turns={session.timeline ?? []} />
      </Card>
    </>
  );
}
