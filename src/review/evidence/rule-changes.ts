/** Refs have no branch protection, so a change's author can retire the rule that fails it. */
import { distinct } from '../../base/groups.js';
import type { Pinned } from '../../memory/pinned/in-force.js';
import { isInForce, type Learning } from '../../store/memory/learning.js';
import { operationsOf, type ItemLog } from '../../store/memory/log.js';
import { effectOf, isRule, learningAfter, logsChangedSince } from '../../store/memory/rule-news.js';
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
  const logs = await logsChangedSince(store, since);
  return distinct(logs.map((log) => changeIn(log, since))).slice(0, MOST_RULES);
}

function changeIn(log: ItemLog, since: string): RuleChange | undefined {
  const operations = operationsOf(log);
  const stateAfter = (count: number) => learningAfter(log, operations.slice(0, count));
  const now = stateAfter(operations.length);
  for (const [position, { at, by }] of operations.entries()) {
    const was = at > since ? stateAfter(position) : undefined;
    if (was?.status !== 'active' || !isRule(was)) continue;
    if (effectOf(was) === effectOf(stateAfter(position + 1))) continue;
    if (effectOf(was) === effectOf(now)) return undefined;
    return { was, what: now && isInForce(now) ? 'changed' : 'retired', by, at };
  }
  return undefined;
}

/** What merging the branch would do to the pinned rules. */
export interface PinChanges {
  rules: { was: Learning; what: 'unpins' | 'changes' }[];
  endsOnly: boolean;
}

/** The head is compared with where it began, as it lacks whatever the base has pinned since. */
export function pinChanges(pins: Record<'base' | 'start' | 'head', Pinned>): PinChanges {
  const { base, start, head } = pins;
  const ruleIn = ({ rules }: Pinned, id: string) => rules.find((rule) => rule.id === id);
  const rules = base.rules.flatMap((was): PinChanges['rules'] => {
    const [before, after] = [ruleIn(start, was.id), ruleIn(head, was.id)];
    if (!before || [before, was].map(effectOf).includes(effectOf(after))) return [];
    return [{ was, what: after ? 'changes' : 'unpins' }];
  });
  return { rules: rules.slice(0, MOST_RULES), endsOnly: base.only && start.only && !head.only };
}
