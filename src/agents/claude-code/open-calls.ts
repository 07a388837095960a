import { asCount, asObject, asString, type JsonObject } from '../../base/json.js';
import { shortId } from '../../events/event-id.js';
import type { Observation, Origin } from '../../events/observation.js';
import {
  backgroundTaskOf,
  observeAbandoned,
  observeToolCall,
  type ToolCall,
} from './tool-calls.js';
import { textOf } from './user-text.js';

type OpenCall = Pick<ToolCall, 'origin' | 'tool' | 'input' | 'cwd'> & { turn: number };

/** Pairs each tool call in a transcript with the result that comes some records later. */
export class OpenCalls {
  private readonly calls = new Map<string, OpenCall>();
  private readonly backgroundCommands = new Map<string, string>();
  private turn = 0;

  get isEmpty(): boolean {
    return this.calls.size === 0;
  }

  open(block: JsonObject, origin: Origin, cwd: string | undefined): void {
    const id = asString(block.id);
    const tool = asString(block.name);
    if (!id || !tool) return;
    const input = asObject(block.input);
    this.calls.set(id, {
      origin: { ...origin, id: shortId(id) },
      tool,
      input,
      cwd,
      turn: this.turn,
    });
  }

  /** The second argument is the record around the result. */
  close(
    block: JsonObject,
    { toolUseResult, permissionDecision }: JsonObject,
    at: string,
  ): Observation[] {
    const id = asString(block.tool_use_id) ?? '';
    const opened = this.calls.get(id);
    if (!opened) return [];
    this.calls.delete(id);
    const call: ToolCall = {
      origin: { ...opened.origin, at },
      tool: opened.tool,
      input: opened.input,
      cwd: opened.cwd,
      // The text of a read is the file, which is large and never wanted.
      text: opened.tool === 'Read' && block.is_error !== true ? '' : textOf(block.content),
      response: asObject(toolUseResult),
      isError: block.is_error === true,
      isDenied: isDenial(asObject(permissionDecision)),
      ms: asCount(Date.parse(at) - Date.parse(opened.origin.at)),
    };
    const task = backgroundTaskOf(call);
    if (task) this.backgroundCommands.set(task, asString(call.input.command) ?? '');
    return this.finishedBackgroundCommand(call) ?? observeToolCall(call);
  }

  /** A background sub-agent's call may outlast a turn; one that outlasts two will never end. */
  startTurn(): Observation[] {
    const abandoned = [...this.calls].filter(([, call]) => call.turn < this.turn);
    for (const [id] of abandoned) this.calls.delete(id);
    this.turn++;
    return abandoned.flatMap(([, call]) => observeAbandoned(call));
  }

  /** A command sent to the background shows its outcome only when the agent asks for it. */
  private finishedBackgroundCommand(call: ToolCall): Observation[] | undefined {
    const task = asObject(call.response.task);
    const command = this.backgroundCommands.get(asString(task.task_id) ?? '');
    const exit = asCount(task.exitCode);
    if (command === undefined || exit === undefined) return undefined;
    const output = asString(task.output) ?? '';
    const { origin, tool, cwd } = call;
    return [{ ...origin, kind: 'command', tool, cwd, command, exit, output }];
  }
}

/** What a person refused or interrupted is told apart by its text, which also has their words. */
function isDenial({ decision, source }: JsonObject): boolean {
  return decision === 'reject' && !asString(source)?.startsWith('user');
}
