import { childrenOf, rootsOf, type WorkItem } from '../../store/memory/work.js';
import { Badge, Card, Empty, Rows } from './parts.js';

const STATES = {
  open: <Badge>open</Badge>,
  started: <Badge tone="warn">under way</Badge>,
  closed: <Badge tone="good">done</Badge>,
};

export function Ledger({ items }: { items: readonly WorkItem[] }) {
  return (
    <Card title="Open work">
      {items.length === 0 && (
        <Empty>
          The ledger is empty. Add to it with <code>backstory work add</code>.
        </Empty>
      )}
      <Rows items={rootsOf(items)} atOnce={6} row={(item) => <Work item={item} all={items} />} />
    </Card>
  );
}

function Work({ item, all }: { item: WorkItem; all: readonly WorkItem[] }) {
  const children = childrenOf(item, all);
  return (
    <>
      <div class={`lead ${item.kind}`}>
        <span>
          {item.text}{' '}
          <span class="quiet">{[item.id, item.branch].filter(Boolean).join(' · ')}</span>
        </span>
        {STATES[item.status]}
      </div>
      {children.length > 0 && (
        <ul class="held">
          {children.map((child) => (
            <li key={child.id}>
              <Work item={child} all={all} />
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
