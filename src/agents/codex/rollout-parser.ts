import { asObject, asString, asTime, isObject, type JsonObject } from '../../base/json.js';
import { shortId } from '../../events/event-id.js';
import type { Observation, Origin } from '../../events/observation.js';
import { unknownRecord } from '../gaps.js';
import { peekTranscript, type RecordOutcome, type RecordParser } from '../jsonl/transcript-file.js';
import { Inheritance } from './inheritance.js';
import { observeItem } from './items.js';
import { isIdleEvent, isIdleModelItem, isIdleRecord } from './known-types.js';
import { OpenCalls } from './open-calls.js';
import { rolledBackTo } from './rollbacks.js';
import type { Header } from './rollout-files.js';
import { textOf, typedText } from './text.js';
import { UsageMeter } from './usage.js';

type Speech = 'prompt' | 'reply';

const SPEECH = new Map<unknown, Speech>([
  ['UserMessage', 'prompt'],
  ['user_message', 'prompt'],
  ['AgentMessage', 'reply'],
  ['agent_message', 'reply'],
  ['Plan', 'reply'],
]);
const CALLS: unknown[] = ['function_call', 'custom_tool_call', 'local_shell_call'];
const RESULTS: unknown[] = ['function_call_output', 'custom_tool_call_output'];
const COMMAND_ITEMS: unknown[] = ['CommandExecution', 'exec_command_end'];
/** What Codex names the messages of an older rollout when it converts one. */
const MADE_UP_ID = /^item-\d+$/;

/**
 * A rollout holds what the model was sent (`response_item`) and, the newer it is, more of what the
 * person was shown (`event_msg`). Where both tell of one thing, the second is the cleaner.
 */
export class RolloutParser implements RecordParser {
  private readonly calls = new OpenCalls(() => this.commandsHaveItems());
  private readonly inheritance: Inheritance;
  private readonly usage: UsageMeter;
  private readonly speaksInEvents: boolean;
  private cwd: string | undefined;
  private promptedTurn: unknown;
  private isFirst = true;
  private hasCommandItems: boolean | undefined;
  /** This turn was written in the older format, which had no items for commands. */
  private isConverted = false;

  constructor(
    private readonly path: string,
    private readonly header: Header,
    /** Stands in for a missing timestamp until a record has one. */
    private time: string,
  ) {
    this.inheritance = new Inheritance(header);
    this.usage = new UsageMeter(header, header.linksHistory);
    this.speaksInEvents = header.isPaginated || hasEvent(path, (type) => SPEECH.has(type));
    this.cwd = header.cwd;
  }

  read(record: JsonObject, offset: number, found: Observation[]): RecordOutcome {
    this.time = asTime(record.timestamp) ?? this.time;
    const subagent = this.header.isSubagent ? this.header.id : undefined;
    const origin = { id: `${subagent ?? 'line'}@${offset}`, at: this.time, subagent };
    if (this.isFirst) {
      this.isFirst = false;
      const body = asObject(record.payload ?? record);
      if (body.id === this.header.id) return readHeader(body, origin, found);
      // Only a rollout that has usage records is ever read from the middle.
      this.usage.hasRecords = true;
    }
    if (!this.inheritance.includes(record)) return this.readRecord(record, origin, found);
    // The totals go on from the parent's.
    this.usage.readTotals(asObject(record.payload), origin);
    return 'read';
  }

  finish(): Observation[] {
    return this.calls.results.missing();
  }

  private commandsHaveItems(): boolean {
    if (this.header.isPaginated) return !this.isConverted;
    return (this.hasCommandItems ??= hasEvent(this.path, (type) => COMMAND_ITEMS.includes(type)));
  }

  private readRecord(record: JsonObject, origin: Origin, found: Observation[]): RecordOutcome {
    const body = asObject(record.payload);
    if (!isObject(record.payload)) {
      // The earliest versions wrote bare items, with no time. Counting keeps them in order.
      this.time = new Date(Date.parse(this.time) + 1).toISOString();
      if (record.record_type === undefined) found.push(...this.readModelItem(record, origin));
      return 'read';
    }
    switch (record.type) {
      case 'event_msg':
        found.push(...this.readEvent(body, origin));
        return body.type === 'task_started' && this.usage.hasRecords ? 'restart' : 'read';
      case 'response_item':
        found.push(...this.readModelItem(body, origin));
        return 'read';
      case 'token_usage_record':
        found.push(...this.usage.readRecord(body, origin));
        return 'read';
      case 'turn_context':
        this.cwd = asString(body.cwd) ?? this.cwd;
        this.usage.model = asString(body.model) ?? this.usage.model;
        return 'read';
      case 'compacted':
        found.push({ ...origin, id: idAt(origin, 'compaction'), kind: 'compaction' });
        return 'read';
      default:
        return isIdleRecord(record.type) ? 'read' : 'unknown';
    }
  }

