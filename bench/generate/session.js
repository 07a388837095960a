import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from './random.js';
import * as shape from './shape.js';
import { identifier, prose, someFile } from './text.js';
import * as tools from './tools.js';

export const ROOT = '/home/dev/shop';
const REQUESTS = ['Fix', 'Add', 'Refactor', 'Explain', 'Test', 'Document'];
const YEAR = { start: Date.UTC(2025, 0), length: 365 * 24 * 3600_000 };

export function sessionOfYear(position, total) {
  return new GeneratedSession(position, { start: YEAR.start + (YEAR.length * position) / total });
}

/** A Claude Code transcript with the proportions of real ones. */
export class GeneratedSession {
  lines = [];
  /** The hook payloads of the latest turn, without its end. */
  payloads = [];

  constructor(seed, { start = Date.now(), root = ROOT } = {}) {
    this.ids = new Random(`ids ${seed}`);
    this.random = new Random(`content ${seed}`);
    this.id = this.ids.uuid();
    this.clock = start;
    this.root = root;
    this.branch = `dev/${identifier(this.random)}`;
    const length = this.random.size(shape.FILES_EDITED);
    this.files = Array.from({ length }, () => `${root}/${someFile(this.random)}`);
  }

  allTurns() {
    for (let left = this.random.size(shape.TURNS); left > 0; left--) this.turn();
    return this;
  }

  /** Turns that are given the same `seed` do the same work, under ids of their own. */
  turn({ seed, calls } = {}) {
    if (seed !== undefined) this.random = new Random(seed);
    const { random } = this;
    this.prompt();
    if (random.chance(shape.SKILL_BODY.rate)) {
      const content = prose(random, random.size(shape.SKILL_BODY.size));
      this.record('user', { isMeta: true, message: { role: 'user', content } });
    }
    for (let left = calls ?? random.size(shape.CALLS_PER_TURN); left > 0; left--) this.step();
    return this.reply();
  }

  pathIn(folder) {
    return join(folder, `${this.id}.jsonl`);
  }

  /** Writes the lines that have not been written yet. */
  appendTo(folder) {
    appendFileSync(this.pathIn(folder), this.lines.splice(0).join(''));
  }

  request() {
    const { random } = this;
    return `${random.pick(REQUESTS)} ${prose(random, random.size(shape.PROMPT))}`;
  }

  prompt() {
    const prompt = this.request();
    this.payloads = [];
    this.payload('UserPromptSubmit', { prompt });
    this.record('file-history-snapshot', { snapshot: { trackedFileBackups: {} } });
    this.record('user', { message: { role: 'user', content: prompt } });
  }

  reply() {
    this.assistant([this.remark()]);
    this.record('system', { subtype: 'turn_duration', durationMs: this.ids.below(90_000) });
    return this;
  }

  remark() {
    return { type: 'text', text: prose(this.random, this.random.size(shape.REPLY)) };
  }

  step() {
    const { random } = this;
    const before = [];
    if (random.chance(shape.THINKING_RATE)) {
      const thinking = prose(random, random.size(shape.THINKING));
      before.push({ type: 'thinking', thinking, signature: this.ids.letters(300) });
    }
    if (random.chance(shape.REMARK_RATE)) before.push(this.remark());
    if (random.chance(shape.PROGRESS_RATE)) {
      this.record('progress', { data: { type: 'hook_progress', hookEvent: 'PostToolUse' } });
    }
    const name = random.weighted(shape.TOOLS);
    if (name === 'Task') this.subagent();
    this.call(tools[name](random, random.pick(this.files)), before);
  }

  subagent() {
    const { random } = this;
    this.agentId = this.ids.hex(7);
    for (let left = shape.CALLS_PER_SUBAGENT; left > 0; left--) {
      const tool = random.pick([tools.Read, tools.Grep, tools.Bash]);
      this.call(tool(random, `${this.root}/${someFile(random)}`));
    }
    this.agentId = undefined;
  }

  call({ name, input, text, response, isError }, before = []) {
    const id = `toolu_01${this.ids.letters(22)}`;
    this.assistant([...before, { type: 'tool_use', id, name, input }]);
    const result = { tool_use_id: id, type: 'tool_result', content: text, is_error: isError };
    this.record('user', { message: { role: 'user', content: [result] }, toolUseResult: response });
    const fields = { tool_name: name, tool_input: input, tool_use_id: id, agent_id: this.agentId };
    if (isError) this.payload('PostToolUseFailure', { ...fields, error: text });
    else this.payload('PostToolUse', { ...fields, tool_response: response });
  }

  /** Each block of a reply is a line of its own, which repeats the reply's usage. */
  assistant(blocks) {
    const { ids } = this;
    const reply = { model: 'claude-opus-4-6', id: `msg_01${ids.letters(22)}`, type: 'message' };
    const requestId = `req_01${ids.letters(22)}`;
    const written = ids.below(6000);
    const usage = {
      input_tokens: ids.below(20),
      cache_creation_input_tokens: written,
      cache_read_input_tokens: ids.below(160_000),
      cache_creation: { ephemeral_5m_input_tokens: 0, ephemeral_1h_input_tokens: written },
      output_tokens: ids.below(200),
      service_tier: 'standard',
    };
    for (const block of blocks) {
      const message = { ...reply, role: 'assistant', content: [block], stop_reason: null, usage };
      this.record('assistant', { message, requestId });
    }
  }

  record(type, fields) {
    const timestamp = new Date((this.clock += this.ids.below(8000))).toISOString();
    const own = { type, ...fields, uuid: this.ids.uuid(), timestamp };
    const data = { type: 'agent_progress', agentId: this.agentId, message: own };
    const body = this.agentId ? { type: 'progress', data, uuid: this.ids.uuid(), timestamp } : own;
    const place = { cwd: this.root, sessionId: this.id, version: '2.1.37', gitBranch: this.branch };
    const line = { parentUuid: this.parentUuid ?? null, isSidechain: false, ...place, ...body };
    this.parentUuid = line.uuid;
    this.lines.push(`${JSON.stringify(line)}\n`);
  }

  payload(event, fields) {
    this.payloads.push({ session_id: this.id, cwd: this.root, hook_event_name: event, ...fields });
  }
}
