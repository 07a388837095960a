import { asCount, asObject, asString, type JsonObject } from '../../base/json.js';
import type { Observation, Origin } from '../../events/observation.js';
import { observeFailure, observeResult, subjectOf, type ToolCall } from './tool-calls.js';
import { readShellResult, toolUseOf } from './tool-use.js';

const STILL_RUNNING = /<command [^>\n]*shellId: ([^\s>]+)/;

/** Pairs each tool call in a transcript with the result that comes some records later. */
export class OpenCalls {
  private readonly calls = new Map<unknown, ToolCall>();
  /** What the person said, if anything, by each call that they refused. */
  private readonly refusals = new Map<unknown, string>();
  private readonly background = new Map<unknown, ToolCall>();

  get isEmpty(): boolean {
    return this.calls.size + this.background.size === 0;
  }

  open(data: JsonObject, origin: Origin, cwd: string | undefined): void {
    this.calls.set(data.toolCallId, { ...toolUseOf(data.toolName, data.arguments), origin, cwd });
  }

  notePermission({ toolCallId, result }: JsonObject): void {
    const { kind, feedback } = asObject(result);
    if (kind !== 'denied-interactively-by-user') return;
    this.refusals.set(toolCallId, asString(feedback)?.trim() ?? '');
  }

  close(data: JsonObject, at: string): Observation[] {
    const opened = this.calls.get(data.toolCallId);
    if (!opened) return [];
    this.calls.delete(data.toolCallId);
    const isPersons = data.isUserRequested === true;
    const call = { ...opened, origin: { ...opened.origin, at }, isPersons };
    if (data.success === false) return this.failed(call, data);

    const { content, detailedContent } = asObject(data.result);
    const result = {
      text: asString(content) ?? '',
      detail: asString(detailedContent),
      exit: asCount(asObject(data.shellExecution).exitCode),
      ms: asCount(Date.parse(at) - Date.parse(opened.origin.at)),
    };
    const hasEnded = (result.exit ?? readShellResult(result.text).exit) !== null;
    if (call.command !== undefined && !hasEnded) {
      const shell = STILL_RUNNING.exec(result.text)?.[1];
      if (shell) this.background.set(shell, call);
    }
    // A command in the background shows its outcome only when the agent asks for it.
    const asked = call.command === undefined && hasEnded && this.background.get(call.input.shellId);
    if (!asked) return observeResult(call, result);
    this.background.delete(call.input.shellId);
    return observeResult({ ...asked, origin: call.origin }, { ...result, ms: undefined });
  }

  /** For when a new turn begins: the main thread's commands that were cut off. */
  abandon(): Observation[] {
    const left = [...this.calls].filter(([, { origin }]) => !origin.subagent);
    for (const [id] of left) this.calls.delete(id);
    return left
      .filter(([, { command }]) => command !== undefined)
      .flatMap(([, call]) => observeResult(call, { text: '' }));
  }

  private failed(call: ToolCall, { toolCallId, error }: JsonObject): Observation[] {
    const { origin } = call;
    const { code, message } = asObject(error);
    const words = this.refusals.get(toolCallId);
    const by =
      words !== undefined || code === 'rejected' ? 'person' : code === 'denied' && 'policy';
    if (!by) return [observeFailure(call, asString(message))];
    const refusal: Observation = { ...origin, kind: 'refusal', by, ...subjectOf(call) };
    if (!words) return [refusal];
    const id = `${origin.id}:words`;
    return [refusal, { ...origin, id, kind: 'prompt', text: words, via: 'refusal' }];
  }
}
