import { counted, oneLine } from '../base/text.js';
import type { Digest, DigestGroup, Totals } from '../insight/digest.js';
import { paragraph } from '../review/formats/markdown.js';
import { bar, reportWidth, rightAligned, sparkline } from './charts.js';
import { columns, section } from './layout.js';
import type { Surface } from './output.js';
import { byOutcome, pieceLines, pieceMarkdown, varyingIn } from './pieces.js';
import { localTime, workTime } from './values.js';

const BAR_WIDTH = 20;
const PIECES_SHOWN = 8;
const PIECES_WRITTEN = 20;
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
  const layout = { varying: varyingIn(digest.work), colours, width: width - 2 };
  const work = byOutcome(digest.work).flatMap(({ heading, pieces }) => {
    const more = pieces.length - PIECES_SHOWN;
    return section(colours.bold(`${heading} (${pieces.length})`), [
      ...pieces.slice(0, PIECES_SHOWN).flatMap((piece) => pieceLines(piece, layout)),
      ...(more > 0 ? [colours.dim(`and ${more} more, which --json lists`)] : []),
    ]);
  });
  return [
    colours.bold(`Digest, ${periodOf(digest)}`),
    ...totalsLines(digest),
    `By day  ${sparkline(digest.daily, width - 8)}`,
    ...work,
    ...chart('By type', digest.types),
    ...chart('By area', digest.areas),
    ...chart('By person', digest.people),
    ...chart('By project', digest.projects),
  ];
}

export function digestMarkdown(digest: Digest): string[] {
  if (isEmpty(digest)) return [nothingIn(digest)];
  const size = ({ sessions, before, minutes }: DigestGroup) =>
    [counted(sessions, 'session'), change(sessions, before), workTime(minutes)]
      .filter(Boolean)
      .join(', ');
  const varying = varyingIn(digest.work);
  const work = byOutcome(digest.work).flatMap(({ heading, pieces }) => [
    ...['', `## ${heading} (${pieces.length})`, ''],
    ...pieces.slice(0, PIECES_WRITTEN).flatMap((piece) => pieceMarkdown(piece, varying)),
    ...(pieces.length > PIECES_WRITTEN ? [`- and ${pieces.length - PIECES_WRITTEN} more`] : []),
  ]);
  const sizes = (title: string, groups: readonly DigestGroup[]) => [
    ...['', `## ${title}`, ''],
    ...groups.slice(0, GROUPS_SHOWN).map((group) => `- ${paragraph(group.name)}: ${size(group)}`),
  ];
  return [
    `# Digest, ${periodOf(digest)}`,
    '',
    ...totalsLines(digest),
    ...work,
    ...sizes('Types', digest.types),
    ...sizes('Areas', digest.areas),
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
