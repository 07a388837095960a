import { asArray, asObject, asString, asTime, type JsonObject } from '../../base/json.js';
import { shortId } from '../../events/event-id.js';
import type { Observation, Origin } from '../../events/observation.js';
import { AwaitedResults, unknownRecord } from '../gaps.js';
import type { RecordOutcome, RecordParser } from '../jsonl/transcript-file.js';
import { OpenCalls } from './open-calls.js';
import { PromptQueue } from './prompt-queue.js';
import { isOpening, Rewinds } from './rewinds.js';
import { UsageReader } from './usage.js';
import { readUserText, saidIn, teamTask, textOf } from './user-text.js';

/** Record types that hold no conversation. Any other type is counted as unknown. */
const BOOKKEEPING = new Set(
  `agent-color agent-name agent-setting ai-title api-request api-request-blob api-request-route
   api-request-shape atis-latch attribution-snapshot bridge-session call-started content-replacement
   cost-state file-history-delta file-history-snapshot last-prompt mode permission-mode
   pr-link speculation-accept summary tag task-summary tools-used worktree-state`.split(/\s+/),
);

/** The API runs some tools itself, and names their blocks as `web_search_tool_result`. */
const KNOWN_BLOCK =
  /^(text|image|document|fallback|compaction|(\w+_)?(thinking|tool_use|tool_result))$/;

/** The model name on replies that the CLI wrote itself. */
const NO_MODEL = '<synthetic>';

export class TranscriptParser implements RecordParser {
  private readonly calls = new OpenCalls();
  private readonly results = new AwaitedResults();
  private readonly latestReplies = new Map<string | undefined, unknown>();
  private readonly queue = new PromptQueue();
  private readonly usage = new UsageReader();
  private shellInput: (Origin & { command: string }) | undefined;
  private branch: string | undefined;
  private cwd: string | undefined;
  private rewinds: Rewinds | undefined;
  private hasOpened = false;

  constructor(
    /** Stands in for a missing timestamp until a record has one. */
    private time: string,
    /** Set when the whole file is one sub-agent's. */
    private readonly subagent?: string,
    private readonly path?: string,
  ) {}

  read(record: JsonObject, offset: number, found: Observation[]): RecordOutcome {
    this.time = asTime(record.timestamp) ?? this.time;
    this.cwd = asString(record.cwd) ?? this.cwd;
    const id = asString(record.uuid) ?? `${this.subagent ?? 'line'}@${offset}`;
    const isSidechain = this.subagent !== undefined || record.isSidechain === true;
    const subagent = isSidechain
      ? (asString(record.agentId) ?? this.subagent ?? 'sidechain')
      : undefined;
    const origin = { id, at: this.time, subagent };

    // A reading from the file's start has all that came before.
    this.rewinds ??= new Rewinds(offset > 0 ? this.path : undefined);
    const rewindsTo = isSidechain ? undefined : this.rewinds.read(record, isOpening(record));
    if (rewindsTo && rewindsTo < this.time) {
      found.push({ id: shortId(`${id}:rewind`), at: this.time, kind: 'head', rewindsTo });
    }
    const outcome = this.readRecord(record, origin, found);
    const branch = asString(record.gitBranch);
    if (branch && branch !== this.branch && branch !== 'HEAD' && !isSidechain) {
      this.branch = branch;
      found.push({ id: `branch:${branch}`, at: this.time, kind: 'head', branch });
    }
    return outcome;
  }

  finish(): Observation[] {
    return this.results.missing();
  }

  /** Notes what the rest of this parser would pass over in silence. */
  private watch(record: JsonObject, origin: Origin, found: Observation[]): void {
    const { id: reply, content } = asObject(record.message);
    if (typeof content !== 'string' && !Array.isArray(content)) {
      found.push(unknownRecord(origin, record.type));
    }
    if (record.type === 'assistant' && reply !== this.latestReplies.get(origin.subagent)) {
      this.latestReplies.set(origin.subagent, reply);
      this.results.goOn(origin.subagent);
    }
    for (const { type, id, name, tool_use_id: answered } of asArray(content).map(asObject)) {
      if (type === 'tool_use')
        this.results.expect(id, { ...origin, id: String(asString(id)) }, name);
      else if (type === 'tool_result') this.results.receive(answered);
      else if (!KNOWN_BLOCK.test(asString(type) ?? '')) found.push(unknownRecord(origin, type));
    }
  }

