import { asCount, asObject, asString, asTime, type JsonObject } from '../../base/json.js';
import { shortId } from '../../events/event-id.js';
import type { Observation, Origin } from '../../events/observation.js';
import { AwaitedResults } from '../gaps.js';
import type { RecordOutcome, RecordParser } from '../jsonl/transcript-file.js';
import { isKnownType } from './known-types.js';
import { OpenCalls } from './open-calls.js';

export class TranscriptParser implements RecordParser {
  private readonly calls = new OpenCalls();
  private readonly results = new AwaitedResults();
  private hasUsageRecords: boolean | undefined;
  private hasMoved = false;

  constructor(
    private readonly sessionId: string,
    private cwd: string | undefined,
    /** Stands in for a missing timestamp until a record has one. */
    private time: string,
  ) {}

  read(record: JsonObject, offset: number, found: Observation[]): RecordOutcome {
    // Only a transcript that has usage records is ever read from the middle.
    this.hasUsageRecords ??= record.type === 'user.message';
    this.time = asTime(record.timestamp) ?? this.time;
    const data = asObject(record.data);
    const origin: Origin = {
      id: shortId(asString(record.id) ?? `line@${offset}`),
      at: this.time,
      subagent: asString(record.agentId) ?? asString(data.parentToolCallId),
    };
    if (record.type === 'user.message') return this.readPrompt(data, origin, found);
    found.push(...this.observe(record.type, data, origin));
    return isKnownType(record.type) ? 'read' : 'unknown';
  }

  finish(): Observation[] {
    return this.results.missing();
  }

  private observe(type: unknown, data: JsonObject, origin: Origin): Observation[] {
    switch (type) {
      case 'session.start':
      case 'session.resume':
        return this.readContext(asObject(data.context), origin);
      case 'session.context_changed':
        return this.readContext(data, origin);
      case 'assistant.message': {
        this.results.goOn(origin.subagent);
        const text = asString(data.content)?.trim();
        return text ? [{ ...origin, kind: 'reply', text }] : [];
      }
      case 'tool.execution_start':
      case 'tool.user_requested':
        this.results.expect(data.toolCallId, origin, data.toolName);
        this.calls.open(data, origin, this.cwd);
        return [];
      case 'permission.completed':
        this.calls.notePermission(data);
        return [];
      case 'tool.execution_complete':
        this.results.receive(data.toolCallId);
        return this.calls.close(data, origin.at);
      case 'abort':
        this.results.interrupt();
        return origin.subagent ? [] : [{ ...origin, kind: 'interrupt' }];
      case 'session.compaction_complete':
        if (data.success === false) return [];
        return [{ ...origin, kind: 'compaction', trigger: asString(data.trigger) }];
      case 'session.usage_record': {
        this.hasUsageRecords = true;
        const usage = asObject(data.usage);
        return [usageOf(usage, asString(usage.model) ?? 'unknown', origin)];
      }
      case 'session.shutdown':
        return this.hasUsageRecords ? [] : this.readTotals(data, origin);
      default:
        return [];
    }
  }

  /** `content` is as it was typed. What hooks added is only in `transformedContent`. */
  private readPrompt(data: JsonObject, origin: Origin, found: Observation[]): RecordOutcome {
    const text = asString(data.content)?.trim();
    const isPersons = (data.source ?? 'user') === 'user' && data.isAutopilotContinuation !== true;
    if (!text || !isPersons || origin.subagent) return 'read';
    if (data.delivery === 'steering') {
      found.push({ ...origin, kind: 'prompt', text, via: 'queued' });
      return 'read';
    }
    this.results.goOn(undefined);
    found.push(...this.calls.abandon(), { ...origin, kind: 'prompt', text });
    return this.hasUsageRecords && this.calls.isEmpty && !this.hasMoved ? 'restart' : 'read';
  }

  private readContext(context: JsonObject, origin: Origin): Observation[] {
    const cwd = asString(context.cwd) ?? this.cwd;
    this.hasMoved ||= cwd !== this.cwd;
    this.cwd = cwd;
    const branch = asString(context.branch);
    return branch ? [{ ...origin, id: `branch:${branch}`, kind: 'head', branch }] : [];
  }

  /** Older versions have only totals, which grow across resumes. As one reply's, the last counts. */
  private readTotals({ modelMetrics }: JsonObject, origin: Origin): Observation[] {
    return Object.entries(asObject(modelMetrics)).map(([model, metrics]) => {
      const id = shortId(`${this.sessionId} ${model}`);
      const usage = usageOf(asObject(asObject(metrics).usage), model, { ...origin, id });
      return { ...usage, request: id };
    });
  }
}

/** Cached tokens are counted inside the input, and reasoning inside the output. */
function usageOf(usage: JsonObject, model: string, origin: Origin): Observation {
  const count = (name: string) => asCount(usage[`${name}Tokens`]) ?? 0;
  const [output, cacheRead, cacheWrite] = [
    count('output'),
    count('cacheRead'),
    count('cacheWrite'),
  ];
  const input = Math.max(0, count('input') - cacheRead - cacheWrite);
  const id = `${origin.id}:${output}`;
  return { ...origin, id, kind: 'usage', model, input, output, cacheRead, cacheWrite };
}
