/**
 * In code mode the model writes a script that calls the other tools. Most of those calls have items.
 * These have none, and show only in what the script printed: a call that was refused, a patch that
 * did not apply, and a command that the sandbox stopped.
 */
import { asString, parseJson } from '../../base/json.js';
import type { CommandObservation, Observation } from '../../events/observation.js';
import { pathsInPatch } from '../apply-patch.js';
import { PATCH_TOOL, SHELL_TOOL } from './hook-protocol.js';
import { firstLineOf, refuserIn, type ToolCall } from './tool-calls.js';

export const SCRIPT_TOOLS = ['exec', 'wait'];

const SCRIPT_ERROR = /^Script failed\n.*?^Script error:\n(.*)/ms;
const SPELLED_COMMAND = /\bcmd"?\s*:\s*(?:("(?:[^"\\]|\\.)*")|'([^'\\]*)'|`([^`\\$]*)`)/g;
const PRINTED_OUTPUT = /"output":("(?:[^"\\]|\\.)*")/g;
const SANDBOX_DENIAL = /read-only file system|operation not permitted|permission denied/i;

/** `ran` holds the commands that had items while the script ran. */
export function observeScript(
  call: ToolCall,
  printed: string,
  ran: readonly CommandObservation[],
): Observation[] {
  const script = asString(call.input.input) ?? '';
  const error = SCRIPT_ERROR.exec(printed)?.[1];
  if (error !== undefined) return [failureOf(call, script, error)];

  const [command, ...others] = commandsIn(script).filter((spelled) =>
    ran.every((item) => item.command !== spelled),
  );
  if (command === undefined || others.length > 0) return [];
  const output = linesIn(printed)
    .filter((line) => SANDBOX_DENIAL.test(line) && !ran.some((item) => item.output.includes(line)))
    .join('\n');
  if (output === '') return [];
  const { origin, cwd } = call;
  const stopped = { tool: SHELL_TOOL, cwd, command, exit: null, errored: true, output };
  return [{ ...origin, kind: 'command', ...stopped }];
}

function failureOf({ origin, cwd }: ToolCall, script: string, error: string): Observation {
  const called = new Set(script.match(/(?<=\btools\.)\w+/g));
  const [only = 'exec'] = called.size === 1 ? called : [];
  const tool = only === 'exec_command' ? SHELL_TOOL : only;
  const [file] = tool === PATCH_TOOL ? pathsInPatch(script.replaceAll('\\n', '\n')) : [];
  const by = refuserIn(error);
  if (by) return { ...origin, kind: 'refusal', by, tool, cwd, file };
  return { ...origin, kind: 'tool', tool, cwd, file, error: firstLineOf(error) };
}

function commandsIn(script: string): string[] {
  return [...script.matchAll(SPELLED_COMMAND)].flatMap(
    ([, json = '', ...plain]) => asString(parseJson(json)) ?? plain.find(Boolean) ?? [],
  );
}

/** A script prints a command's output, or its whole result as JSON. */
function linesIn(printed: string): string[] {
  const outputs = [...printed.matchAll(PRINTED_OUTPUT)].map(([, json = '']) => parseJson(json));
  return (outputs.length > 0 ? outputs.join('\n') : printed).split('\n');
}
