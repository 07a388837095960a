import { abbreviated, counted, oneLine } from '../../base/text.js';
import {
  CAVEAT,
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
} from './outline.js';

/** Lets a bot find its own comment again. */
export const COMMENT_MARK = '<!-- backstory-review -->';

/** GitHub takes a comment of 65,536 characters. */
const LONGEST_REPORT = 60_000;
const LONGEST_TEXT = 400;
const PROBLEMS_SHOWN = 5;
const ZERO_WIDTH_SPACE = '\u200b';

export function reviewMarkdown(report: Report): string {
  const { problems } = report;
  const readFirst = readingOrder(report);
  const opening = [
    `${COMMENT_MARK}\n### Backstory review: ${headline(report)}`,
    [coverage(report), ...costNote(report)].join(' '),
    ...section(
      'Not read',
      problems.slice(0, PROBLEMS_SHOWN).map((problem) => `- Warning: ${prose(problem)}`),
    ),
    ...storySections(report).flatMap(({ title, lines }) => section(title, lines.map(storyItem))),
    ...section(
      'Read first',
      readFirst.map(({ path, why }) => `1. ${code(path)} (${why})`),
    ),
  ];

  const groups = groupFindings(shownFindings(report));
  let room = LONGEST_REPORT - opening.join('\n\n').length;
  const shown = groups.filter((group) => (room -= itemOf(group).length + 1) > 0);
  const items = (isNote: boolean) =>
    shown.filter(({ level }) => (level === 'note') === isNote).map(itemOf);
  const notes = items(true);
  const closing = [
    ...section('Findings', items(false)),
    ...(notes.length > 0
      ? [
          `<details><summary>${counted(notes.length, 'note')}</summary>`,
          notes.join('\n'),
          '</details>',
        ]
      : []),
    ...(shown.length < groups.length
      ? [`${counted(groups.length - shown.length, 'more finding')} did not fit.`]
      : []),
    `<sub>${CAVEAT}</sub>`,
  ];
  return `${[...opening, ...closing].join('\n\n')}\n`;
}

function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [`#### ${title}`, lines.join('\n')] : [];
}

function storyItem({ text, isCode, aside }: StoryLine): string {
  return `- ${isCode ? code(text) : prose(text)}${aside ? ` (${prose(aside)})` : ''}`;
}

function itemOf(group: FindingGroup): string {
  const { level, rule, message, quote, session, places } = group;
  const where = places.length > 0 ? ` in ${placesOf(group, code)}` : '';
  const evidence = quote
    ? `\n  - ${code(quote)}${session ? ` (session ${code(abbreviated(session))})` : ''}`
    : '';
  return `- **${level}** \`${rule}\`${where}: ${prose(message)}${evidence}`;
}

/** Hosts find mentions, references and links after rendering, so escaping alone does not stop them. */
export function prose(text: string): string {
  return unlinked(oneLine(text, LONGEST_TEXT))
    .replace(
      /(?<=[#!~%$&])(?=[\w"])|(?<=\bGH)(?=-\d)|(?<=:)(?=\/\/|\w+:)|(?<=www)(?=\.)/gi,
      ZERO_WIDTH_SPACE,
    )
    .replace(/[\\`*_[\]|~$]/g, '\\$&')
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
}

/** For the start of a line or an item, where more characters have a meaning. */
export function paragraph(text: string): string {
  return prose(text).replace(/^[-+#=]|(?<=^\d+)[.)]/, '\\$&');
}

export function code(text: string): string {
  const inner = unlinked(oneLine(text, LONGEST_TEXT))
    .replaceAll('`', "'")
    .replaceAll('<', `<${ZERO_WIDTH_SPACE}`);
  return `\`${inner || ' '}\``;
}

function unlinked(text: string): string {
  return text.replace(/@|#(?=#\[)/g, `$&${ZERO_WIDTH_SPACE}`);
}
