import {
  asArray,
  asCount,
  asObject,
  asString,
  asTime,
  isObject,
  type JsonObject,
} from '../../base/json.js';
import { wordSet } from '../../base/text.js';
import { shortId } from '../../events/event-id.js';
import { IMAGE_ONLY, type Observation, type Origin } from '../../events/observation.js';
import { AwaitedResults, callWithoutResult, unknownRecord } from '../gaps.js';
import type { RecordOutcome, RecordParser } from '../jsonl/transcript-file.js';
import { NOTES_TAG } from './extension.js';
import { observeToolCall } from './tool-calls.js';

const BOOKKEEPING = wordSet(
  `branch_summary context_edit custom custom_message label model_change session session_info
   thinking_level_change`,
);
const MACHINE_ROLES = wordSet('branchSummary compactionSummary custom hookMessage system');
const BLOCKS: unknown[] = ['text', 'thinking', 'toolCall', 'image'];
/** `/skill:name` is stored as the skill's text, and then what was typed after it. */
const SKILL = /^<skill name="([^"]+)"[^]*\n<\/skill>\s*/;

/** The entries form a tree, which any of them may branch from, so a file is always read whole. */
export class TranscriptParser implements RecordParser {
  private readonly calls = new Map<unknown, JsonObject>();
  private readonly results = new AwaitedResults();
  /** When the calls that are open were made. */
  private calledAt = NaN;
  /** By entry, when the one after it in the file was written. */
  private readonly leftAt = new Map<unknown, string>();
  private lastEntry: unknown;
  private model = 'unknown';
  private lastRole: unknown;

  constructor(
    private readonly cwd: string | undefined,
    /** Stands in for a missing timestamp until a record has one. */
    private time: string,
  ) {}

  read(entry: JsonObject, offset: number, found: Observation[]): RecordOutcome {
    this.time = asTime(entry.timestamp) ?? this.time;
    // An entry's own id is too short to be unique among sessions. A fork keeps both.
    const name = `${asString(entry.id) ?? offset} ${asTime(entry.timestamp) ?? ''}`;
    const origin = { id: shortId(name), at: this.time };
    found.push(...this.followTree(entry, origin));
    if (entry.type === 'message') return this.readMessage(asObject(entry.message), origin, found);
    if (entry.type === 'compaction') found.push({ ...origin, kind: 'compaction' });
    else if (entry.type !== 'usage' && !BOOKKEEPING.has(asString(entry.type) ?? ''))
      return 'unknown';
    found.push(...this.usageOf(entry, origin));
    return 'read';
  }

  finish(): Observation[] {
    return this.results.missing();
  }

  /** An entry that does not follow the last one takes back what came after its parent. */
  private followTree({ type, id, parentId }: JsonObject, origin: Origin): Observation[] {
    if (type === 'session' || parentId === undefined) return [];
    const rewindsTo = this.leftAt.get(parentId);
    // A root has the parent null.
    this.leftAt.set(this.lastEntry ?? null, origin.at);
    this.lastEntry = id;
    if (rewindsTo === undefined) return [];
    this.lastRole = undefined;
    return [{ ...origin, id: `${origin.id}:rewind`, kind: 'head', rewindsTo }];
  }

  private readMessage(message: JsonObject, origin: Origin, found: Observation[]): RecordOutcome {
    const { role } = message;
    if (MACHINE_ROLES.has(asString(role) ?? '')) return 'read';
    const isMidTurn = this.lastRole === 'toolResult';
    this.lastRole = role;
    if (role === 'user')
      return this.readPrompt(textOf(message) || IMAGE_ONLY, origin, isMidTurn, found);
    if (role === 'assistant') found.push(...this.readReply(message, origin));
    else if (role === 'toolResult') found.push(...this.readResult(message, origin));
    else if (role === 'bashExecution') {
      const [command = '', output = ''] = [asString(message.command), asString(message.output)];
      const exit = asCount(message.exitCode) ?? null;
      found.push({ ...origin, kind: 'command', cwd: this.cwd, command, exit, output });
    } else found.push(unknownRecord(origin, role));
    found.push(...this.usageOf(message, origin));
    return 'read';
  }

