/** Tool calls as the model made them. They are all there is of a call that has no item. */
import {
  asArray,
  asCount,
  asObject,
  asString,
  parseJson,
  type JsonObject,
} from '../../base/json.js';
import { resolveFrom } from '../../base/portable-paths.js';
import type { Observation, Origin } from '../../events/observation.js';
import { POWERSHELL } from '../../shell/dialect.js';
import { observePatch, parseFiles, pathsInPatch } from '../apply-patch.js';
import { shellOfSystem } from '../shell-in-use.js';
import { PATCH_TOOL, SHELL_TOOL } from './hook-protocol.js';

export interface ToolCall {
  origin: Origin;
  tool: string;
  /** What a tool that takes free text was given is in `input.input`. */
  input: JsonObject;
  cwd: string | undefined;
}

export interface Result {
  /** Absent when the text states none. */
  exit?: number;
  output: string;
  /** The number of a process that still runs. */
  running?: string;
}

/** With it the model asks after a command that still runs. */
export const POLL_TOOL = 'write_stdin';

const SHELL_TOOLS = [SHELL_TOOL, 'shell', 'shell_command', 'exec_command', 'container.exec'];
const SHELL_PROGRAM = /(?:^|[\\/])(\w*sh|powershell)(?:\.exe)?$/i;
const PATCH_COMMAND = /^\s*(?:cd (\S+) && )?apply_?patch\b[^*]*(\*\*\* Begin Patch.*)/s;
const RESULT_HEADING = /^((?:Chunk ID|Exit code|Wall time|Process ).*?)^Output:\n?/ms;
const POLICY_REFUSED = /^.{0,80}(blocked by PreToolUse hook|blocked by policy|patch rejected:)/;
const PERSON_REFUSED = /^.{0,80}rejected by user/;
const ABORTED = /^(Wall time: .*\n)?aborted/;
const DETAIL_FIELDS = ['task_name', 'query', 'title'];

export function observeToolCall(call: ToolCall, result: Result): Observation[] {
  const { origin, input } = call;
  const command = commandOf(call);
  const [, folder = '', shellPatch] = PATCH_COMMAND.exec(command ?? '') ?? [];
  const patch = call.tool === PATCH_TOOL ? asString(input.input ?? input.command) : shellPatch;
  const cwd = call.cwd && resolveFrom(call.cwd, asString(input.workdir) ?? '', folder);
  const ownTool = command === undefined ? call.tool : SHELL_TOOL;
  const tool = patch ? PATCH_TOOL : ownTool;
  const subject = { tool, cwd, file: patch && pathsInPatch(patch)[0] };

  const by = result.exit === undefined && refuserIn(result.output);
  if (by) return [{ ...origin, kind: 'refusal', by, ...subject }];
  if (patch) {
    const isApplied = result.exit === 0 || result.output.startsWith('Success.');
    if (isApplied) return observePatch(parseFiles(patch), origin, cwd);
    return [{ ...origin, kind: 'tool', ...subject, error: firstLineOf(result.output) }];
  }
  if (command !== undefined) {
    const { exit = null } = result;
    const output = ABORTED.test(result.output) ? '' : result.output;
    const shell = shellIn(input.shell ?? asArray(input.command)[0], cwd);
    return [{ ...origin, kind: 'command', tool, cwd, command, shell, exit, output }];
  }
  const detail = DETAIL_FIELDS.map((name) => asString(input[name])).find(Boolean);
  return [{ ...origin, kind: 'tool', ...subject, detail }];
}

/** Versions have stated the exit status in JSON, and under several headings. */
export function readResult(text: string): Result {
  const { output, metadata } = asObject(text.startsWith('{') && parseJson(text));
  if (typeof output === 'string' && metadata) {
    return { exit: asCount(asObject(metadata).exit_code), output };
  }
  const match = RESULT_HEADING.exec(text);
  if (match?.index !== 0) return { output: text };
  const [whole, heading = ''] = match;
  const status = /^(?:Exit code:|Process exited with code) (\d+)/m.exec(heading)?.[1];
  return {
    exit: status === undefined ? undefined : Number(status),
    output: text.slice(whole.length),
    running: /^Process running with session ID (\S+)/m.exec(heading)?.[1],
  };
}

/** A command is a line, or words that mostly hand a line to a shell. */
export function commandLineOf(command: unknown): string {
  if (typeof command === 'string') return command;
  const words = asArray(command).map(String);
  if (words.length >= 3 && /^-(l?c|Command)$/.test(words.at(-2) ?? '')) {
    if (SHELL_PROGRAM.test(words[0] ?? '')) return words.at(-1) ?? '';
  }
  if (/^apply_?patch$/.test(words[0] ?? '')) return words.join(' ');
  return words
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`))
    .join(' ');
}

/** `program` is the shell that a call names, or the first of its words. */
export function shellIn(program: unknown, cwd: string | undefined): string | undefined {
  const name = SHELL_PROGRAM.exec(asString(program) ?? '')?.[1];
  if (name === undefined) return shellOfSystem(cwd);
  return /^(?:pwsh|powershell)$/i.test(name) ? POWERSHELL : undefined;
}

/** The lines after the first may quote a file that must not be stored. */
export function firstLineOf(message: unknown): string {
  return asString(message)?.trim().split('\n', 1)[0] || 'failed';
}

function commandOf({ tool, input }: ToolCall): string | undefined {
  return SHELL_TOOLS.includes(tool) ? commandLineOf(input.cmd ?? input.command) : undefined;
}

export function refuserIn(message: string): 'person' | 'policy' | undefined {
  if (PERSON_REFUSED.test(message)) return 'person';
  return POLICY_REFUSED.test(message) ? 'policy' : undefined;
}
