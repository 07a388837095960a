import { asCount, asObject, asString, type JsonObject } from '../../base/json.js';
import { shortId } from '../../events/event-id.js';
import type { Observation, Origin } from '../../events/observation.js';
import {
  SHELL_TOOLS,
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

const ENDED =
  /^<task-notification>\s*<task-id>([^<]+)<[^]{0,2000}?exit code (\d{1,3})\)?<\/summary>/;

/** Pairs each tool call in a transcript with the result that comes some records later. */
export class OpenCalls {
  /** Calls that are made together may have been given one id. */
  private readonly calls = new Map<string, OpenCall[]>();
  private readonly backgroundCommands = new Map<string, ToolCall>();
  /** A result is sometimes written a few records before its call. */
  private readonly earlyResults = new Map<string, Parameters<OpenCalls['close']>>();
  private turn = 0;

  get isEmpty(): boolean {
    return this.calls.size === 0;
  }

  open(block: JsonObject, origin: Origin, cwd: string | undefined, reply: unknown): Observation[] {
    const id = asString(block.id);
    const tool = asString(block.name);
    if (id === undefined || !tool) return [];
    const input = asObject(block.input);
    const key = keyOf(id, origin);
    const isCopy = (other: OpenCall) =>
      other.record === origin.id && JSON.stringify(other.input) === JSON.stringify(input);
    const beside = this.calls.get(key)?.filter((other) => other.reply === reply && !isCopy(other));
    const call = { tool, input, cwd, turn: this.turn, record: origin.id, reply };
    this.calls.set(key, [...(beside ?? []), { ...call, origin: { ...origin, id: shortId(id) } }]);
    const early = this.earlyResults.get(key);
    this.earlyResults.delete(key);
    return early && early[1].sourceToolAssistantUUID === origin.id ? this.close(...early) : [];
  }

  /** The second argument is the record around the result. */
  close(block: JsonObject, record: JsonObject, origin: Origin): Observation[] {
    const { toolUseResult, permissionDecision, sourceToolAssistantUUID } = record;
    const { at } = origin;
    const key = keyOf(asString(block.tool_use_id) ?? '', origin);
    const waiting = this.calls.get(key) ?? [];
    const position = waiting.findIndex((each) => each.record === sourceToolAssistantUUID);
    const [opened] = waiting.splice(Math.max(0, position), 1);
    if (!opened) {
      this.earlyResults.set(key, [block, record, origin]);
      return [];
    }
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
    if (task) this.backgroundCommands.set(task, call);
    return this.finishedBackgroundCommand(call) ?? observeToolCall(call);
  }

  /** A background sub-agent's call may outlast a turn; one that outlasts two will never end. */
  startTurn(): Observation[] {
    const abandoned = [...this.calls].filter(([, [call]]) => (call?.turn ?? 0) < this.turn);
    for (const [key] of abandoned) this.calls.delete(key);
    this.earlyResults.clear();
    this.turn++;
    return abandoned.flatMap(([, calls]) => calls.flatMap(observeAbandoned));
  }

  /** The notice of a command that ended in the background. It is dated by its start, as it saw no later edit. */
  notice(text: string): Observation[] {
    const [, task = '', exit] = ENDED.exec(text) ?? [];
    const call = this.backgroundCommands.get(task);
    if (!call || !SHELL_TOOLS.has(call.tool)) return [];
    const { origin, tool, cwd, input } = call;
    const ended = {
      ...origin,
      id: `${origin.id}:ended`,
      at: new Date(Date.parse(origin.at) + 1).toISOString(),
    };
    const command = asString(input.command) ?? '';
    return [{ ...ended, kind: 'command', tool, cwd, command, exit: Number(exit), output: '' }];
  }

  /** A command sent to the background shows its output only when the agent asks for it. */
  private finishedBackgroundCommand(call: ToolCall): Observation[] | undefined {
    const task = asObject(call.response.task);
    const command = asString(
      this.backgroundCommands.get(asString(task.task_id) ?? '')?.input.command,
    );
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
