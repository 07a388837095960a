/**
 * The installed program. A hook runs on every tool call, so `log` is answered from a small bundle,
 * and only other commands load the command-line framework. This file alone has no code cache.
 */
import { join } from 'node:path';
import type * as CommandLine from './cli/main.js';
import { captureIsOff } from './config/environment.js';
import { loadBundle } from './config/load-bundle.js';
import { nodeIsTooOld, oldNodeProblem, runOnNotedNode } from './config/old-node.js';
import { tuneV8 } from './config/tune-v8.js';
import type * as Hook from './hook/log.js';
import type { LogRequest } from './hook/log.js';

/** Lenient, since a usage error would show up in the agent on every tool call. */
function logRequest(args: readonly string[]): LogRequest | undefined {
  const request: Partial<LogRequest> = {};
  const words: string[] = [];
  for (let position = 0; position < args.length; position++) {
    const arg = args[position] ?? '';
    if (arg === '-h' || arg === '--help') return undefined;
    if (arg === '-C') request.directory = args[++position];
    else if (arg === '--format') position++;
    else if (arg === '--from') request.origin = args[++position];
    else if (arg === '--agent') request.agent = args[++position];
    else if (arg.startsWith('--agent=')) request.agent = arg.slice('--agent='.length);
    else if (!arg.startsWith('-')) words.push(arg);
  }
  const [command, event] = words;
  if (command !== 'log' || event === undefined) return undefined;
  return { ...request, event };
}

async function runHook(request: LogRequest): Promise<void> {
  const purpose = /^[A-Za-z]{1,30}$/.test(request.event) ? `log-${request.event}` : 'log';
  const options = { maySave: !captureIsOff() };
  const { log } = loadBundle(join(__dirname, 'hook.cjs'), purpose, options) as typeof Hook;
  await log(request);
  // Work that missed its deadline must not keep the agent waiting.
  process.exit();
}

async function runCommand(args: readonly string[]): Promise<void> {
  const [word = ''] = args[0] === '-C' ? args.slice(2) : args;
  const onlyExplains = args.includes('--help') || args.includes('-h');
  const purpose = /^[a-z][a-z-]*$/.test(word) && !onlyExplains ? word : 'help';
  tuneV8(purpose, require);
  const { main } = loadBundle(join(__dirname, 'cli.cjs'), purpose) as typeof CommandLine;
  await main(args);
}

async function leaveOldNode(request: LogRequest | undefined): Promise<void> {
  const status = await runOnNotedNode();
  if (status !== undefined) process.exitCode = status;
  else if (!request) {
    process.stderr.write(`error: ${oldNodeProblem()}\n`);
    process.exitCode = 1;
  } else if (request.event === 'SessionStart') {
    process.stdout.write(`${JSON.stringify({ systemMessage: oldNodeProblem() })}\n`);
  } else {
    // Events can still be spooled, and then wait for a newer Node.
    await runHook(request);
  }
}

const args = process.argv.slice(2);
const request = logRequest(args);
if (nodeIsTooOld()) void leaveOldNode(request);
else if (request) void runHook(request);
else void runCommand(args);