  private readRecord(record: JsonObject, origin: Origin, found: Observation[]): RecordOutcome {
    if (record.type === 'user' || record.type === 'assistant') this.watch(record, origin, found);
    switch (record.type) {
      case 'user':
        return this.readUser(record, origin, found);
      case 'assistant':
        this.readAssistant(record, origin, found);
        return 'read';
      case 'progress':
        this.readProgress(asObject(record.data), origin, found);
        return 'read';
      case 'queue-operation':
        found.push(...this.queue.readOperation(record, origin.at));
        if (record.operation === 'enqueue')
          found.push(...this.calls.notice(textOf(record.content)));
        return 'read';
      case 'attachment': {
        const attachment = asObject(record.attachment);
        if (attachment.type === 'queued_command' && !origin.subagent) {
          found.push(...this.queue.readAttachment(attachment, origin));
        }
        return 'read';
      }
      case 'custom-title': {
        const title = asString(record.customTitle)?.trim();
        if (title) found.push({ ...origin, kind: 'head', title });
        return 'read';
      }
      case 'system':
        if (record.subtype === 'compact_boundary') {
          const trigger = asString(asObject(record.compactMetadata).trigger);
          found.push({ ...origin, kind: 'compaction', trigger });
        }
        return 'read';
      default:
        return BOOKKEEPING.has(asString(record.type) ?? '') ? 'read' : 'unknown';
    }
  }

  /** Older versions wrap a sub-agent's records in the parent's transcript. */
  private readProgress(data: JsonObject, wrapper: Origin, found: Observation[]): void {
    const inner = asObject(data.message);
    if (data.type !== 'agent_progress' || inner.type === 'progress') return;
    const origin = {
      id: asString(inner.uuid) ?? wrapper.id,
      at: asTime(inner.timestamp) ?? wrapper.at,
      subagent: asString(data.agentId) ?? 'sidechain',
    };
    this.readRecord(inner, origin, found);
  }

  private readAssistant(record: JsonObject, origin: Origin, found: Observation[]): void {
    const message = asObject(record.message);
    if (message.model === NO_MODEL) return;
    const { content } = message;
    const { id, at, subagent } = origin;
    const blocks =
      typeof content === 'string' ? [{ type: 'text', text: content }] : asArray(content);
    for (const [number, value] of blocks.entries()) {
      const block = asObject(value);
      if (block.type === 'tool_use')
        found.push(...this.calls.open(block, origin, this.cwd, message.id));
      const text = block.type === 'text' ? asString(block.text)?.trim() : undefined;
      if (text) found.push({ id: shortId(`${id}:${number}`), at, subagent, kind: 'reply', text });
    }
    // A fork copies its parent's replies, whose tokens the parent has spent.
    const spentBy = record.requestSessionId ?? record.sessionId;
    if (spentBy === record.sessionId) found.push(...this.usage.read(record, origin));
  }

  private readUser(record: JsonObject, origin: Origin, found: Observation[]): RecordOutcome {
    const { content } = asObject(record.message);
    const results = asArray(content)
      .map(asObject)
      .filter((block) => block.type === 'tool_result');
    for (const result of results) {
      // The structured result belongs to the record, so it is of no use when there are several.
      found.push(...this.calls.close(result, results.length === 1 ? record : {}, origin));
    }

    const task = !this.hasOpened && !origin.subagent ? teamTask(textOf(content)) : undefined;
    if (task) {
      const id = shortId(`${origin.id}:0`);
      return this.startTurn({ ...origin, id, kind: 'plan', opensTurn: true, ...task }, found);
    }
    const author = asString(asObject(record.origin).kind) ?? 'human';
    const isMachine = record.isMeta === true || record.isCompactSummary === true;
    if (isMachine || author !== 'human' || origin.subagent) return 'read';
    return this.readSaid(saidIn(content), origin, found, results.length > 0);
  }

  private readSaid(
    text: string,
    origin: Origin,
    found: Observation[],
    besideResult: boolean,
  ): RecordOutcome {
    const said = readUserText(text);
    const block = { ...origin, id: shortId(`${origin.id}:0`) };
    switch (said.kind) {
      case 'machine':
        return 'read';
      case 'interrupt':
        this.results.interrupt();
        found.push({ ...block, kind: 'interrupt' });
        return 'read';
      case 'shell-input':
        this.shellInput = { ...block, command: said.command };
        return 'read';
      case 'shell-output':
        if (this.shellInput) {
          const { output } = said;
          found.push({ ...this.shellInput, kind: 'command', cwd: this.cwd, exit: null, output });
        }
        this.shellInput = undefined;
        return 'read';
      case 'plan':
        return this.startTurn({ ...block, kind: 'plan', text: said.text, opensTurn: true }, found);
      case 'typed': {
        const prompt = {
          ...block,
          kind: 'prompt',
          text: said.text,
          command: said.command,
        } as const;
        if (!besideResult) return this.startTurn(prompt, found);
        found.push({ ...prompt, via: 'answer' });
        return 'read';
      }
    }
  }

  private startTurn(opening: Observation, found: Observation[]): RecordOutcome {
    found.push(...this.calls.startTurn(), opening);
    this.hasOpened = true;
    this.results.goOn(undefined);
    this.queue.startTurn();
    this.usage.startTurn(opening.id);
    return this.calls.isEmpty ? 'restart' : 'read';
  }
}
