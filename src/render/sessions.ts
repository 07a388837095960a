import type { Risk } from '../analysis/summary/schema.js';
import { nameOf } from '../base/identity.js';
import { oneLine } from '../base/text.js';
import type { SessionRecord } from '../store/index/record.js';
import { columns } from './layout.js';
import type { Colours, Output } from './output.js';
import { duration, localTime, shortIds } from './values.js';

const AUTHOR_WIDTH = 16;

/** A row a session. The agent and the author are shown only where they differ. */
export function sessionTable(records: readonly SessionRecord[], { colours, width }: Output) {
  const shortId = shortIds(records.map(({ id }) => id));
  const varies = (field: 'agent' | 'author') =>
    records.some((record) => record[field] !== records[0]?.[field]);
  const fields: [title: string, cell: (record: SessionRecord) => string, shown?: boolean][] = [
    ['ID', ({ id }) => colours.cyan(oneLine(shortId(id)))],
    ['STARTED', ({ date }) => localTime(date)],
    ['TIME', (record) => duration(record.duration)],
    ['AGENT', ({ agent }) => agent, varies('agent')],
    ['AUTHOR', ({ author }) => oneLine(nameOf(author), AUTHOR_WIDTH), varies('author')],
    ['TYPE', ({ type }) => type],
    ['RISK', ({ risk }) => paintRisk(risk, colours)],
    ['FILES', ({ files, moreFiles = 0 }) => String(files.length + moreFiles)],
    ['INTENT', (record) => headlineOf(record)],
  ];
  const shown = fields.filter(([, , isShown = true]) => isShown);
  const rows = records.map((record) => shown.map(([, cell]) => cell(record)));
  const [titles = '', ...lines] = columns([shown.map(([title]) => title), ...rows], width);
  return [colours.dim(titles), ...lines];
}

function paintRisk(risk: Risk, colours: Colours): string {
  if (risk === 'low') return risk;
  return risk === 'high' ? colours.red(risk) : colours.yellow(risk);
}

/** Colours the text of summary.txt: its title, its headings and the levels of its hints. */
export function paintSummary(text: string, colours: Colours): string {
  return text
    .trimEnd()
    .replace(/^.*|(?<=\n\n)\S.*(?=\n {2})/g, (heading) => colours.bold(heading))
    .replace(/(?<=\n {2})warn(?= {2})/g, (level) => colours.yellow(level))
    .replace(/(?<=\n {2})ok(?= {4})/g, (level) => colours.green(level));
}

/** What it was for, after the name that a person gave it. */
export function headlineOf({ title, intent }: { title?: string; intent: string }): string {
  return oneLine(title ? `${title}: ${intent}` : intent);
}