  private readPrompt(raw: string, origin: Origin, isMidTurn: boolean, found: Observation[]) {
    const [expanded = '', skill] = SKILL.exec(raw) ?? [];
    const typed = { text: raw.slice(expanded.length).trim(), command: skill && `/skill:${skill}` };
    found.push({ ...origin, kind: 'prompt', ...typed, via: isMidTurn ? 'queued' : undefined });
    this.results.goOn(undefined);
    return 'read' as const;
  }

  private readReply(message: JsonObject, origin: Origin): Observation[] {
    const { content, stopReason } = message;
    this.model = asString(message.model) ?? this.model;
    this.calledAt = Date.parse(origin.at);
    this.results.goOn(undefined);
    const text = textOf(message).trim();
    const found: Observation[] = text === '' ? [] : [{ ...origin, kind: 'reply', text }];
    for (const [position, block] of asArray(content).map(asObject).entries()) {
      const place = { ...origin, id: `${origin.id}:b${position}` };
      if (!BLOCKS.includes(block.type)) found.push(unknownRecord(place, block.type));
      // The calls of a reply that broke off are never run.
      if (block.type !== 'toolCall' || stopReason === 'aborted' || stopReason === 'error') continue;
      this.calls.set(block.id, block);
      this.results.expect(block.id, place, block.name);
    }
    if (stopReason === 'aborted')
      found.push({ ...origin, id: `${origin.id}:stop`, kind: 'interrupt' });
    return found;
  }

  private readResult(message: JsonObject, origin: Origin): Observation[] {
    const { toolCallId, toolName, details, nestedCalls } = message;
    const input = asObject(this.calls.get(toolCallId)?.arguments);
    this.calls.delete(toolCallId);
    this.results.receive(toolCallId);
    const call = { origin, tool: asString(toolName) ?? 'unknown', input, cwd: this.cwd };
    const ms = asCount(Date.parse(origin.at) - this.calledAt);
    const result = { text: textOf(message), isError: message.isError === true, ms };
    const own = observeToolCall({ ...call, ...result, patch: asObject(details).patch });
    return [...this.readNested(asObject(nestedCalls), origin, ms), own];
  }

  /** The calls that a script made are listed without their output, and up to a limit. */
  private readNested(
    { calls, complete }: JsonObject,
    outer: Origin,
    ms: number | undefined,
  ): Observation[] {
    const found = asArray(calls)
      .map(asObject)
      .map(({ name, arguments: input, status, error }, position) => {
        const origin = { ...outer, id: `${outer.id}:n${position}` };
        if (status === 'unfinished') return callWithoutResult(origin, name);
        const call = { origin, tool: asString(name) ?? 'unknown', input: asObject(input) };
        const result = { text: asString(error) ?? '', isError: status === 'error', ms };
        return observeToolCall({ ...call, ...result, cwd: this.cwd });
      });
    return complete === false ? [...found, unknownRecord(outer, 'nestedCalls')] : found;
  }

  private usageOf({ usage, model }: JsonObject, origin: Origin): Observation[] {
    if (!isObject(usage)) return [];
    const counts = {
      input: asCount(usage.input) ?? 0,
      output: asCount(usage.output) ?? 0,
      cacheRead: asCount(usage.cacheRead) ?? 0,
      cacheWrite: asCount(usage.cacheWrite) ?? 0,
    };
    if (Object.values(counts).every((count) => count === 0)) return [];
    const id = `${origin.id}:${counts.output}`;
    return [{ ...origin, id, kind: 'usage', model: asString(model) ?? this.model, ...counts }];
  }
}

function textOf({ content }: JsonObject): string {
  if (typeof content === 'string') return content;
  return asArray(content)
    .flatMap((block) => asString(asObject(block).text) ?? [])
    .filter((text) => !text.startsWith(NOTES_TAG))
    .join('\n');
}
