import { withEstimate } from '../../base/dollars.js';
import { identityOf } from '../../base/identity.js';
import { compareText } from '../../base/text.js';
import type { Entry } from '../counting.js';
import { comparePlan, type PlanComparison } from './plan.js';
import type { PriceList } from './prices.js';
import type { Reply } from './replies.js';
import {
  estimatedUsdOf,
  estimateField,
  estimatesIn,
  spendOf,
  unpricedIn,
  usdOf,
  type Estimates,
  type PricedReply,
  type Spend,
} from './spend.js';

export const COST_GROUPINGS = [
  'model',
  'day',
  'project',
  'author',
  'agent',
  'branch',
  'session',
] as const;
export type CostGrouping = (typeof COST_GROUPINGS)[number];

export interface CostGroup extends Spend {
  name: string;
  /** What a session was about, when they are the groups. */
  intent?: string;
  sessions: number;
  /** Null when none of its tokens has a price. */
  usd: number | null;
  /** For its tokens without a price. It is no part of `usd`. */
  estimatedUsd?: number;
}

export interface Cost extends Spend, Estimates {
  /** Leaves out the models in `unpriced`. */
  totalUsd: number;
  models: Record<string, Spend>;
  unpriced: string[];
  /** The period's first and last day, in local time. Null without any usage. */
  from: string | null;
  to: string | null;
  /** Dollars on each day of the period. */
  daily: number[];
  /** The same for `estimatedUsd`. */
  dailyEstimated: number[];
  sessions: number;
  /** Sessions that recorded no tokens, or could not be read. */
  uncounted: number;
  by: CostGrouping;
  /** Days in order, and anything else dearest first. */
  groups: CostGroup[];
  plan?: PlanComparison;
}

export interface SessionReplies {
  entry: Entry;
  replies: readonly Reply[];
  prices: PriceList;
}

export interface CostRequest {
  by: CostGrouping;
  since?: Date;
  until?: Date;
  monthlyUsd?: number;
}

interface Charge extends PricedReply {
  entry: Entry;
  /** Local days since 1970. */
  day: number;
}

const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;

const KEYS: Record<CostGrouping, (charge: Charge) => string> = {
  model: ({ reply }) => reply.model,
  day: ({ day }) => dateOf(day),
  project: ({ entry }) => entry.project,
  author: ({ entry }) => identityOf(entry.author),
  agent: ({ entry }) => entry.agent,
  branch: ({ reply }) => reply.branch ?? '(no branch)',
  session: ({ entry }) => entry.id,
};

export function costOf(sessions: readonly SessionReplies[], request: CostRequest): Cost {
  const { by, monthlyUsd } = request;
  const charges = chargesOf(sessions, request);
  const totalUsd = usdOf(charges) ?? 0;
  const period = periodOf(charges, request);
  const entries = new Set(charges.map(({ entry }) => entry));
  const people = new Set([...entries].map(({ author }) => identityOf(author))).size;
  const models = groupsOf(charges, 'model');
  const estimates = estimatesIn(charges);
  const { estimatedUsd } = estimates;
  return {
    totalUsd,
    ...spendOf(charges),
    models: Object.fromEntries(
      models.map(({ name, main, subagents }) => [name, { main, subagents }]),
    ),
    unpriced: unpricedIn(charges),
    ...estimates,
    ...period,
    sessions: entries.size,
    uncounted: sessions.filter(({ replies }) => replies.length === 0).length,
    by,
    groups: by === 'model' ? models : groupsOf(charges, by),
    ...(monthlyUsd !== undefined && {
      plan: comparePlan(monthlyUsd, { totalUsd, estimatedUsd, people, days: period.daily.length }),
    }),
  };
}

/** A reply that forks share goes to the session that began first, or else ended first. */
function chargesOf(sessions: readonly SessionReplies[], { since, until }: CostRequest): Charge[] {
  const [earliest, latest] = [since?.getTime() ?? -Infinity, until?.getTime() ?? Infinity];
  const oldestFirst = sessions.toSorted(
    (a, b) => compareText(a.entry.date, b.entry.date) || compareText(a.entry.end, b.entry.end),
  );
  const charges = new Map<string, Charge>();
  for (const { entry, replies, prices } of oldestFirst) {
    for (const reply of replies) {
      if (reply.time < earliest || reply.time > latest) continue;
      // A fork's copy has the same time. A gateway may give any other reply the same id.
      const key = `${reply.id} ${reply.time}`;
      const known = charges.get(key);
      if (known && known.reply.output >= reply.output) continue;
      const { usd, estimate } = prices.price(reply);
      charges.set(key, {
        reply,
        entry,
        usd,
        estimate,
        day: dayOf(new Date(reply.time)),
      });
    }
  }
  return [...charges.values()];
}

function groupsOf(charges: readonly Charge[], by: CostGrouping): CostGroup[] {
  const groups = [...split(charges, KEYS[by])].map(([key, own]): CostGroup => {
    const { entry } = own[0];
    return {
      name: by === 'author' ? entry.author : key,
      ...(by === 'session' && { intent: entry.intent }),
      sessions: new Set(own.map((charge) => charge.entry)).size,
      usd: usdOf(own),
      ...estimateField(own),
      ...spendOf(own),
    };
  });
  groups.sort((a, b) => compareText(a.name, b.name));
  return by === 'day'
    ? groups
    : groups.sort((a, b) => (withEstimate(b) ?? -1) - (withEstimate(a) ?? -1));
}

function periodOf(charges: readonly Charge[], { since, until }: CostRequest) {
  if (charges.length === 0) return { from: null, to: null, daily: [], dailyEstimated: [] };
  const byDay = split(charges, ({ day }) => day);
  const ends = [since, until ?? (since && new Date())].flatMap((end) => (end ? dayOf(end) : []));
  const days = [...byDay.keys(), ...ends];
  const [first, last] = [Math.min(...days), Math.max(...days)];
  const onEachDay = Array.from(
    { length: last - first + 1 },
    (_, offset) => byDay.get(first + offset) ?? [],
  );
  return {
    from: dateOf(first),
    to: dateOf(last),
    daily: onEachDay.map((own) => usdOf(own) ?? 0),
    dailyEstimated: onEachDay.map(estimatedUsdOf),
  };
}

function split<Key>(charges: readonly Charge[], keyOf: (charge: Charge) => Key) {
  const groups = new Map<Key, [Charge, ...Charge[]]>();
  for (const charge of charges) {
    const key = keyOf(charge);
    const group = groups.get(key);
    if (group) group.push(charge);
    else groups.set(key, [charge]);
  }
  return groups;
}

/** Such as 2026-03-31, in local time. */
export function localDateOf(time: Date): string {
  return dateOf(dayOf(time));
}

function dayOf(date: Date): number {
  return Math.floor((date.getTime() - date.getTimezoneOffset() * MINUTE_MS) / DAY_MS);
}

function dateOf(day: number): string {
  return new Date(day * DAY_MS).toISOString().slice(0, 10);
}
