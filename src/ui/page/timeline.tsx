import { counted } from '../../base/text.js';
import { firstLineOf } from '../../events/step.js';
import type { TimelineStep, Turn } from '../../insight/report/data.js';
import { dayAndTime } from './format.js';
import { Marked } from './marked.js';
import { Badge } from './parts.js';
import { textsOfStep } from './search.js';

/** What the reader came for. Whatever holds it is unfolded. */
interface Sought {
  pattern?: RegExp | undefined;
  event?: string | undefined;
}

/** A run of reads and searches this long is folded into one line. */
const FOLDED_FROM = 3;
const CHECK_NAMES = { test: 'tests', build: 'build', lint: 'lint' };
const CHECK_TONES = { passed: 'good', failed: 'bad', unknown: 'plain' } as const;

export function Timeline({ turns, ...sought }: { turns: readonly Turn[] } & Sought) {
  return (
    <>
      {turns.map(({ at, steps }, position) => (
        <section key={position} class="turn">
          <h3>
            Turn {position + 1} <span class="quiet">{dayAndTime(at)}</span>
          </h3>
          {inRuns(steps).map((run, key) => (
            <Run key={key} steps={run} sought={sought} />
          ))}
        </section>
      ))}
    </>
  );
}

function inRuns(steps: readonly TimelineStep[]): TimelineStep[][] {
  const isMinor = (step?: TimelineStep) =>
    ['read', 'used'].includes(step?.label ?? '') && !step?.error;
  const runs: TimelineStep[][] = [];
  for (const step of steps) {
    const run = runs.at(-1);
    if (run && isMinor(step) && isMinor(run[0])) run.push(step);
    else runs.push([step]);
  }
  return runs;
}

function isPointedTo(step: TimelineStep, { event }: Sought): boolean {
  return event !== undefined && step.event === event;
}

function isSought(step: TimelineStep, sought: Sought): boolean {
  return isPointedTo(step, sought) || textsOfStep(step).some((text) => sought.pattern?.test(text));
}

function Run({ steps, sought }: { steps: readonly TimelineStep[]; sought: Sought }) {
  const all = steps.map((step, at) => <StepView key={at} step={step} sought={sought} />);
  if (steps.length < FOLDED_FROM) return <>{all}</>;
  return (
    <details class="step other" open={steps.some((step) => isSought(step, sought))}>
      <summary>{counted(steps.length, 'read or other tool', 'reads and other tools')}</summary>
      {all}
    </details>
  );
}

function StepView({ step, sought }: { step: TimelineStep; sought: Sought }) {
  const { kind, label, text, error, patch, output, note, checks } = step;
  const marked = (part: string) => <Marked text={part} pattern={sought.pattern} />;
  const states = [step.subagent && 'subagent', isPointedTo(step, sought) && 'pointed-to'];
  const classes = ['step', kind, ...states].filter(Boolean).join(' ');
  if (kind === 'person' || kind === 'agent') {
    return (
      <div class={classes}>
        <span class="label">{label}</span>
        <p>{marked(text)}</p>
      </div>
    );
  }
  const line = (
    <>
      <span class="label">{label}</span> <code>{marked(firstLineOf(text))}</code>
      {checks?.map(({ kind: checked, outcome }) => (
        <Badge key={checked} tone={CHECK_TONES[outcome]}>
          {CHECK_NAMES[checked]}
          {outcome === 'unknown' ? ': result unknown' : ` ${outcome}`}
        </Badge>
      ))}
      {error && <span class="error">failed: {marked(error)}</span>}
    </>
  );
  const hasMoreLines = text.includes('\n');
  const addsOutput = output !== undefined && output !== error;
  if (!(patch || addsOutput || note || hasMoreLines)) return <div class={classes}>{line}</div>;
  return (
    <details class={classes} open={isSought(step, sought)}>
      <summary>{line}</summary>
      {hasMoreLines && <pre>{marked(text)}</pre>}
      {addsOutput && <pre>{marked(output)}</pre>}
      {patch && <Patch patch={patch} pattern={sought.pattern} />}
      {note && <p class="quiet">{note}</p>}
    </details>
  );
}

const LINE_CLASSES: Partial<Record<string, string>> = { '+': 'added', '-': 'removed', '@': 'hunk' };

function Patch({ patch, pattern }: { patch: string; pattern: RegExp | undefined }) {
  return (
    <pre class="patch">
      {patch.split('\n').map((line, position) => (
        <span key={position} class={LINE_CLASSES[line.charAt(0)]}>
          <Marked text={line || ' '} pattern={pattern} />
        </span>
      ))}
    </pre>
  );
}
