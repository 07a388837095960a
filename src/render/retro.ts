import { nameOf } from '../base/identity.js';
import { abbreviated, counted, oneLine } from '../base/text.js';
import { withoutBugReports, type Retro } from '../insight/retro/assess.js';
import { bar, reportWidth, rightAligned } from './charts.js';
import { columns, section } from './layout.js';
import type { Surface } from './output.js';
import { duration, localTime } from './values.js';

const BAR_WIDTH = 20;
const ROWS_SHOWN = 6;

export function retroLines(retro: Retro, { colours, width: available }: Surface): string[] {
  const width = reportWidth(available) - 2;
  const line = (text: string, indent = 0) =>
    ' '.repeat(indent) + oneLine(text.slice(0, 2000), width - indent);
  const listing = <Item>(
    title: string,
    items: readonly Item[],
    linesOf: (item: Item) => string[],
  ) => {
    const rest =
      items.length > ROWS_SHOWN ? [colours.dim(`and ${items.length - ROWS_SHOWN} more`)] : [];
    return section(colours.bold(title), [...items.slice(0, ROWS_SHOWN).flatMap(linesOf), ...rest]);
  };
  const most = retro.effort[0]?.minutes ?? 0;
  const effort = retro.effort.map(({ activity, minutes }) => [
    activity,
    duration(minutes),
    bar(minutes, most, BAR_WIDTH),
  ]);
  const parts = retro.healthParts.map(({ points, why }) => [`-${points}`, why]);

  return [
    colours.bold(line(retro.intent)),
    `${colours.cyan(oneLine(abbreviated(retro.id)))}  ${oneLine(nameOf(retro.author))}, ${localTime(retro.date)}`,
    ...section(
      colours.bold(`Health ${retro.health}/100`),
      parts.length > 0
        ? columns(rightAligned(parts, 0))
        : ['Nothing went wrong that a record can show.'],
    ),
    ...listing(
      'Failure loops',
      retro.failureLoops,
      ({ command, attempts, error, minutes, fix }) => [
        line(`${attempts} attempts, ${duration(minutes)}: ${command}`),
        line(`error: ${error}`, 2),
        line(`fix: ${fix ?? 'none was seen'}`, 2),
      ],
    ),
    ...listing('Corrections', withoutBugReports(retro), ({ prompt, after }) => [
      line(`"${prompt}"`),
      colours.dim(line(`after the agent ${after}`, 2)),
    ]),
    ...listing(
      'Bug reports, which cost no health',
      retro.corrections.filter(({ isBugReport }) => isBugReport),
      ({ prompt }) => [line(`"${prompt}"`)],
    ),
    ...listing('Reverted', retro.reverted, ({ path, how, lines }) => [
      line(`${path}: ${how} (${counted(lines, 'line')})`),
    ]),
    ...listing('Churn', retro.churn, ({ path, edits, rewritten }) => [
      line(`${path}: ${edits} edits, ${rewritten} of its own lines rewritten`),
    ]),
    ...listing('Collisions', retro.collisions, ({ path, session, author, minutesApart }) => [
      line(
        `${path}: also edited by ${abbreviated(session)} (${nameOf(author)}), ${duration(minutesApart)} apart`,
      ),
    ]),
    ...section(colours.bold('Effort'), columns(rightAligned(effort, 1))),
    ...listing('Drafts, for "backstory learn accept <id>"', retro.learnings, ({ id, text }) => [
      `${colours.cyan(id)}  ${oneLine(text, width - 11)}`,
    ]),
  ];
}

/** Several sessions: a row each, and then the details of those that have any. */
export function retrosLines(retros: readonly Retro[], out: Surface): string[] {
  const rows = retros.map(({ id, health, failureLoops, corrections, intent }) => [
    out.colours.cyan(oneLine(abbreviated(id))),
    ...[health, failureLoops.length, withoutBugReports({ corrections }).length].map(String),
    oneLine(intent),
  ]);
  const table = columns(
    rightAligned([['ID', 'HEALTH', 'LOOPS', 'CORRECTIONS', 'INTENT'], ...rows], 1, 2, 3),
    reportWidth(out.width),
  );
  const troubled = retros
    .filter(({ health, collisions }) => health < 100 || collisions.length > 0)
    .sort((a, b) => a.health - b.health);
  return [...table, ...troubled.flatMap((retro) => ['', '', ...retroLines(retro, out)])];
}
