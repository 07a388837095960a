/** What a command declares, for help, completion and the command reference. */
import { Cli, type CommandClass } from 'clipanion';
import type { Context } from './command.js';

export type AnyCommand = CommandClass<Context>;

export interface Flag {
  names: string[];
  takesValue: boolean;
  required: boolean;
  description: string;
}

/** Building a parser costs by the command, so each is given only those that can be meant. */
export function cliOf(commands: readonly AnyCommand[]): Cli<Context> {
  return Cli.from<Context>([...commands], { binaryName: 'backstory', enableColors: false });
}

function definitionOf(command: AnyCommand) {
  return cliOf([command]).definitions()[0] ?? { usage: '', options: [] };
}

/** Its words and operands, such as `backstory view <id>`. */
export function usageOf(command: AnyCommand): string {
  return definitionOf(command).usage.trim();
}

export function flagsOf(command: AnyCommand): Flag[] {
  return definitionOf(command).options.map(({ definition, description = '', required }) => {
    const [names = '', value] = definition.split(' ');
    return { names: names.split(','), takesValue: value !== undefined, required, description };
  });
}

export function flagUsage({ names, takesValue }: Flag): string {
  return `${names.join(', ')}${takesValue ? ' <value>' : ''}`;
}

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
