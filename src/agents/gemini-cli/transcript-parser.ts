import {
  asArray,
  asCount,
  asObject,
  asString,
  asTime,
  isObject,
  type JsonObject,
} from '../../base/json.js';
import { shortId } from '../../events/event-id.js';
import type { Observation, Origin } from '../../events/observation.js';
import { AwaitedResults } from '../gaps.js';
import type { RecordOutcome, RecordParser } from '../jsonl/transcript-file.js';
import { textOfParts, typedText } from './text.js';
import { observeToolCall } from './tool-calls.js';

const FINISHED = ['success', 'error', 'cancelled'];
const NOTICES = ['info', 'warning', 'error'];
/** The copies that follow a compression are written in one go. */
const COPYING_MS = 2000;

/**
 * The file is a log of operations on a list of messages. A message is written again, under its id,
 * whenever it gains something. Removals are passed over: what was removed still happened.
 */
export class TranscriptParser implements RecordParser {
  private readonly results = new AwaitedResults();
  private latestMessage: string | undefined;
  private copiesUntil = 0;

  constructor(
    private time: string,
    private readonly cwd: string | undefined,
    private readonly subagent?: string,
  ) {}

  read(record: JsonObject, _offset: number, found: Observation[]): RecordOutcome {
    const [id, type] = [asString(record.id), asString(record.type) ?? ''];
    if (id === undefined) {
      if ('$patch' in record) this.copiesUntil = 0;
      const isKnown = Object.keys(record).some((key) => key === 'sessionId' || key.startsWith('$'));
      return isKnown ? 'read' : 'unknown';
    }
    this.time = asTime(record.timestamp) ?? this.time;
    const origin: Origin = { id: shortId(id), at: this.time, subagent: this.subagent };
    if (record.model !== undefined) this.copiesUntil = 0;
    if (Date.parse(this.time) < this.copiesUntil) return 'read';

    if (id !== this.latestMessage && (type === 'user' || type === 'gemini')) {
      this.latestMessage = id;
      this.results.goOn(this.subagent);
    }
    if (type === 'user') return this.readUser(record, origin, found);
    if (type === 'gemini') this.readModel(record, origin, found);
    else if (record.content === 'Request cancelled.') found.push({ ...origin, kind: 'interrupt' });
    else if (!NOTICES.includes(type)) return 'unknown';
    return 'read';
  }

  finish(): Observation[] {
    return this.results.missing();
  }

  private readUser(record: JsonObject, origin: Origin, found: Observation[]): RecordOutcome {
    const raw = textOfParts(record.displayContent) || textOfParts(record.content);
    if (raw.trimStart().startsWith('<state_snapshot>')) {
      this.copiesUntil = Date.parse(this.time) + COPYING_MS;
      found.push({ ...origin, kind: 'compaction' });
      return 'read';
    }
    const holdsResults = asArray(record.content).some((part) => asObject(part).functionResponse);
    const text = this.subagent === undefined && !holdsResults ? typedText(raw) : '';
    if (text === '') return 'read';
    found.push({ ...origin, kind: 'prompt', text });
    return 'restart';
  }

  private readModel(record: JsonObject, origin: Origin, found: Observation[]): void {
    // With no model, it is history that the program put back or made up.
    const isRestated = Array.isArray(record.content) && record.model === undefined;
    const text = isRestated ? '' : textOfParts(record.content).trim();
    if (text !== '') found.push({ ...origin, kind: 'reply', text });
    if (isObject(record.tokens)) found.push(usageOf(record, origin));

    for (const [position, call] of asArray(record.toolCalls).map(asObject).entries()) {
      const at = asTime(call.timestamp) ?? origin.at;
      const own = { ...origin, id: `${origin.id}:t${position}`, at };
      if (FINISHED.includes(asString(call.status) ?? '')) {
        this.results.receive(own.id);
        found.push(this.observe(call, own));
      } else this.results.expect(own.id, own, call.name);
    }
  }

  private observe(call: JsonObject, origin: Origin): Observation {
    const [tool = 'unknown', input] = [asString(call.name), asObject(call.args)];
    if (tool === 'complete_task') {
      const text = asString(asObject(input.result).response) ?? asString(input.result);
      if (text) return { ...origin, kind: 'reply', text };
    }
    const responses = asArray(call.result).map((part) => asObject(asObject(part).functionResponse));
    const answer = responses.find(({ id }) => id === call.id) ?? responses[0];
    const { output, error } = asObject(answer?.response);
    const failure = call.status === 'cancelled' ? '[Operation Cancelled]' : 'Failed';
    return observeToolCall({
      origin,
      tool,
      input,
      cwd: this.cwd,
      text: asString(output) ?? '',
      display: asObject(call.resultDisplay),
      error: call.status === 'success' ? undefined : (asString(error) ?? failure),
    });
  }
}

/** Its `input` includes cached tokens, and its `output` leaves out thinking, which is billed as output. */
function usageOf(record: JsonObject, origin: Origin): Observation {
  const count = (name: string) => asCount(asObject(record.tokens)[name]) ?? 0;
  const output = count('output') + count('thoughts');
  return {
    ...origin,
    id: `${origin.id}:${output}`,
    kind: 'usage',
    model: asString(record.model) ?? 'unknown',
    input: Math.max(0, count('input') - count('cached')) + count('tool'),
    output,
    cacheRead: count('cached'),
    cacheWrite: 0,
  };
}
