/** Refs have no branch protection, so a change's author can retire the rule that fails it. */
import { isInForce, learningOf, type Learning } from '../../store/memory/learning.js';
import { operationsOf, reduce, type ItemLog } from '../../store/memory/log.js';
import { MemoryStore } from '../../store/memory/store.js';

export interface RuleChange {
  /** As it stood when it was first changed. */
  was: Learning;
  what: 'retired' | 'changed';
  by: string;
  at: string;
}

const MOST_RULES = 50;

/** The rules and guards that were in force at some time after `since`, and no longer stand as they did. */
export async function ruleChangesSince(store: MemoryStore, since: string): Promise<RuleChange[]> {
  const { items, removed } = await store.contents();
  const touched = [
    ...items.filter(({ updatedAt, acceptedAt }) => updatedAt > since && acceptedAt),
    ...removed.filter(({ at }) => at > since),
  ];
  const changes: RuleChange[] = [];
  for (const { id } of touched) {
    const change = changeIn(await store.history(id), since);
    if (change && changes.push(change) === MOST_RULES) break;
  }
  return changes;
}

function changeIn(log: ItemLog, since: string): RuleChange | undefined {
  const operations = operationsOf(log);
  const stateAfter = (count: number) => {
    const names = new Set(operations.slice(0, count).map(({ name }) => name));
    const item = reduce({
      id: log.id,
      files: new Map([...log.files].filter(([name]) => names.has(name))),
    });
    return item && learningOf(item, 'project');
  };
  const now = stateAfter(operations.length);
  for (const [position, { at, by }] of operations.entries()) {
    const was = at > since ? stateAfter(position) : undefined;
    if (was?.status !== 'active' || (was.kind !== 'rule' && !was.guard)) continue;
    if (effectOf(was) === effectOf(stateAfter(position + 1))) continue;
    if (effectOf(was) === effectOf(now)) return undefined;
    return { was, what: now && isInForce(now) ? 'changed' : 'retired', by, at };
  }
  return undefined;
}

function effectOf(rule: Learning | undefined): string {
  return JSON.stringify([
    rule?.status,
    rule?.kind,
    rule?.text,
    rule?.guard,
    rule?.paths,
    rule?.expires,
  ]);
}
