import { columns, indented } from '../render/layout.js';
import type { Colours } from '../render/output.js';
import { CATEGORY } from './command.js';
import { flagsOf, flagUsage, usageOf } from './definition.js';
import { wordsOf, type AnyCommand } from './parse-arguments.js';

const FIRST_STEPS = [
  ['backstory init', 'Record the agent sessions of this repository from now on'],
  ['backstory import', 'Add the sessions that came before'],
  ['backstory list', 'See what was done'],
  ['backstory help view', 'Learn about one command'],
];

/** The commands, grouped by task. */
export function overview(commands: readonly AnyCommand[], colours: Colours): string[] {
  const width = Math.max(...commands.map((command) => wordsOf(command).join(' ').length));
  const groups = Object.values(CATEGORY).flatMap((category) => {
    const lines = commands
      .filter(({ usage }) => usage?.category === category)
      .map((command) => {
        const name = wordsOf(command).join(' ').padEnd(width);
        return `${colours.cyan(name)}  ${command.usage?.description ?? ''}`;
      });
    return lines.length > 0 ? ['', colours.bold(category), ...indented(lines)] : [];
  });
  return [
    "Backstory keeps what coding agents did and learned in your repository's own git refs.",
    '',
    'Usage: backstory [-C <dir>] <command> [--json] [options]',
    ...groups,
    '',
    colours.bold('Examples'),
    ...indented(columns(FIRST_STEPS)),
  ];
}

export function commandHelp(command: AnyCommand, colours: Colours): string[] {
  const { description = '', details, examples = [] } = command.usage ?? {};
  const flags = flagsOf(command).map((flag) => [flagUsage(flag), flag.description]);
  const paragraphs = details?.trim().split('\n') ?? [];
  return [
    `${description}.`,
    '',
    `Usage: ${usageOf(command)} [options]`,
    ...(details ? ['', ...paragraphs.map((line) => line.trim())] : []),
    '',
    colours.bold('Options'),
    ...indented(columns(flags)),
    '',
    colours.bold('Examples'),
    ...indented(examples.flatMap(([what, line]) => [colours.dim(`# ${what}`), line])),
  ];
}
