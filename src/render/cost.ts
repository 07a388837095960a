import {
  atApiPrices,
  dollars,
  leftOut,
  markedDollars,
  withEstimate,
  type Amount,
} from '../base/dollars.js';
import { nameOf } from '../base/identity.js';
import { counted, oneLine } from '../base/text.js';
import type { PlanComparison } from '../insight/cost/plan.js';
import type { Cost, CostGroup } from '../insight/cost/report.js';
import type { Spend, Tokens } from '../insight/cost/spend.js';
import { bar, reportWidth, rightAligned, sparkline } from './charts.js';
import { columns } from './layout.js';
import type { Output } from './output.js';
import { shortIds } from './values.js';

const KINDS = ['input', 'output', 'cacheRead', 'cacheWrite'] as const;
const HEADINGS = ['Input', 'Output', 'Cache read', 'Cache write', 'Cost'];
/** What the columns of figures take, with their gaps. */
const FIGURES_WIDTH = 53;
const BAR_WIDTH = 16;
const NAME_WIDTH = { least: 12, most: 40 };
const GROUPS_SHOWN = 20;
const DAYS_SHOWN = 31;

export function costLines(cost: Cost, { colours, width: available }: Output): string[] {
  const width = reportWidth(available);
  const { from, to, sessions, plan } = cost;
  const daily = cost.daily.map((usd, day) => usd + (cost.dailyEstimated[day] ?? 0));
  if (from === null || to === null) return ['No token usage is recorded for that.', ...gaps(cost)];
  const total = withEstimate(totalOf(cost)) === null ? 'No price is known' : atApiPrices(cost);
  const [heading = '', ...rows] = table(cost, width);
  const notes = [...(plan ? planLines(plan) : []), ...gaps(cost)];
  return [
    colours.bold(`Cost, ${from === to ? from : `${from} to ${to}`}`),
    `${total}, for ${counted(sessions, 'session')}.`,
    ...(daily.length > 1 ? [`By day  ${sparkline(daily, width - 8)}`] : []),
    '',
    colours.bold(heading),
    ...rows,
    ...(notes.length > 0 ? ['', ...notes] : []),
  ];
}

function table(cost: Cost, width: number): string[] {
  const { by, groups, main, subagents } = cost;
  const shown = by === 'day' ? groups.slice(-DAYS_SHOWN) : groups.slice(0, GROUPS_SHOWN);
  const room = Math.min(NAME_WIDTH.most, Math.max(NAME_WIDTH.least, width - FIGURES_WIDTH));
  const label = labeller(cost);
  const hasSubagents = KINDS.some((kind) => subagents[kind] > 0);
  const rows = [
    [by.charAt(0).toUpperCase() + by.slice(1), ...HEADINGS],
    ...shown.map((group) => [oneLine(label(group), room), ...figures(together(group, group))]),
    ['Total', ...figures(together(cost, totalOf(cost)))],
    ...(hasSubagents
      ? [
          ['  main thread', ...figures(main)],
          ['  sub-agents', ...figures(subagents)],
        ]
      : []),
  ];
  const sums = shown.map((group) => withEstimate(group) ?? 0);
  const dearest = Math.max(...sums);
  const aligned = rightAligned(rows, 1, 2, 3, 4, 5).map((row) => [...row, '']);
  const lines = columns(aligned).map((line, position) => {
    const barWidth = Math.min(BAR_WIDTH, width - line.length - 2);
    const usd = sums[position - 1] ?? 0;
    return barWidth > 0 ? `${line}  ${bar(usd, dearest, barWidth)}`.trimEnd() : line;
  });
  const hidden = groups.length - shown.length;
  if (hidden > 0) {
    const rest = by === 'day' ? counted(hidden, 'earlier day') : `${hidden} more`;
    lines.splice(shown.length + 1, 0, `and ${rest}; see --json`);
  }
  return lines;
}

function labeller({ by, groups }: Cost): (group: CostGroup) => string {
  if (by === 'author') return ({ name }) => nameOf(name);
  if (by !== 'session') return ({ name }) => name;
  const shortId = shortIds(groups.map(({ name }) => name));
  return ({ name, intent = '' }) => `${shortId(name)} ${intent}`;
}

function totalOf({ groups, totalUsd, estimatedUsd }: Cost): Amount {
  return { usd: groups.every(({ usd }) => usd === null) ? null : totalUsd, estimatedUsd };
}

function together({ main, subagents }: Spend, { usd, estimatedUsd }: Amount): Tokens {
  const tokens = { ...main, usd, estimatedUsd };
  for (const kind of KINDS) tokens[kind] += subagents[kind];
  return tokens;
}

function figures(tokens: Tokens): string[] {
  const price = markedDollars(tokens) ?? 'unpriced';
  return [...KINDS.map((kind) => tokenCount(tokens[kind])), price];
}

function tokenCount(count: number): string {
  if (count < 1000) return String(count);
  if (count < 999_950) return `${(count / 1e3).toFixed(1)}K`;
  return count < 999_950_000 ? `${(count / 1e6).toFixed(1)}M` : `${(count / 1e9).toFixed(1)}B`;
}

function planLines(plan: PlanComparison): string[] {
  const { monthlyUsd, people, days, usd, estimatedSavedUsd } = plan;
  const savedUsd = estimatedSavedUsd ?? plan.savedUsd;
  const mark = estimatedSavedUsd === undefined ? '' : 'an estimated ';
  const scope = `${counted(people, 'person', 'people')} over ${counted(days, 'day')}`;
  return [
    `A plan of ${dollars(monthlyUsd)} a month comes to ${dollars(usd)} for ${scope}.`,
    `That is ${mark}${dollars(Math.abs(savedUsd))} ${savedUsd < 0 ? 'more' : 'less'} than paying by the token.`,
  ];
}

function gaps(cost: Cost): string[] {
  const { unpriced, estimated, uncounted } = cost;
  const lines = estimated.map(
    ({ model, like }) =>
      `~ ${oneLine(model)} has no known price, and is estimated from ${oneLine(like)}.`,
  );
  const names = leftOut(cost).map((model) => oneLine(model));
  if (names.length > 0) lines.push(`Unpriced, and left out of the dollars: ${names.join(', ')}.`);
  if (unpriced.length > 0) {
    lines.push(
      'Get newer prices with `backstory cost --update-prices`, or give them under "prices:" in .backstory.yml.',
    );
  }
  if (uncounted > 0) lines.push(`No token counts were found for ${counted(uncounted, 'session')}.`);
  return lines;
}
