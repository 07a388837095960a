/**
 * The installed program. A hook runs on every tool call, so `log` is answered from this small
 * bundle, and only other commands load the command-line framework.
 */
import { join } from 'node:path';
import { DEFAULT_AGENT } from './agents/hook-registry.js';
import type * as CommandLine from './cli/main.js';
import { log, type LogRequest } from './hook/log.js';

/** Lenient, since a usage error would show up in the agent on every tool call. */
function logRequest(args: readonly string[]): LogRequest | undefined {
  const request: Partial<LogRequest> = {};
  const words: string[] = [];
  for (let position = 0; position < args.length; position++) {
    const arg = args[position] ?? '';
    if (arg === '-h' || arg === '--help') return undefined;
    if (arg === '-C') request.directory = args[++position];
    else if (arg === '--format') position++;
    else if (arg === '--agent') request.agent = args[++position];
    else if (arg.startsWith('--agent=')) request.agent = arg.slice('--agent='.length);
    else if (!arg.startsWith('-')) words.push(arg);
  }
  const [command, event] = words;
  if (command !== 'log' || event === undefined) return undefined;
  return { ...request, event, agent: request.agent ?? DEFAULT_AGENT };
}

async function runCommand(args: readonly string[]): Promise<void> {
  const { loadBundle } = await import('./config/load-bundle.js');
  const [word = ''] = args[0] === '-C' ? args.slice(2) : args;
  const onlyExplains = args.includes('--help') || args.includes('-h');
  const purpose = /^[a-z][a-z-]*$/.test(word) && !onlyExplains ? word : 'help';
  const { main } = loadBundle(join(__dirname, 'cli.cjs'), purpose) as typeof CommandLine;
  await main(args);
}

const args = process.argv.slice(2);
const request = logRequest(args);
// Work that missed its deadline must not keep the agent waiting.
if (request) void log(request).then(() => process.exit());
else void runCommand(args);
