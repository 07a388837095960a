/** The calls that a script made, each as if the model had made it itself. */
import { groupBy } from '../../../base/groups.js';
import { PATCH_TOOL } from '../hook-protocol.js';
import { POLL_TOOL, type Result, type ToolCall } from '../tool-calls.js';
import { outlineOf } from './outline.js';
import { plainResult, resultsIn, sharesOf, type Share } from './printed.js';
import { madeFrom, memberOf, spelledInput, type ScriptCall } from './values.js';

export interface Step {
  call: ToolCall;
  result: Result;
}

export interface Steps {
  steps: Step[];
  /** False when it may have run a command or applied a patch that is not among them. */
  isComplete: boolean;
}

const COMMAND_TOOLS = ['exec_command', 'shell_command', 'shell'];

/** Of a script that failed, only the calls that printed something are known to have run. */
export function stepsOf(script: ToolCall, parts: readonly string[], hasFailed: boolean): Steps {
  const source = String(script.input.input);
  const outline = outlineOf(source);
  if (!outline) return { steps: [], isComplete: hasFailed };

  const printed = new PrintedResults(source);
  for (const share of sharesOf(outline, parts, hasFailed)) printed.take(share);
  const calls = outline.calls.filter((call) => startOf(call) === call);
  const ran = calls.filter((call) => printed.proves(call) || (call.isCertain && !hasFailed));
  const known = ran.filter(isSpelled);
  const lost = calls.filter((call) => isWork(call) && !known.includes(call));

  const first = hasFailed ? undefined : known.find(isCommand);
  const steps = [...groupBy(known, (call) => printed.leaderOf(call))].map(([call, together]) => {
    // The first release knew one command a script, or else its failure, by the script's own id.
    const suffix = call === first ? '' : `:c${calls.indexOf(call)}`;
    const origin = { ...script.origin, id: script.origin.id + suffix };
    const cmd = together.map(commandOf).join('\n');
    const input = { ...spelledInput(call), ...(isCommand(call) && { cmd }) };
    return { call: { ...script, origin, tool: call.tool, input }, result: printed.resultOf(call) };
  });
  return { steps, isComplete: hasFailed || lost.length === 0 };
}

class PrintedResults {
  private readonly results = new Map<ScriptCall, Result>();
  private readonly proven = new Set<ScriptCall>();
  private readonly leaders = new Map<ScriptCall, ScriptCall>();

  constructor(private readonly source: string) {}

  take({ calls: printed, text, isProof }: Share): void {
    const calls = [...new Set(printed.map(startOf))];
    const processes = calls.filter((call) => isCommand(call) || call.tool === POLL_TOOL);
    const results = processes.length > 0 ? resultsIn(text) : [];
    const [only] = processes;
    if (isProof) for (const call of calls) this.proven.add(call);
    if (!only) return;

    if (results.length === processes.length || (results.length > 0 && processes.length === 1)) {
      for (const [position, result] of results.entries()) {
        this.proven.add(processes[position] ?? only);
        this.add(processes[position] ?? only, result);
      }
    } else if (calls.length === 1) this.add(only, plainResult(text, this.source));
    else if (calls.every((call) => isRunBeside(only, call))) {
      // Output goes with every command that may have printed it, since one may show a secret file.
      for (const call of calls) this.leaders.set(call, only);
      const output = results.length > 0 ? results.map((each) => each.output).join('\n') : text;
      this.add(only, { output });
    }
  }

  proves(call: ScriptCall): boolean {
    return this.proven.has(call);
  }

  /** The first of the commands whose output came as one. */
  leaderOf(call: ScriptCall): ScriptCall {
    return this.leaders.get(call) ?? call;
  }

  resultOf(call: ScriptCall): Result {
    // A patch that does not apply throws.
    return this.results.get(call) ?? { output: '', exit: call.tool === PATCH_TOOL ? 0 : undefined };
  }

  private add(call: ScriptCall, { output, exit, running }: Result): void {
    const earlier = this.results.get(call);
    const ended = exit ?? earlier?.exit;
    this.results.set(call, {
      output: earlier ? `${earlier.output}\n${output}` : output,
      exit: ended,
      running: ended === undefined ? (running ?? earlier?.running) : undefined,
    });
  }
}

/** A script may itself wait for a command that it started. */
function startOf(call: ScriptCall): ScriptCall {
  if (call.tool !== POLL_TOOL) return call;
  const [earlier] = madeFrom([memberOf(call.input, 'session_id')]).calls;
  return earlier ? startOf(earlier) : call;
}

function isCommand({ tool }: ScriptCall): boolean {
  return COMMAND_TOOLS.includes(tool);
}

function isWork(call: ScriptCall): boolean {
  return isCommand(call) || call.tool === PATCH_TOOL || call.tool === '';
}

function isSpelled(call: ScriptCall): boolean {
  if (isCommand(call)) return commandOf(call) !== undefined;
  return call.tool === PATCH_TOOL ? 'input' in spelledInput(call) : call.tool !== '';
}

function isRunBeside(first: ScriptCall, call: ScriptCall): boolean {
  const isSameFolder = spelledInput(first).workdir === spelledInput(call).workdir;
  return call.isCertain && commandOf(call) !== undefined && isSameFolder;
}

function commandOf(call: ScriptCall): string | undefined {
  const { cmd, command = cmd } = spelledInput(call);
  return isCommand(call) && typeof command === 'string' ? command : undefined;
}
