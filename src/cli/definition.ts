/** What a command declares, for help, completion and the command reference. */
import { Cli, type CommandClass } from 'clipanion';
import type { Context } from './command.js';

export interface Flag {
  names: string[];
  takesValue: boolean;
  description: string;
}

function definitionOf(command: CommandClass<Context>) {
  const cli = Cli.from<Context>([command], { binaryName: 'backstory', enableColors: false });
  return cli.definitions()[0] ?? { usage: '', options: [] };
}

/** Its words and operands, such as `backstory view <id>`. */
export function usageOf(command: CommandClass<Context>): string {
  return definitionOf(command).usage.trim();
}

export function flagsOf(command: CommandClass<Context>): Flag[] {
  return definitionOf(command).options.map(({ definition, description = '' }) => {
    const [names = '', value] = definition.split(' ');
    return { names: names.split(','), takesValue: value !== undefined, description };
  });
}

export function flagUsage({ names, takesValue }: Flag): string {
  return `${names.join(', ')}${takesValue ? ' <value>' : ''}`;
}
