import { asNumber, asObject, asString, parseJson, type JsonObject } from '../../base/json.js';
import { shortId } from '../../events/event-id.js';
import type { CommandObservation, Observation, Origin } from '../../events/observation.js';
import { observeScript, SCRIPT_TOOLS } from './scripts.js';
import { textOf } from './text.js';
import { observeToolCall, readResult, type ToolCall } from './tool-calls.js';

interface Running {
  call: ToolCall;
  output: string;
}

/** Pairs each call that the model made with its result, unless an item tells of it first. */
export class OpenCalls {
  private readonly calls = new Map<string, ToolCall>();
  /** Commands that outlasted their call, by the number that the model asks after them with. */
  private readonly running = new Map<string, Running>();
  /** Those that had items since no call was last open. */
  private commands: CommandObservation[] = [];

  open(request: JsonObject, origin: Origin, cwd: string | undefined): void {
    if (this.calls.size === 0) this.commands = [];
    const id = idOf(request);
    const { name = 'shell', namespace, input, action } = request;
    const tool = [namespace, name].flatMap((part) => asString(part) ?? []).join('__');
    const given = action ?? parseJson(asString(request.arguments) ?? '') ?? { input };
    this.calls.set(id, {
      origin: { ...origin, id },
      tool: tool.replace(/^functions__/, ''),
      input: asObject(given),
      cwd,
    });
  }

  close(response: JsonObject, at: string): Observation[] {
    const call = this.calls.get(idOf(response));
    if (!call) return [];
    this.calls.delete(call.origin.id);
    const result = readResult(textOf(asObject(response.output).content ?? response.output));
    if (SCRIPT_TOOLS.includes(call.tool)) {
      return observeScript(finishedAt(call, at), result.output, this.commands);
    }
    const isPoll = call.tool === 'write_stdin';
    const process = isPoll
      ? String(asString(call.input.session_id) ?? asNumber(call.input.session_id))
      : result.running;
    if (process === undefined) return observeToolCall(finishedAt(call, at), result);

    const command = isPoll ? this.running.get(process) : { call, output: '' };
    if (!command) return [];
    command.output += result.output;
    this.running.set(process, command);
    if (result.exit === undefined) return [];
    this.running.delete(process);
    return observeToolCall(finishedAt(command.call, at), { ...result, output: command.output });
  }

  /** Takes note of an item, which says all that its call would. */
  settle(id: string, observed: readonly Observation[]): void {
    this.commands.push(...observed.filter((seen) => seen.kind === 'command'));
    this.calls.delete(id);
    for (const [process, { call }] of this.running) {
      if (call.origin.id === id) this.running.delete(process);
    }
  }

  /** For when a new turn begins: the commands whose end was never seen. */
  abandon(): Observation[] {
    const unanswered = [...this.calls.values()].map((call) => ({ call, output: '' }));
    const left = [...unanswered, ...this.running.values()];
    this.calls.clear();
    this.running.clear();
    return left
      .flatMap(({ call, output }) => observeToolCall(call, { output }))
      .filter(({ kind }) => kind === 'command');
  }
}

function idOf(record: JsonObject): string {
  return shortId(asString(record.call_id) ?? asString(record.id) ?? '');
}

function finishedAt(call: ToolCall, at: string): ToolCall {
  return { ...call, origin: { ...call.origin, at } };
}
