import { abbreviated, counted, oneLine } from '../base/text.js';
import {
  costNote,
  coverage,
  groupFindings,
  headline,
  placesOf,
  readingOrder,
  shownFindings,
  storySections,
  type FindingGroup,
  type Report,
  type StoryLine,
} from '../review/formats/outline.js';
import { columns, section } from './layout.js';
import type { Colours, Output } from './output.js';

/** So that the report fits one screen. */
const FINDINGS_SHOWN = 10;

export function reviewLines(report: Report, { colours }: Output): string[] {
  const { verdict } = report;
  const readFirst = readingOrder(report);
  const paint = {
    pass: colours.green,
    warn: colours.yellow,
    fail: colours.red,
    'no-evidence': colours.yellow,
  }[verdict];
  const more = (count: number, noun: string) =>
    count > 0
      ? [colours.dim(`and ${counted(count, `more ${noun}`)}; see --format markdown or --json`)]
      : [];

  const storyLine = ({ text, aside }: StoryLine) =>
    aside ? `${oneLine(text)}  ${colours.dim(`(${oneLine(aside)})`)}` : oneLine(text);
  const groups = groupFindings(shownFindings(report));
  return [
    `${colours.bold('Review:')} ${paint(headline(report))}`,
    coverage(report),
    ...costNote(report),
    ...storySections(report).flatMap(({ title, lines }) =>
      section(colours.bold(title), lines.map(storyLine)),
    ),
    ...section(
      colours.bold('Read first'),
      columns(readFirst.map(({ path, why }) => [oneLine(path), why])),
    ),
    ...section(colours.bold('Findings'), [
      ...groups.slice(0, FINDINGS_SHOWN).flatMap((group) => findingLines(group, colours)),
      ...more(groups.length - FINDINGS_SHOWN, 'finding'),
    ]),
  ];
}

function findingLines(group: FindingGroup, colours: Colours): string[] {
  const { level, rule, message, quote, session } = group;
  const paint = { error: colours.red, warning: colours.yellow, note: colours.dim }[level];
  const heading =
    `${paint(level.padEnd(7))}  ${rule}  ${placesOf(group, (place) => oneLine(place))}`.trimEnd();
  const source = session ? colours.dim(`  (${oneLine(abbreviated(session))})`) : '';
  return [
    heading,
    `         ${oneLine(message)}`,
    ...(quote ? [`         > ${oneLine(quote)}${source}`] : []),
  ];
}
