import type { Command } from 'clipanion';
import { BackstoryCommand, type Context } from './command.js';
import { cliOf, commandNamed, wordsOf, type AnyCommand } from './definition.js';
import { misuseOf, unknownCommand } from './usage-errors.js';

export type Request =
  | { kind: 'version' }
  | { kind: 'overview' }
  | { kind: 'bare'; directory: string }
  | { kind: 'list'; commands: readonly AnyCommand[] }
  | { kind: 'help'; command: AnyCommand }
  | { kind: 'run'; command: Command<Context> };

const HELP_FLAGS = ['-h', '--help'];

/** Clipanion finds the command and reads its flags. Only what it lacks is added here. */
export function parseArguments(given: readonly string[], context: Context): Request {
  // As with git, `-C <dir>` may come before the command.
  const [directory, args] = given[0] === '-C' ? [given[1], given.slice(2)] : [undefined, given];
  const [first] = args;
  if (first === undefined) return { kind: 'bare', directory: directory ?? '.' };
  if (['--version', '-v', 'version'].includes(first)) return { kind: 'version' };
  const beforeOperands = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  if (first === 'help' || beforeOperands.some((arg) => HELP_FLAGS.includes(arg))) {
    const words = args.slice(first === 'help' ? 1 : 0).filter((arg) => !HELP_FLAGS.includes(arg));
    return helpOn(words, context.commands);
  }

  const family = context.commands.filter((command) => wordsOf(command)[0] === first);
  try {
    const command = cliOf(family).process([...args], context);
    if (directory && command instanceof BackstoryCommand) command.startIn(directory);
    return { kind: 'run', command };
  } catch {
    const command = commandNamed(args, family);
    if (command) throw misuseOf(command, args);
    const isGroup = family.some((each) => args.every((word, at) => wordsOf(each)[at] === word));
    if (isGroup) return { kind: 'list', commands: family };
    throw unknownCommand(args, context.commands);
  }
}

function helpOn(words: readonly string[], commands: readonly AnyCommand[]): Request {
  const [first] = words;
  if (first === undefined) return { kind: 'overview' };
  if (first === '--all' || first === '-a') return { kind: 'list', commands };
  const family = commands.filter((command) => wordsOf(command)[0] === first);
  if (family.length === 0) throw unknownCommand(words, commands);
  const command = commandNamed(words, family);
  return command ? { kind: 'help', command } : { kind: 'list', commands: family };
}
