import { nameOf } from '../base/identity.js';
import { abbreviated, counted, oneLine } from '../base/text.js';
import type { Digest, DigestGroup, Totals } from '../insight/digest.js';
import { prose } from '../review/formats/markdown.js';
import { bar, reportWidth, rightAligned, sparkline } from './charts.js';
import { columns, indented, section } from './layout.js';
import type { Surface } from './output.js';
import { localTime, workTime } from './values.js';

const BAR_WIDTH = 20;
const ITEMS_PER_TYPE = 4;
const GROUPS_SHOWN = 8;

export function digestLines(digest: Digest, { colours, width: available }: Surface): string[] {
  const width = reportWidth(available);
  if (isEmpty(digest)) return [nothingIn(digest)];
  const chart = (title: string, groups: readonly DigestGroup[]) => {
    const most = groups[0]?.sessions ?? 0;
    const rows = groups
      .slice(0, GROUPS_SHOWN)
      .map((group) => [
        oneLine(group.name, 30),
        String(group.sessions),
        change(group.sessions, group.before),
        workTime(group.minutes),
        bar(group.sessions, most, BAR_WIDTH),
      ]);
    return groups.length > 1
      ? section(colours.bold(title), columns(rightAligned(rows, 1, 2, 3)))
      : [];
  };
  const work = digest.types
    .filter(({ items }) => items.length > 0)
    .flatMap(({ name, items }) => {
      const rows = items
        .slice(0, ITEMS_PER_TYPE)
        .map(({ id, area, intent }) => [
          colours.cyan(oneLine(abbreviated(id))),
          oneLine(area, 14).padEnd(14),
          oneLine(intent),
        ]);
      const rest =
        items.length > ITEMS_PER_TYPE
          ? [colours.dim(`and ${items.length - ITEMS_PER_TYPE} more`)]
          : [];
      return [name, ...indented([...columns(rows, width - 4), ...rest])];
    });
  return [
    colours.bold(`Digest, ${periodOf(digest)}`),
    ...totalsLines(digest),
    `By day  ${sparkline(digest.daily, width - 8)}`,
    ...chart('By type', digest.types),
    ...chart('By area', digest.areas),
    ...chart('By person', digest.people),
    ...chart('By project', digest.projects),
    ...section(colours.bold('What was worked on'), work),
  ];
}

export function digestMarkdown(digest: Digest): string[] {
  if (isEmpty(digest)) return [nothingIn(digest)];
  const size = ({ sessions, before, minutes }: DigestGroup) =>
    [counted(sessions, 'session'), change(sessions, before), workTime(minutes)]
      .filter(Boolean)
      .join(', ');
  const work = digest.types
    .filter(({ items }) => items.length > 0)
    .flatMap((type) => [
      '',
      `## ${type.name} (${size(type)})`,
      '',
      ...type.items
        .slice(0, 2 * ITEMS_PER_TYPE)
        .map(
          ({ area, intent, author }) =>
            `- **${prose(area)}**: ${prose(intent)} (${prose(nameOf(author))})`,
        ),
      ...(type.items.length > 2 * ITEMS_PER_TYPE
        ? [`- and ${type.items.length - 2 * ITEMS_PER_TYPE} more`]
        : []),
    ]);
  const areas = digest.areas
    .slice(0, GROUPS_SHOWN)
    .map((area) => `- ${prose(area.name)}: ${size(area)}`);
  return [
    `# Digest, ${periodOf(digest)}`,
    '',
    ...totalsLines(digest),
    ...work,
    '',
    '## Areas',
    '',
    ...areas,
  ];
}

function isEmpty({ totals, previous }: Digest): boolean {
  return totals.sessions + (previous?.sessions ?? 0) === 0;
}

function nothingIn(digest: Digest): string {
  return `No sessions from ${periodOf(digest)}. For a longer period, add --since "1 month".`;
}

export function periodOf({ from, to }: Digest): string {
  return `${localTime(from).slice(0, 10)} to ${localTime(to).slice(0, 10)}`;
}

export function totalsLines({ totals, previous }: Digest): string[] {
  const amount = (field: keyof Totals, noun: string, plural?: string) => {
    const difference = change(totals[field], previous?.[field]);
    return counted(totals[field], noun, plural) + (difference ? ` (${difference})` : '');
  };
  return [
    `${amount('sessions', 'session')} by ${amount('people', 'person', 'people')}, ${workTime(totals.minutes)} of work.`,
    `${amount('files', 'file')} changed, ${amount('commits', 'commit')}, ${amount('errors', 'failed step')}, ${amount('corrections', 'correction')}.`,
  ];
}

function change(now: number, before: number | undefined): string {
  if (before === undefined) return '';
  return now === before ? '±0' : `${now > before ? '+' : ''}${now - before}`;
}
