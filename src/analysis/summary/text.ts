import { counted, listed, oneLine } from '../../base/text.js';
import { COMMAND_KINDS } from '../../events/schema.js';
import { reviewNotes } from './review-notes.js';
import { FILE_CATEGORIES, type Summary } from './schema.js';

export { reviewNotes, type ReviewNote } from './review-notes.js';

const WIDTH = 100;
const FILES_SHOWN = 20;
const COMMANDS_SHOWN = 4;
const ERRORS_SHOWN = 5;
const COMMITS_SHOWN = 20;
const TOOLS_SHOWN = 8;

/** The text of summary.txt. Long lists are cut; summary.json has them whole. */
export function summaryText(summary: Summary): string {
  const blocks = [
    [oneLine(summary.session.intent)],
    [oneLine(summary.session.summary)],
    facts(summary),
    section('Changes', changeLines(summary)),
    section('Tools', toolLines(summary)),
    section('Commands', commandLines(summary)),
    section('Errors', errorLines(summary)),
    section('Commits', commitLines(summary)),
    section(
      'Review hints',
      reviewNotes(summary).map(({ level, text }) => `${level.padEnd(4)}  ${text}`),
    ),
  ];
  return `${blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;
}

function section(title: string, lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : [title, ...lines.map((line) => `  ${line}`)];
}

function withRest(lines: readonly string[], total: number): string[] {
  return total > lines.length ? [...lines, `… and ${total - lines.length} more`] : [...lines];
}

function facts({ session, scope, activity }: Summary): string[] {
  const start = `${session.start.slice(0, 16).replace('T', ' ')} UTC`;
  const paused = session.active_minutes < session.duration_minutes;
  const length = `${session.duration_minutes} min${paused ? ` (${session.active_minutes} active)` : ''}`;
  const fields: [string, string][] = [
    ['Session', `${session.id} (${session.agent})`],
    ['Name', session.title ?? ''],
    ['Author', session.author],
    ['Branch', session.branch ?? ''],
    ['Time', `${start}, ${length}, ${counted(session.turns, 'turn')}`],
    [
      'Rewound',
      activity.rewinds ? `${counted(activity.rewinds, 'time')}; that work is left out here` : '',
    ],
    ['Type', session.type],
    ['Risk', session.risk],
    ['Scope', scope.join(', ')],
  ];
  return fields
    .filter(([, value]) => value !== '')
    .map(([label, value]) => `${label.padEnd(8)} ${oneLine(value)}`);
}

function changeLines({ changes }: Summary): string[] {
  return FILE_CATEGORIES.flatMap((category) => {
    const total = changes.summary[category] ?? 0;
    if (total === 0) return [];
    const lines = changes.files
      .filter((file) => file.category === category)
      .slice(0, FILES_SHOWN)
      .map(
        (file) =>
          `${oneLine(file.path)}  ${oneLine(file.editSummary)}${file.ignored ? ' (ignored by git)' : ''}`,
      );
    return section(`${category} (${total})`, withRest(lines, total));
  });
}

function toolLines({ activity, omitted }: Summary): string[] {
  const tools = Object.entries(activity.tools).map(
    ([name, calls]) => `${oneLine(name, 60)} ${calls}`,
  );
  if (tools.length === 0) return [];
  return [listed(tools, TOOLS_SHOWN, tools.length + (omitted?.tools ?? 0))];
}

function commandLines({ activity }: Summary): string[] {
  return COMMAND_KINDS.flatMap((kind) => {
    const commands = activity.commands[kind];
    const lines = commands.slice(0, COMMANDS_SHOWN).map((command) => oneLine(command, WIDTH - 4));
    return section(`${kind} (${commands.length})`, withRest(lines, commands.length));
  });
}

function errorLines({ activity, omitted }: Summary): string[] {
  const shown = activity.errors.slice(-ERRORS_SHOWN);
  const lines = shown.flatMap(({ tool, command, path, message }) => [
    oneLine(command ?? `${tool} ${path ?? ''}`, WIDTH - 2),
    `  ${oneLine(message, WIDTH - 4)}`,
  ]);
  const rest = activity.errors.length + (omitted?.errors ?? 0) - shown.length;
  return rest > 0 ? [`… ${counted(rest, 'earlier error')}`, ...lines] : lines;
}

function commitLines({ commits, omitted }: Summary): string[] {
  const lines = commits
    .slice(0, COMMITS_SHOWN)
    .map(({ sha, subject }) => oneLine(`${sha.slice(0, 7)} ${subject}`, WIDTH - 2));
  return withRest(lines, commits.length + (omitted?.commits ?? 0));
}
