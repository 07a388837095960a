import { counted } from '../../base/text.js';
import type { LearningDrift } from '../../insight/drift/counter.js';
import type { Drift } from '../../insight/drift/drift.js';
import { Prose } from './marked.js';
import { Badge, Card, Empty, Rows, SessionLink, type Tone } from './parts.js';

export const LEARNINGS = 'Learnings';

const VERDICTS: Record<LearningDrift['verdict'], [words: string, tone: Tone]> = {
  ignored: ['ignored', 'bad'],
  recurring: ['happened again', 'warn'],
  'never-relevant': ['never needed', 'plain'],
  working: ['working', 'good'],
  'in-use': ['in use', 'good'],
  'too-early': ['too early to tell', 'plain'],
};

export function Learnings({ drift: { learnings, sessions } }: { drift: Drift }) {
  const about = `Whether each one worked, over the newest ${counted(sessions, 'session')}.`;
  return (
    <Card title={LEARNINGS} about={learnings.length > 0 ? about : undefined}>
      {learnings.length === 0 && (
        <Empty>
          None is active yet. Go through the drafts with <code>backstory learn review</code>.
        </Empty>
      )}
      <Rows items={learnings} atOnce={4} row={(learning) => <Learning learning={learning} />} />
    </Card>
  );
}

export function VerdictBadge(props: { verdict: LearningDrift['verdict']; prefix?: string }) {
  const [words, tone] = VERDICTS[props.verdict];
  return (
    <Badge tone={tone}>
      {props.prefix}
      {words}
    </Badge>
  );
}

function Learning({ learning }: { learning: LearningDrift }) {
  const { id, text, verdict, before, after, stopped, suggestion } = learning;
  const latest = after > 0 ? learning.evidence[0] : undefined;
  const facts = [
    id,
    `told ${learning.injected + learning.injectedAtStart}×`,
    stopped > 0 && `stopped the agent ${stopped}×`,
    before + after > 0 && `mistake ${before}× before, ${after}× since`,
  ];
  return (
    <>
      <div class="lead">
        <span>
          <Prose text={text} />
        </span>
        <VerdictBadge verdict={verdict} />
      </div>
      <p class="quiet">{facts.filter(Boolean).join(' · ')}</p>
      {latest && (
        <p class="quiet">
          <SessionLink id={latest.session} event={latest.event} /> “{latest.quote}”
        </p>
      )}
      {suggestion && <code class="quiet">{suggestion}</code>}
    </>
  );
}
