import { Cli } from 'clipanion';
import { CATEGORY, type Context } from './command.js';
import type { Colours } from './output.js';
import { wordsOf, type AnyCommand } from './parse-arguments.js';
import { columns, indented } from './render/layout.js';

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
  const cli = Cli.from<Context>([command], { binaryName: 'backstory', enableColors: false });
  const [{ usage, options } = { usage: '', options: [] }] = cli.definitions();
  const { description = '', details, examples = [] } = command.usage ?? {};
  const flags = options.map(({ definition, description }) => [
    definition.replaceAll('#0', '<value>').replace(',', ', '),
    description ?? '',
  ]);
  const paragraphs = details?.trim().split('\n') ?? [];
  return [
    `${description}.`,
    '',
    `Usage: ${usage.trim()} [options]`,
    ...(details ? ['', ...paragraphs.map((line) => line.trim())] : []),
    '',
    colours.bold('Options'),
    ...indented(columns(flags)),
    '',
    colours.bold('Examples'),
    ...indented(examples.flatMap(([what, line]) => [colours.dim(`# ${what}`), line])),
  ];
}
