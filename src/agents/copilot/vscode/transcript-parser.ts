import { asArray, asObject, asString, asTime, type JsonObject } from '../../../base/json.js';
import { shortId } from '../../../events/event-id.js';
import type { Observation, Origin } from '../../../events/observation.js';
import { AwaitedResults } from '../../gaps.js';
import type { RecordOutcome, RecordParser } from '../../jsonl/transcript-file.js';
import { isKnownType } from '../known-types.js';
import { idOfCall, observeFailure, observeResult, type ToolCall } from './tool-calls.js';
import { toolUseOf } from './tool-use.js';

type OpenCall = ToolCall & { formerId: string };

/** It has the CLI's types of record, but no tokens, and of a result only whether the tool threw. */
export class TranscriptParser implements RecordParser {
  private readonly calls = new Map<unknown, OpenCall>();
  private readonly results = new AwaitedResults();
  /** Those that began while a sub-agent ran, whose prompt is logged as a person's would be. */
  private awaitedSubagents = 0;

  constructor(
    private readonly cwd: string | undefined,
    /** The hooks tell of each call that succeeded, and know its output too. */
    private readonly leavesCallsToHooks: boolean,
    /** Stands in for a missing timestamp until a record has one. */
    private time: string,
  ) {}

  read(record: JsonObject, offset: number, found: Observation[]): RecordOutcome {
    this.time = asTime(record.timestamp) ?? this.time;
    const data = asObject(record.data);
    const id = shortId(asString(record.id) ?? `line@${offset}`);
    const text = asString(data.content)?.trim();
    if (record.type === 'user.message') return this.readPrompt({ id, at: this.time }, text, found);

    const origin = { id, at: this.time, subagent: this.subagent };
    if (record.type === 'assistant.message') {
      this.results.goOn(origin.subagent);
      if (text) found.push({ ...origin, kind: 'reply', text });
      // Of the turns from before it had a transcript, the editor restates only these requests.
      for (const { toolCallId, name } of asArray(data.toolRequests).map(asObject)) {
        this.results.expect(toolCallId, { ...origin, id: idOfCall(toolCallId) ?? id }, name);
      }
    }
    if (record.type === 'tool.execution_start') this.open(data, origin);
    if (record.type === 'tool.execution_complete') found.push(...this.close(data));
    return isKnownType(record.type) ? 'read' : 'unknown';
  }

  finish(): Observation[] {
    return this.results.missing();
  }

  private get subagent(): string | undefined {
    const running = [...this.calls.values()].find(startsSubagent);
    return this.awaitedSubagents === 0 ? running?.origin.id : undefined;
  }

  private readPrompt(origin: Origin, text: string | undefined, found: Observation[]) {
    if (this.awaitedSubagents > 0) {
      this.awaitedSubagents--;
      return 'read';
    }
    this.results.goOn(undefined);
    this.calls.clear();
    if (text) found.push({ ...origin, kind: 'prompt', text });
    return 'restart';
  }

  private open({ toolCallId, toolName, arguments: given }: JsonObject, record: Origin): void {
    const use = toolUseOf(toolName, given);
    const origin = { ...record, id: idOfCall(toolCallId) ?? record.id };
    // The first release read these as the CLI's, and named a call after this record.
    const formerId = use.tool === 'apply_patch' ? `${record.id}:0` : record.id;
    this.calls.set(toolCallId, { ...use, origin, cwd: this.cwd, formerId });
    this.results.expect(toolCallId, origin, toolName);
    if (startsSubagent(use)) this.awaitedSubagents++;
  }

  private close({ toolCallId, success, result }: JsonObject): Observation[] {
    this.results.receive(toolCallId);
    const opened = this.calls.get(toolCallId);
    if (!opened) return [];
    this.calls.delete(toolCallId);
    if (![...this.calls.values()].some(startsSubagent)) this.awaitedSubagents = 0;
    if (success !== false && this.leavesCallsToHooks) return [];

    const call = { ...opened, origin: { ...opened.origin, at: this.time } };
    const response = asString(asObject(result).content);
    const observed =
      success === false
        ? [observeFailure(call, response ?? 'failed')]
        : observeResult(call, response ?? '');
    return observed.map((seen) => ({ ...seen, formerId: opened.formerId }));
  }
}

function startsSubagent({ tool }: { tool: string }): boolean {
  return tool === 'runSubagent';
}
