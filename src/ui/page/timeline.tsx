import { useEffect, useRef, useState } from 'preact/hooks';
import { counted } from '../../base/text.js';
import { firstLineOf } from '../../events/step.js';
import type { ReportSession, TimelineStep } from '../../insight/report/data.js';
import { dayAndTime } from './format.js';
import { SessionFacts } from './session-facts.js';

const ADDRESS = 'session';
/** A run of reads and searches this long is folded into one line. */
const FOLDED_FROM = 3;

export function addressOf(id: string): string {
  return `#${new URLSearchParams({ [ADDRESS]: id }).toString()}`;
}

/** The session that the page's address names, so that a timeline can be linked to. */
export function OpenSession({ sessions }: { sessions: ReadonlyMap<string, ReportSession> }) {
  const named = () => sessions.get(new URLSearchParams(location.hash.slice(1)).get(ADDRESS) ?? '');
  const [session, setSession] = useState(named);
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => addEventListener('hashchange', () => setSession(named())), []);
  useEffect(() => {
    if (!session) return dialog.current?.close();
    dialog.current?.showModal();
    // So that the arrow keys scroll it.
    dialog.current?.querySelector<HTMLElement>('.timeline')?.focus();
  }, [session]);
  // An empty fragment would scroll the page to its top.
  const onClose = () => named() && location.replace('#closed');

  return (
    <dialog ref={dialog} onClose={onClose} aria-labelledby="open-session">
      {session && (
        <>
          <div class="dialog-head">
            <div>
              <h2 id="open-session">{session.intent}</h2>
              <SessionFacts session={session} />
            </div>
            <button onClick={() => dialog.current?.close()}>Close</button>
          </div>
          <div class="timeline" tabIndex={0}>
            <Timeline session={session} />
          </div>
        </>
      )}
    </dialog>
  );
}

function Timeline({ session: { id, timeline } }: { session: ReportSession }) {
  return (
    <>
      {timeline?.map(({ at, steps }, position) => (
        <section key={position}>
          <h3>
            Turn {position + 1} <span class="quiet">{dayAndTime(at)}</span>
          </h3>
          {inRuns(steps).map((run, key) => (
            <Run key={key} steps={run} />
          ))}
        </section>
      ))}
      <p class="empty">
        {timeline
          ? 'Long texts are cut here. For all of it: '
          : 'This page has no timeline for it. Run: '}
        <code>backstory view {id} --turns --diff</code>
      </p>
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

function Run({ steps }: { steps: readonly TimelineStep[] }) {
  const all = steps.map((step, position) => <StepView key={position} step={step} />);
  if (steps.length < FOLDED_FROM) return <>{all}</>;
  return (
    <details class="step other">
      <summary>{counted(steps.length, 'read or other tool', 'reads and other tools')}</summary>
      {all}
    </details>
  );
}

function StepView({ step }: { step: TimelineStep }) {
  const { kind, label, text, error, patch, output, note } = step;
  const classes = ['step', kind, step.subagent && 'subagent', error && 'failed']
    .filter(Boolean)
    .join(' ');
  if (kind === 'person' || kind === 'agent') {
    return (
      <div class={classes}>
        <span class="label">{label}</span>
        <p>{text}</p>
      </div>
    );
  }
  const line = (
    <>
      <span class="label">{label}</span> <code>{firstLineOf(text)}</code>
      {error && <span class="error">failed: {error}</span>}
    </>
  );
  const hasMoreLines = text.includes('\n');
  if (!(patch || output || note || hasMoreLines)) return <div class={classes}>{line}</div>;
  return (
    <details class={classes}>
      <summary>{line}</summary>
      {hasMoreLines && <pre>{text}</pre>}
      {output && <pre>{output}</pre>}
      {patch && <Patch patch={patch} />}
      {note && <p class="quiet">{note}</p>}
    </details>
  );
}

const LINE_CLASSES: Partial<Record<string, string>> = { '+': 'added', '-': 'removed', '@': 'hunk' };

function Patch({ patch }: { patch: string }) {
  return (
    <pre class="patch">
      {patch.split('\n').map((line, position) => (
        <span key={position} class={LINE_CLASSES[line.charAt(0)]}>
          {line || ' '}
        </span>
      ))}
    </pre>
  );
}
