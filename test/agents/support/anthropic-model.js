import { Script } from './script.js';

/** Answers the Messages API from a script. A reply is `{text, calls}`, made by `say` and `call`. */
export class ScriptedModel extends Script {
  /** `{thread, body, text, usage}`. `thread` is `main`, `subagent`, `compaction` or `aside`. */
  requests = [];

  answer = ({ path, body }, response) => {
    if (path !== '/v1/messages') return response.writeHead(404).end();
    const { thread, reply = say('The script has ended.') } = this.next(body);
    const usage = usageOf(this.requests.length + 1);
    this.requests.push({ thread, body, usage, text: textIn(body.messages) });
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of streamOf(reply, body.model, usage)) {
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  };

  next({ messages, tools = [] }) {
    if (textIn(messages.slice(-2)).includes('<summary>')) {
      return { thread: 'compaction', reply: say('<summary>The work so far.</summary>') };
    }
    if (tools.length === 0)
      return { thread: 'aside', reply: this.asides.shift() ?? say('Nothing to add.') };
    const [, script] =
      this.subagents.find(([prompt]) => textIn(messages[0]).includes(prompt)) ?? [];
    if (script) return { thread: 'subagent', reply: script.shift() };
    return { thread: 'main', reply: this.main.shift() };
  }
}

export const say = (text) => ({ text, calls: [] });

export const call = (name, input, text) => ({ text, calls: [{ name, input }] });

/** Different for each request, so that a sum shows which of them were counted. */
function usageOf(number) {
  return {
    input_tokens: 100 + number,
    output_tokens: 20 + 3 * number,
    cache_read_input_tokens: 1000 + 7 * number,
    cache_creation_input_tokens: 50 + 11 * number,
  };
}

/** Every string in a value, at any depth. */
function textIn(value) {
  if (typeof value === 'string') return value;
  return value && typeof value === 'object' ? Object.values(value).map(textIn).join('\n') : '';
}

function newId(prefix) {
  return `${prefix}_${crypto.randomUUID().replaceAll('-', '')}`;
}

function* streamOf({ text, calls }, model, usage) {
  const message = { id: newId('msg'), type: 'message', role: 'assistant', model, content: [] };
  yield { type: 'message_start', message: { ...message, usage: { ...usage, output_tokens: 1 } } };

  const blocks = calls.map(({ name, input }) => ({
    start: { type: 'tool_use', id: newId('toolu'), name, input: {} },
    delta: { type: 'input_json_delta', partial_json: JSON.stringify(input) },
  }));
  if (text)
    blocks.unshift({ start: { type: 'text', text: '' }, delta: { type: 'text_delta', text } });
  for (const [index, { start, delta }] of blocks.entries()) {
    yield { type: 'content_block_start', index, content_block: start };
    yield { type: 'content_block_delta', index, delta };
    yield { type: 'content_block_stop', index };
  }

  const delta = { stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn' };
  yield { type: 'message_delta', delta, usage: { output_tokens: usage.output_tokens } };
  yield { type: 'message_stop' };
}
