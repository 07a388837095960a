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

type OpenCall = Pick<ToolCall, 'origin' | 'tool' | 'input' | 'cwd'> & {
  turn: number;
  /** The ids of the record and of the reply that made it. */
  record: string;
  reply: unknown;
};

/** Pairs each tool call in a transcript with the result that comes some records later. */
export class OpenCalls {
  /** Calls that are made together may have been given one id. */
  private readonly calls = new Map<string, OpenCall[]>();
  private readonly backgroundCommands = new Map<string, string>();
  private turn = 0;

  get isEmpty(): boolean {
    return this.calls.size === 0;
  }

  open(block: JsonObject, origin: Origin, cwd: string | undefined, reply: unknown): void {
    const id = asString(block.id);
    const tool = asString(block.name);
    if (id === undefined || !tool) return;
    const input = asObject(block.input);
    const key = keyOf(id, origin);
    const isCopy = (other: OpenCall) =>
      other.record === origin.id && JSON.stringify(other.input) === JSON.stringify(input);
    const beside = this.calls.get(key)?.filter((other) => other.reply === reply && !isCopy(other));
    const call = { tool, input, cwd, turn: this.turn, record: origin.id, reply };
    this.calls.set(key, [...(beside ?? []), { ...call, origin: { ...origin, id: shortId(id) } }]);
  }

  /** The second argument is the record around the result. */
  close(block: JsonObject, record: JsonObject, origin: Origin): Observation[] {
    const { toolUseResult, permissionDecision, sourceToolAssistantUUID } = record;
    const { at } = origin;
    const key = keyOf(asString(block.tool_use_id) ?? '', origin);
    const waiting = this.calls.get(key) ?? [];
    const position = waiting.findIndex((each) => each.record === sourceToolAssistantUUID);
    const [opened] = waiting.splice(Math.max(0, position), 1);
    if (!opened) return [];
    if (waiting.length === 0) this.calls.delete(key);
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
    const abandoned = [...this.calls].filter(([, [call]]) => (call?.turn ?? 0) < this.turn);
    for (const [key] of abandoned) this.calls.delete(key);
    this.turn++;
    return abandoned.flatMap(([, calls]) => calls.flatMap(observeAbandoned));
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

function keyOf(id: string, { subagent = '' }: Origin): string {
  return `${subagent} ${id}`;
}

/** What a person refused or interrupted is told apart by its text, which also has their words. */
function isDenial({ decision, source }: JsonObject): boolean {
  return decision === 'reject' && !asString(source)?.startsWith('user');
}
