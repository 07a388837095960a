/** The small pieces that both pages are made of. */
import type { ComponentChildren } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { abbreviated } from '../../base/text.js';
import { SessionsContext } from './frame.js';
import { addressOf } from './timeline.js';

export type Tone = 'good' | 'warn' | 'bad' | 'plain';

export function Card(props: { title: string; about?: string; children: ComponentChildren }) {
  return (
    <section class="card" aria-label={props.title}>
      <h2>{props.title}</h2>
      {props.about && <p class="quiet">{props.about}</p>}
      {props.children}
    </section>
  );
}

export function Badge({ tone = 'plain', children }: { tone?: Tone; children: ComponentChildren }) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Tile(props: { label: string; value: string; children?: ComponentChildren }) {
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

/** A link only where the page has that session. */
export function SessionLink({ id }: { id: string }) {
  const session = useContext(SessionsContext).get(id);
  if (!session) return <code>{abbreviated(id)}</code>;
  return (
    <a class="session-link" href={addressOf(id)} title={session.intent}>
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
  const [shown, setShown] = useState(atOnce);
  return (
    <>
      <ul class="rows">
        {items.slice(0, shown).map((item, position) => (
          <li key={position}>{row(item)}</li>
        ))}
      </ul>
      {items.length > shown && (
        <button onClick={() => setShown(3 * shown)}>Show more ({items.length - shown} left)</button>
      )}
    </>
  );
}
