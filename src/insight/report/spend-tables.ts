import { withEstimate } from '../../base/dollars.js';
import { identityOf } from '../../base/identity.js';
import type { CostGroup } from '../cost/report.js';
import { USD_DIGITS } from '../cost/spend.js';
import { groupedBy, rounded, sumOf, type Entry } from '../counting.js';
import { typeOf } from '../digest.js';
import type { Period, SpendRow } from './data.js';

/** The dollars are those of `cost`. Unlike there, a session that recorded no tokens is counted. */
export function spendTables(
  entries: readonly Entry[],
  bySession: readonly CostGroup[],
  byModel: readonly CostGroup[],
): Pick<Period, 'people' | 'agents' | 'models' | 'types'> {
  const spent = new Map(bySession.map((group) => [group.name, group]));
  const rowOf = (name: string, members: readonly Entry[]): SpendRow => {
    const groups = members.flatMap(({ id }) => spent.get(id) ?? []);
    const sum = (field: 'usd' | 'estimatedUsd') =>
      rounded(
        sumOf(groups, (group) => group[field] ?? 0),
        USD_DIGITS,
      );
    return {
      name,
      sessions: members.length,
      usd: groups.some(({ usd }) => usd !== null) ? sum('usd') : null,
      estimatedUsd: sum('estimatedUsd') || undefined,
    };
  };
  const table = (keyOf: (entry: Entry) => string, nameOf = keyOf) =>
    groupedBy(entries, keyOf)
      .map(([key, members]) => rowOf(members[0] ? nameOf(members[0]) : key, members))
      .sort((a, b) => (withEstimate(b) ?? -1) - (withEstimate(a) ?? -1));

  return {
    people: table(
      ({ author }) => identityOf(author),
      ({ author }) => author,
    ),
    agents: table(({ agent }) => agent),
    models: byModel.map(({ name, sessions, usd, estimatedUsd }) => {
      return { name, sessions, usd, estimatedUsd };
    }),
    types: table(typeOf),
  };
}
