import { getSystemErrorMap } from 'node:util';
import { Cli } from 'clipanion';
import { BackstoryError, hasCode, messageOf, UsageError } from '../base/errors.js';
import { locateCheckout } from '../git/locate.js';
import { Output } from '../render/output.js';
import { commandsFor } from './commands/everyday.js';
import { cliOf } from './definition.js';
import { commandHelp, commandList, overview } from './help.js';
import { parseArguments } from './parse-arguments.js';

declare const PACKAGE_VERSION: string;

export async function main(args: readonly string[]): Promise<void> {
  // A reader that has seen enough, such as `head`, is no failure.
  process.stdout.on('error', (error) => process.exit(hasCode(error, 'EPIPE') ? 0 : 1));
  const out = new Output(process.stdout);
  const err = new Output(process.stderr);
  try {
    process.exitCode = await run(args, out, err);
  } catch (error) {
    err.progress('');
    err.print(`${err.colours.red('error:')} ${causeOf(error)}`);
    if (error instanceof BackstoryError && error.nextStep) err.print(error.nextStep);
    if (process.env.BACKSTORY_DEBUG && error instanceof Error) err.print(error.stack ?? '');
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
}

/** Node's message about a file starts with a code, and names a system call. */
function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return messageOf(error);
  const { errno, path }: NodeJS.ErrnoException = error;
  const words = errno === undefined ? undefined : getSystemErrorMap().get(errno)?.[1];
  return path && words ? `${path}: ${words}.` : error.message;
}

async function run(args: readonly string[], out: Output, err: Output): Promise<number> {
  const commands = await commandsFor(args[0]);
  const context = { ...Cli.defaultContext, out, err, commands };
  const request = parseArguments(args, context);
  if (request.kind === 'version') {
    out.print(PACKAGE_VERSION);
  } else if (request.kind === 'bare' && locateCheckout(request.directory)) {
    const { GlanceCommand } = await import('./commands/glance.js');
    const command = cliOf([GlanceCommand]).process(['-C', request.directory], context);
    return (await command.execute()) ?? 0;
  } else if (request.kind === 'overview' || request.kind === 'bare') {
    out.print(overview(commands, out.colours));
  } else if (request.kind === 'list') {
    out.print(commandList(request.commands, out.colours));
  } else if (request.kind === 'help') {
    out.print(commandHelp(request.command, out.colours));
  } else {
    return (await request.command.execute()) ?? 0;
  }
  return 0;
}
