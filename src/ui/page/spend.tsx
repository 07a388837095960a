import { useState } from 'preact/hooks';
import { markedDollars, withEstimate } from '../../base/dollars.js';
import { nameOf } from '../../base/identity.js';
import type { Period, SpendRow } from '../../insight/report/data.js';
import { amount } from './format.js';
import { Card } from './parts.js';

export const SPEND = 'Spend';

const ORDERS = {
  name: (a: SpendRow, b: SpendRow) => a.name.localeCompare(b.name),
  sessions: (a: SpendRow, b: SpendRow) => a.sessions - b.sessions,
  cost: (a: SpendRow, b: SpendRow) => (withEstimate(a) ?? -1) - (withEstimate(b) ?? -1),
};
type Column = keyof typeof ORDERS;

export function Spend({ period: { people, agents, models, types } }: { period: Period }) {
  const isOnly = (author: string) =>
    people.filter(({ name }) => nameOf(name) === nameOf(author)).length === 1;
  const named = people.map((row) => (isOnly(row.name) ? { ...row, name: nameOf(row.name) } : row));
  return (
    <Card title={SPEND} about="At API prices. A session counts for each model that it used.">
      <div class="pair tables">
        <div>
          <SpendTable by="Person" rows={named} />
          <SpendTable by="Agent" rows={agents} />
          <SpendTable by="Model" rows={models} />
        </div>
        <div>
          <SpendTable by="Kind of work" rows={types} />
        </div>
      </div>
    </Card>
  );
}

function SpendTable({ by, rows }: { by: string; rows: readonly SpendRow[] }) {
  const [order, setOrder] = useState({ column: 'cost' as Column, isRising: false });
  if (rows.length === 0) return null;
  const direction = order.isRising ? 1 : -1;
  const sorted = rows.toSorted((a, b) => direction * ORDERS[order.column](a, b));
  const most = Math.max(...rows.map((row) => withEstimate(row) ?? 0));
  const heading = (column: Column, title: string) => {
    const isSorted = column === order.column;
    const sort = () =>
      setOrder({ column, isRising: isSorted ? !order.isRising : column === 'name' });
    const [word, arrow] = order.isRising
      ? (['ascending', '▲'] as const)
      : (['descending', '▼'] as const);
    return (
      <th scope="col" aria-sort={isSorted ? word : undefined}>
        <button onClick={sort}>
          {title}
          <span aria-hidden="true">{isSorted && ` ${arrow}`}</span>
        </button>
      </th>
    );
  };
  return (
    <table class="spend" aria-label={`By ${by.toLowerCase()}`}>
      <thead>
        <tr>
          {heading('name', by)}
          {heading('sessions', 'Sessions')}
          {heading('cost', 'Cost')}
        </tr>
      </thead>
      <tbody>
        {sorted.map((row) => (
          <tr key={row.name} style={{ '--part': most > 0 ? (withEstimate(row) ?? 0) / most : 0 }}>
            <th scope="row" class="with-bar">
              {row.name}
            </th>
            <td>{amount(row.sessions)}</td>
            <td>{markedDollars(row) ?? 'unknown'}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
