import { useContext, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { ReportSession } from '../../insight/report/data.js';
import { AddressContext } from './address.js';
import { SessionOutcome, TestsBadge } from './outcome.js';
import { Empty } from './parts.js';
import { patternIn, queryOf, textOf } from './search.js';
import { SessionFacts } from './session-facts.js';
import { Timeline } from './timeline.js';

/** The session that the page's address names, by its id or any unique start of it. */
export function OpenSession({ sessions }: { sessions: readonly ReportSession[] }) {
  const { place, replace } = useContext(AddressContext);
  const name = place.session?.trim();
  const named = name ? sessionsNamed(name, sessions) : [];
  const session = named.length === 1 ? named[0] : undefined;
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    if (!name) return dialog.current?.close();
    dialog.current?.showModal();
    // So that the arrow keys scroll it.
    dialog.current?.querySelector<HTMLElement>('.timeline')?.focus({ preventScroll: true });
    if (dialog.current) showMatch(dialog.current, 0);
  }, [name, place.event]);
  const close = () => dialog.current?.close();
  const afterClose = () => {
    // The event comes late, when another session may be open already.
    if (dialog.current?.open || !name) return;
    replace({ session: undefined, event: undefined });
    // When the address opened it, the browser has no link to give the focus back to.
    if (document.activeElement?.closest('main')) return;
    const rows = document.querySelectorAll<HTMLElement>('[data-session]');
    [...rows].find((row) => row.dataset.session === session?.id)?.focus();
  };

  return (
    <dialog ref={dialog} onClose={afterClose} aria-labelledby="open-session">
      {session && <Contents key={session.id} session={session} onClose={close} />}
      {name && !session && (
        <div class="dialog-head">
          <div>
            <h2 id="open-session">
              {named.length > 1 ? `“${name}” fits ${named.length} sessions` : 'Not in this page'}
            </h2>
            <Empty>
              {named.length > 1 ? 'Give more of the id.' : `No session here starts with “${name}”.`}
            </Empty>
          </div>
          <button onClick={close}>Close</button>
        </div>
      )}
    </dialog>
  );
}

function sessionsNamed(name: string, sessions: readonly ReportSession[]): ReportSession[] {
  const whole = sessions.find(({ id }) => id === name);
  if (whole) return [whole];
  return sessions.filter(
    ({ id, agent }) =>
      id.startsWith(name) || (name.includes('/') && `${agent}/${id}`.startsWith(name)),
  );
}

/** The step that was linked to, or else what was searched for. */
function matchesIn(within: Element): Element[] {
  const pointedTo = [...within.querySelectorAll('.pointed-to')];
  return pointedTo.length > 0 ? pointedTo : [...within.querySelectorAll('.timeline mark')];
}

function showMatch(within: Element, position: number): void {
  const matches = matchesIn(within);
  for (const [at, match] of matches.entries()) match.classList.toggle('current', at === position);
  matches[position]?.scrollIntoView({ block: 'center' });
}

function Contents({ session, onClose }: { session: ReportSession; onClose: () => void }) {
  const { q, event } = useContext(AddressContext).place;
  const pattern = useMemo(() => {
    const query = queryOf(q);
    return query && patternIn(textOf(session), query);
  }, [q, session]);
  const body = useRef<HTMLDivElement>(null);
  const [{ count, current }, setMatches] = useState({ count: 0, current: 0 });
  useLayoutEffect(() => {
    setMatches({ count: body.current ? matchesIn(body.current).length : 0, current: 0 });
  }, [pattern, event]);
  const next = () => {
    const position = (current + 1) % count;
    setMatches({ count, current: position });
    if (body.current) showMatch(body.current, position);
  };

  return (
    <>
      <div class="dialog-head">
        <div>
          <h2 id="open-session">{session.intent || session.id}</h2>
          <div class="controls">
            <TestsBadge session={session} />
            {count > 0 && (
              <>
                <button onClick={() => body.current?.scrollTo(0, 0)}>Summary</button>
                <button onClick={next}>{count > 1 ? 'Next match' : 'The match'}</button>
                <span role="status" class="quiet">
                  {count > 1 && `${current + 1} of ${count}`}
                </span>
              </>
            )}
          </div>
        </div>
        <button onClick={onClose}>Close</button>
      </div>
      <div class="timeline" tabIndex={0} ref={body}>
        <SessionFacts session={session} />
        <SessionOutcome session={session} pattern={pattern} />
        <Timeline turns={session.timeline ?? []} pattern={pattern} event={event} />
        <Empty>
          {session.timeline
            ? 'Long texts are cut here. For all of it: '
            : 'This page has no timeline for it. Run: '}
          <code>backstory view {session.id} --turns --diff</code>
        </Empty>
      </div>
    </>
  );
}
