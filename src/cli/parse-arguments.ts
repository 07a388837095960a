import { Cli, type Command, type CommandClass } from 'clipanion';
import { messageOf, UsageError } from '../base/errors.js';
import type { Context } from './command.js';
import { flagsOf } from './definition.js';
import { nearest } from './nearest.js';

export type AnyCommand = CommandClass<Context>;

export type Request =
  | { kind: 'version' }
  | { kind: 'overview'; commands: readonly AnyCommand[] }
  | { kind: 'help'; command: AnyCommand }
  | { kind: 'run'; command: Command<Context> };

const HELP_FLAGS = ['-h', '--help'];

export function wordsOf(command: AnyCommand): string[] {
  return command.paths?.[0] ?? [];
}

/** The one with the longest name that `words` start with. */
export function commandNamed(words: readonly string[], commands: readonly AnyCommand[]) {
  return commands
    .filter((each) => wordsOf(each).every((word, position) => words[position] === word))
    .sort((a, b) => wordsOf(b).length - wordsOf(a).length)
    .at(0);
}

/** Works out which command is meant. Its own flags are left to clipanion. */
export function parseArguments(given: readonly string[], context: Context): Request {
  const { commands } = context;
  // As with git, `-C <dir>` may come before the command.
  const leading = given[0] === '-C' ? given.slice(0, 2) : [];
  const asksForHelp = given[leading.length] === 'help';
  const args = given.slice(leading.length + Number(asksForHelp));
  const [first] = args;
  if (first === undefined || HELP_FLAGS.includes(first)) return { kind: 'overview', commands };
  if (['--version', '-v', 'version'].includes(first)) return { kind: 'version' };

  const flagsEnd = args.includes('--') ? args.indexOf('--') : args.length;
  const wantsHelp = asksForHelp || args.slice(0, flagsEnd).some((arg) => HELP_FLAGS.includes(arg));
  const family = commands.filter((command) => wordsOf(command)[0] === first);
  const command = commandNamed(args, family);

  if (!command) {
    const namesGroup = family.some((each) => args.every((word, at) => wordsOf(each)[at] === word));
    if (namesGroup || (family.length > 0 && wantsHelp)) {
      return { kind: 'overview', commands: family };
    }
    const name = args.slice(0, wordsMeant(args, family)).join(' ');
    const help = family.length > 0 ? `backstory help ${first}` : 'backstory help';
    const documented = commands.filter(({ usage }) => usage).map((each) => wordsOf(each).join(' '));
    const meant = nearest(name, documented);
    const hint = meant ? ` Did you mean "${meant}"?` : '';
    throw new UsageError(`"${name}" is not a backstory command.${hint}`, `See them all: ${help}`);
  }
  if (wantsHelp) return { kind: 'help', command };

  const name = wordsOf(command);
  const ordered = [...name, ...leading, ...args.slice(name.length)];
  return { kind: 'run', command: parse(command, ordered, context) };
}

/** The words that start a command's name, and the first that does not. */
function wordsMeant(args: readonly string[], family: readonly AnyCommand[]): number {
  const shared = family.map((each) => wordsOf(each).findIndex((word, at) => args[at] !== word));
  return Math.max(0, ...shared) + 1;
}

function parse(command: AnyCommand, args: string[], context: Context): Command<Context> {
  // Building the parser costs by the command, so it is given only the one that was named.
  const cli = Cli.from<Context>([command], { binaryName: 'backstory' });
  try {
    return cli.process(args, context);
  } catch (error) {
    const [cause = ''] = messageOf(error).split('\n');
    const name = wordsOf(command).join(' ');
    const lacksOperand = cause.startsWith('Not enough positional arguments');
    const unknownFlag = /^(?:Unsupported|Invalid) option name \("([^="]*)/.exec(cause)?.[1];
    const extra = /^Extraneous positional argument \((".*")\)/.exec(cause)?.[1];
    let problem = extra ? `${name} has no use for the argument ${extra}.` : cause;
    if (lacksOperand) problem = `${name} needs ${requiredOperands(cli)}.`;
    const names = flagsOf(command).flatMap((flag) => flag.names);
    if (unknownFlag && !names.includes(unknownFlag))
      problem = `${name} has no option ${unknownFlag}.${flagHint(unknownFlag, names)}`;
    throw new UsageError(problem, `See how to use it: backstory help ${name}`);
  }
}

function flagHint(typed: string, names: readonly string[]): string {
  const bare = (flag: string) => flag.replace(/^-+/, '');
  const meant = nearest(bare(typed), names.filter((name) => name.startsWith('--')).map(bare));
  return meant ? ` Did you mean --${meant}?` : '';
}

function requiredOperands(cli: Cli<Context>): string {
  const usage = cli.definitions()[0]?.usage ?? '';
  return usage.match(/<[^-][^>]*>/g)?.join(' and ') ?? 'an argument';
}
