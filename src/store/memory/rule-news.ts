/** What happened to a rule between two states of its log, in the terms that a person is told. */
import { compareText } from '../../base/text.js';
import { learningOf, type Learning } from './learning.js';
import { isRemoved, operationsOf, reduce, type ItemLog } from './log.js';
import type { MemoryStore } from './store.js';

export interface RuleNews {
  id: string;
  what: 'added' | 'changed' | 'retired';
  /** For a retired one, as it last stood. */
  text: string;
  by: string;
  at: string;
}

/** It steers every agent, or stops one. */
export function isRule({ kind, guard }: Pick<Learning, 'kind' | 'guard'>): boolean {
  return kind === 'rule' || guard !== null;
}

/** Differs whenever a learning would act differently. */
export function effectOf(rule: Learning | undefined): string {
  if (!rule) return '';
  const { status, kind, text, guard, paths, expires, onCommands, hold } = rule;
  return JSON.stringify([status, kind, text, guard, paths, expires, onCommands, hold]);
}

/** The learning as some of its operations leave it. */
export function learningAfter(log: ItemLog, operations: readonly { name: string }[]) {
  const names = new Set(operations.map(({ name }) => name));
  const item = reduce({
    id: log.id,
    files: new Map([...log.files].filter(([name]) => names.has(name))),
  });
  return item && learningOf(item, 'project');
}

export function ruleNewsBetween(before: ItemLog, after: ItemLog): RuleNews | undefined {
  const [was, now] = [before, after].map((log) =>
    isRemoved(log) ? undefined : activeRule(learningAfter(log, operationsOf(log))),
  );
  const rule = now ?? was;
  if (!rule || effectOf(was) === effectOf(now)) return undefined;
  const operations = operationsOf(after);
  const effectAfter = (count: number) =>
    effectOf(activeRule(learningAfter(after, operations.slice(0, count))));
  const cause = operations.findLast(
    ({ name }, position) =>
      !before.files.has(name) && effectAfter(position) !== effectAfter(position + 1),
  );
  const { by, at } = cause ?? after.removal ?? { by: rule.author, at: rule.updatedAt };
  const fate = now ? 'changed' : 'retired';
  return { id: rule.id, what: was ? fate : 'added', text: rule.text, by, at };
}

/** Newest first. A rule that came and went meanwhile is no news, unless it is among `pinned`. */
export async function ruleNewsSince(
  store: MemoryStore,
  since: string,
  pinned: readonly string[] = [],
): Promise<RuleNews[]> {
  const news: RuleNews[] = [];
  for (const log of await logsChangedSince(store, since)) {
    const earlier = new Set(operationsOf(log).flatMap(({ at, name }) => (at <= since ? name : [])));
    const files = new Map([...log.files].filter(([name]) => earlier.has(name)));
    const found =
      ruleNewsBetween({ id: log.id, files }, log) ??
      (pinned.includes(log.id) ? latestNews(log) : undefined);
    if (found && found.at > since) news.push(found);
  }
  return news.sort((a, b) => compareText(b.at, a.at));
}

function latestNews(log: ItemLog): RuleNews | undefined {
  const files = new Map(log.files);
  for (const { name } of operationsOf(log).toReversed()) {
    const found = ruleNewsBetween({ id: log.id, files }, log);
    if (found) return found;
    files.delete(name);
  }
  return undefined;
}

/** Of the learnings that were ever accepted, swept ones too. */
export async function logsChangedSince(store: MemoryStore, since: string): Promise<ItemLog[]> {
  const { items, removed } = await store.contents();
  const touched = [
    ...items.filter(({ updatedAt, acceptedAt }) => updatedAt > since && acceptedAt),
    ...removed.filter(({ at }) => at > since),
  ];
  const logs: ItemLog[] = [];
  for (const { id } of touched) if (id.startsWith('L')) logs.push(await store.history(id));
  return logs;
}

function activeRule(learning: Learning | undefined): Learning | undefined {
  return learning?.status === 'active' && isRule(learning) ? learning : undefined;
}
