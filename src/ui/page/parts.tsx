/** The small pieces that every page is made of. */
import type { ComponentChildren } from 'preact';
import { useContext, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { abbreviated } from '../../base/text.js';
import { AddressContext } from './address.js';
import { SessionsContext } from './contexts.js';

export type Tone = 'good' | 'warn' | 'bad' | 'plain';

export function Card(props: { title: string; about?: string; children: ComponentChildren }) {
  return (
    <section class="card" id={idOf(props.title)} aria-label={props.title} tabIndex={-1}>
      <h2>{props.title}</h2>
      {props.about && <p class="quiet">{props.about}</p>}
      {props.children}
    </section>
  );
}

function idOf(title: string): string {
  return title.toLowerCase().replaceAll(' ', '-');
}

/** Brings the card of that title into view, with the focus on it or on its search field. */
export function jumpTo(title: string, { toField = false } = {}): void {
  const card = document.getElementById(idOf(title));
  card?.scrollIntoView();
  (toField ? card?.querySelector('input') : card)?.focus({ preventScroll: true });
}

/** A link within the page. It leaves the address alone, which holds the reader's choices. */
export function Jump(props: { to: string; isSkip?: boolean; children: ComponentChildren }) {
  const onClick = (event: Event) => {
    event.preventDefault();
    jumpTo(props.to, { toField: props.isSkip });
  };
  return (
    <a href={`#${idOf(props.to)}`} class={props.isSkip ? 'skip' : undefined} onClick={onClick}>
      {props.children}
    </a>
  );
}

export function Badge({ tone = 'plain', children }: { tone?: Tone; children: ComponentChildren }) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Tile(props: {
  label: ComponentChildren;
  value: string;
  children?: ComponentChildren;
}) {
  return (
    <div class="tile">
      <dt>{props.label}</dt>
      <dd class="figure">{props.value}</dd>
      <dd class="quiet">{props.children}</dd>
    </div>
  );
}

export function Empty({ children }: { children: ComponentChildren }) {
  return <p class="empty">{children}</p>;
}

/** A link only where the page has that session. It opens at `event`. */
export function SessionLink({ id, event }: { id: string; event?: string | undefined }) {
  const session = useContext(SessionsContext).get(id);
  const { hrefOf } = useContext(AddressContext);
  if (!session) return <code>{abbreviated(id)}</code>;
  return (
    <a class="session-link" href={hrefOf({ session: id, event })} title={session.intent}>
      {abbreviated(id)}
    </a>
  );
}

/** A list that shows its first items, and more on request. */
export function Rows<Item>(props: {
  items: readonly Item[];
  atOnce: number;
  row: (item: Item) => ComponentChildren;
}) {
  const { items, atOnce, row } = props;
  const [{ shown, firstNew }, setShown] = useState({ shown: atOnce, firstNew: -1 });
  const list = useRef<HTMLUListElement>(null);
  // The button moves down or goes, so the keyboard carries on from the first new row.
  useLayoutEffect(() => {
    list.current?.querySelectorAll<HTMLElement>(':scope > li')[firstNew]?.focus();
  }, [firstNew]);
  return (
    <>
      <ul class="rows" ref={list}>
        {items.slice(0, shown).map((item, position) => (
          <li key={position} tabIndex={position === firstNew ? -1 : undefined}>
            {row(item)}
          </li>
        ))}
      </ul>
      {items.length > shown && (
        <button onClick={() => setShown({ shown: 3 * shown, firstNew: shown })}>
          Show more ({items.length - shown} left)
        </button>
      )}
    </>
  );
}
