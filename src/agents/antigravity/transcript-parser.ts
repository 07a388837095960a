import { asArray, asCount, asObject, asString, asTime, type JsonObject } from '../../base/json.js';
import { wordSet } from '../../base/text.js';
import { shortId } from '../../events/event-id.js';
import type { Observation, Origin } from '../../events/observation.js';
import { AwaitedResults, unknownRecord } from '../gaps.js';
import type { RecordOutcome, RecordParser } from '../jsonl/transcript-file.js';
import { observeToolCall, toolUseOf, type ToolUse } from './tool-calls.js';

const NOTICES = wordSet(
  `CHECKPOINT CONVERSATION_HISTORY DIRECTORY_RULES EPHEMERAL_MESSAGE ERROR_MESSAGE KNOWLEDGE_ARTIFACTS
   KNOWLEDGE_GENERATION SYSTEM_MESSAGE`,
);
const REQUEST = /<USER_REQUEST>([^]*)<\/USER_REQUEST>/;
const SENT_TO_BACKGROUND = /running as a background task with task id: (\S+)/;
const TASK_FINISHED =
  /Task id "([^"]+)" finished with result:\s*([^]*?)\s*(?:<\/SYSTEM_MESSAGE>|$)/;

/** Calls have no ids. The results of a step's calls are the steps that are numbered next, in order. */
export class TranscriptParser implements RecordParser {
  private readonly results = new AwaitedResults();
  private readonly background = new Map<string, ToolUse>();
  private calls: ToolUse[] = [];
  private firstResult = 0;

  constructor(
    private readonly sessionId: string,
    private readonly cwd: string | undefined,
    /** Stands in for a missing timestamp until a step has one. */
    private time: string,
  ) {}

  read(step: JsonObject, offset: number, found: Observation[]): RecordOutcome {
    this.time = asTime(step.created_at) ?? this.time;
    const index = asCount(step.step_index) ?? offset;
    const name = `${this.sessionId} ${index} ${asTime(step.created_at) ?? ''}`;
    const origin = { id: shortId(name), at: this.time };
    const text = asString(step.content) ?? '';
    const type = asString(step.type) ?? '';

    if (type === 'USER_INPUT') {
      this.results.goOn(undefined);
      const typed = step.source === 'USER_EXPLICIT' && (REQUEST.exec(text)?.[1] ?? text).trim();
      if (typed) found.push({ ...origin, kind: 'prompt', text: typed });
    } else if (type === 'PLANNER_RESPONSE') {
      this.firstResult = index + 1;
      found.push(...this.readReply(step, origin));
    } else if (NOTICES.has(type)) {
      found.push(...this.readNotice(type, text, index, origin));
    } else if (!step.source || step.source === 'MODEL' || step.source === 'SYSTEM') {
      found.push(this.readResult(step, index, origin) ?? unknownRecord(origin, type));
    }
    return 'read';
  }

  finish(): Observation[] {
    return this.results.missing();
  }

  private readReply(step: JsonObject, origin: Origin): Observation[] {
    this.results.goOn(undefined);
    this.calls = asArray(step.tool_calls).map((call) => toolUseOf(asObject(call)));
    for (const [position, call] of this.calls.entries()) {
      this.results.expect(call, { ...origin, id: `${origin.id}:t${position}` }, call.tool);
    }
    const text = asString(step.content)?.trim();
    const count = (name: string) => asCount(step[`${name}_tokens`]) ?? 0;
    const [input, output, cacheRead] = [count('input'), count('output'), count('cache_read')];
    const usage = {
      model: asString(step.model) ?? 'unknown',
      input,
      output,
      cacheRead,
      cacheWrite: 0,
    };
    const found: Observation[] = text ? [{ ...origin, kind: 'reply', text }] : [];
    if (input + output === 0) return found;
    return [...found, { ...origin, id: `${origin.id}:${output}`, kind: 'usage', ...usage }];
  }

  private readResult(step: JsonObject, index: number, origin: Origin): Observation | undefined {
    const call = this.calls[index - this.firstResult];
    if (!call) return undefined;
    this.results.receive(call);
    const text = asString(step.content) ?? asString(step.error) ?? '';
    const task = step.status === 'RUNNING' && SENT_TO_BACKGROUND.exec(text)?.[1];
    if (task) this.background.set(task, call);
    const isError = step.status !== 'DONE' && step.status !== 'RUNNING';
    return observeToolCall(call, { text, isError }, origin, this.cwd);
  }

  private readNotice(type: string, text: string, index: number, origin: Origin): Observation[] {
    // A call that cannot be made is answered by an error in its place.
    const failed = type === 'ERROR_MESSAGE' && this.readResult({ content: text }, index, origin);
    if (failed) return [failed];
    this.firstResult++;
    const [, task = '', result = ''] = TASK_FINISHED.exec(text) ?? [];
    const call = this.background.get(task);
    this.background.delete(task);
    return call ? [observeToolCall(call, { text: result, isError: false }, origin, this.cwd)] : [];
  }
}
