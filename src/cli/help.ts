import { columns, indented } from '../render/layout.js';
import type { Colours } from '../render/output.js';
import { CATEGORY } from './command.js';
import { cliOf, commandNamed, wordsOf, type AnyCommand } from './definition.js';

/** The commands of daily use, by what a person wants to do. */
const DAILY = {
  'Start recording': ['init', 'import', 'doctor'],
  'See what was done': ['list', 'view', 'search', 'why'],
  'Keep a mistake from being made again': ['learn add', 'learn review'],
  'Work with your team': ['join', 'status', 'sync', 'review'],
};

const MORE_HELP = [
  ['backstory help <command>', 'Its options, with examples'],
  ['backstory help --all', 'Every command: cost, reports, handoffs, deleting and more'],
];

export function overview(commands: readonly AnyCommand[], colours: Colours): string[] {
  const groups = Object.entries(DAILY).map(([title, names]) => ({
    title,
    commands: names.flatMap((name) => commandNamed(name.split(' '), commands) ?? []),
  }));
  return [...page(groups, colours), '', ...columns(MORE_HELP)];
}

export function commandList(commands: readonly AnyCommand[], colours: Colours): string[] {
  const groups = Object.values(CATEGORY).map((title) => ({
    title,
    commands: commands.filter(({ usage }) => usage?.category === title),
  }));
  return [...page(groups, colours), '', ...columns(MORE_HELP.slice(0, 1))];
}

export function commandHelp(command: AnyCommand, colours: Colours): string[] {
  const options = { detailed: true, colored: colours.isColorSupported, prefix: '' };
  // Clipanion shows a flag's value as its number.
  const text = cliOf([command]).usage(command, options).replaceAll(' #0', ' … ');
  return text.trim().split(/ *\n/);
}

function page(groups: readonly { title: string; commands: AnyCommand[] }[], colours: Colours) {
  const nameOf = (command: AnyCommand) => wordsOf(command).join(' ');
  const width = Math.max(
    ...groups.flatMap(({ commands }) => commands.map((each) => nameOf(each).length)),
  );
  const lineOf = (command: AnyCommand) =>
    `${colours.cyan(nameOf(command).padEnd(width))}  ${command.usage?.description ?? ''}`;
  return [
    "Backstory keeps what coding agents did and learned in your repository's own git refs.",
    '',
    'Usage: backstory [-C <dir>] <command> [--json] [options]',
    ...groups
      .filter(({ commands }) => commands.length > 0)
      .flatMap(({ title, commands }) => [
        '',
        colours.bold(title),
        ...indented(commands.map(lineOf)),
      ]),
  ];
}
