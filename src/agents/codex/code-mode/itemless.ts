/**
 * Even where a script's calls have items, these have none, and show only in what it printed: a call
 * that was refused, a patch that did not apply, and a command that the sandbox stopped.
 */
import { asString } from '../../../base/json.js';
import type { CommandObservation, Observation } from '../../../events/observation.js';
import { pathsInPatch } from '../../apply-patch.js';
import { shellOfSystem } from '../../shell-in-use.js';
import { PATCH_TOOL, SHELL_TOOL } from '../hook-protocol.js';
import { firstLineOf, refuserIn, type ToolCall } from '../tool-calls.js';
import type { ScriptRun } from './cells.js';
import { stepsOf } from './steps.js';

const SANDBOX_DENIAL = /read-only file system|operation not permitted|permission denied/i;

export function failureOf({ origin, cwd, input }: ToolCall, error: string): Observation {
  const script = asString(input.input) ?? '';
  const called = new Set(script.match(/(?<=\btools\.)\w+/g));
  const [only = 'exec'] = called.size === 1 ? called : [];
  const tool = only === 'exec_command' ? SHELL_TOOL : only;
  const [file] = tool === PATCH_TOOL ? pathsInPatch(script.replaceAll('\\n', '\n')) : [];
  const by = refuserIn(error);
  if (by) return { ...origin, kind: 'refusal', by, tool, cwd, file };
  return { ...origin, kind: 'tool', tool, cwd, file, error: firstLineOf(error) };
}

/** `ran` holds the commands that had items while the script ran. */
export function stoppedBySandbox(
  run: ScriptRun,
  ran: readonly CommandObservation[],
): Observation[] {
  if (!run.parts.some((part) => SANDBOX_DENIAL.test(part))) return [];
  const { steps } = stepsOf(run.script, run.parts, run.isCutShort);
  const isNews = (line: string) => !ran.some((item) => item.output.includes(line));
  const itemless = steps.flatMap(({ call: { origin, cwd, input }, result }) => {
    const command = asString(input.cmd);
    if (!command || ran.some((item) => command.includes(item.command))) return [];
    const denials = result.output.split('\n').filter((line) => SANDBOX_DENIAL.test(line));
    const output = denials.filter(isNews).join('\n');
    const stopped = {
      tool: SHELL_TOOL,
      cwd,
      command,
      shell: shellOfSystem(cwd),
      exit: null,
      errored: true,
      output,
    };
    return output === '' ? [] : { ...origin, kind: 'command' as const, ...stopped };
  });
  // As in the first release, a script's only such command has the script's id.
  const { id } = run.script.origin;
  return itemless.length === 1 ? itemless.map((command) => ({ ...command, id })) : itemless;
}