  private readEvent(event: JsonObject, origin: Origin): Observation[] {
    switch (event.type) {
      case 'task_started':
      case 'turn_started':
        this.calls.results.goOn(origin.subagent);
        return this.calls.abandon();
      case 'task_complete':
      case 'turn_complete':
        this.calls.results.goOn(origin.subagent);
        return this.calls.endTurn();
      case 'token_count':
        return this.usage.readTotals(event, origin);
      case 'turn_aborted': {
        const byPerson = event.reason === 'interrupted' && !origin.subagent;
        const stop: Observation = { ...origin, id: idAt(origin, 'interrupt'), kind: 'interrupt' };
        this.calls.results.interrupt();
        return [...this.calls.endTurn(), ...(byPerson ? [stop] : [])];
      }
      case 'thread_rolled_back': {
        const rewindsTo = origin.subagent ? undefined : rolledBackTo(this.path, origin.at);
        return rewindsTo
          ? [{ ...origin, id: idAt(origin, 'rewind'), kind: 'head', rewindsTo }]
          : [];
      }
      case 'item_completed':
        return this.readItem(asObject(event.item), origin, event.turn_id);
      default:
        return this.readItem(event, origin);
    }
  }

  private readItem(item: JsonObject, line: Origin, turn?: unknown): Observation[] {
    const ownId = asString(item.id ?? item.call_id);
    const speech = SPEECH.get(item.type);
    if (speech) {
      const text = textOf(item.content ?? item.message ?? item.text);
      const hasId = ownId !== undefined && !MADE_UP_ID.test(ownId);
      if (ownId !== undefined) this.isConverted = !hasId;
      const id = hasId ? shortId(ownId) : idAt(line, `${speech} ${text.length}`);
      return this.readSpeech(speech, text, { ...line, id }, turn);
    }
    const id = shortId(ownId ?? line.id);
    const observed = observeItem(item, { ...line, id }, this.cwd);
    if (!observed) return isIdleEvent(item.type) ? [] : [unknownRecord(line, item.type)];
    this.calls.settle(id, observed);
    return observed;
  }

  private readModelItem(item: JsonObject, origin: Origin): Observation[] {
    if (RESULTS.includes(item.type)) return this.calls.close(item, origin.at);
    if (CALLS.includes(item.type)) this.calls.open(item, origin, this.cwd);
    else if (!isIdleModelItem(item.type)) return [unknownRecord(origin, item.type)];
    if (item.type !== 'message' || this.speaksInEvents) return [];
    const text = textOf(item.content);
    if (item.role === 'user') return this.readSpeech('prompt', text, origin);
    return item.role === 'assistant' ? this.readSpeech('reply', text, origin) : [];
  }

  private readSpeech(kind: Speech, raw: string, origin: Origin, turn?: unknown): Observation[] {
    const text = kind === 'prompt' ? typedText(raw) : raw.trim();
    if (text === '') return [];
    if (kind === 'reply') {
      this.calls.results.goOn(origin.subagent);
      return [{ ...origin, kind, text }];
    }
    if (origin.subagent) return [];
    const isSteering = turn !== undefined && turn === this.promptedTurn;
    this.promptedTurn = turn;
    if (isSteering) return [{ ...origin, kind, text, via: 'queued' }];
    this.calls.results.goOn(undefined);
    return [...this.calls.abandon(), { ...origin, kind, text }];
  }
}

function readHeader(meta: JsonObject, origin: Origin, found: Observation[]): RecordOutcome {
  const branch = origin.subagent ? undefined : asString(asObject(meta.git).branch);
  if (branch) found.push({ ...origin, id: `branch:${branch}`, kind: 'head', branch });
  return 'read';
}

function hasEvent(path: string, isWanted: (type: unknown) => boolean): boolean {
  const isIt = ({ type, payload }: JsonObject) => {
    const event = asObject(payload);
    return type === 'event_msg' && isWanted(asObject(event.item ?? event).type);
  };
  return peekTranscript(path, (record) => isIt(record) || undefined) ?? false;
}

/** For a record with no id. Its time outlasts the conversion of a rollout, and its place does not. */
function idAt({ at, subagent = '' }: Origin, what: string): string {
  return shortId(`${subagent} ${at} ${what}`);
}
