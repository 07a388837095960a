import { Script } from './script.js';

/**
 * Answers `POST /v1/chat/completions` from a script. A reply is `{text, calls}`, made by `say` and
 * `call`, or `{status}`, made by `fail`.
 */
export class ChatModel extends Script {
  /** `{thread, body, text, usage, tokens}`. `thread` is `main`, `subagent` or `aside`. */
  requests = [];

  answer = ({ path, body }, response) => {
    if (path !== '/v1/chat/completions') return response.writeHead(404).end();
    const { thread, reply = say('The script has ended.') } = this.next(body);
    const tokens = { ...tokensOf(this.requests.length + 1), ...reply.tokens };
    const usage = usageOf(tokens);
    this.requests.push({ thread, body, usage, tokens, text: textIn(body.messages) });

    const json = { 'content-type': 'application/json' };
    if (reply.status) {
      return response.writeHead(reply.status, json).end('{"error":{"message":"Scripted failure"}}');
    }
    const common = { id: newId('chatcmpl'), created: 1, model: body.model };
    const message = messageOf(reply);
    const finish_reason = message.tool_calls ? 'tool_calls' : 'stop';
    if (!body.stream) {
      const choices = [{ index: 0, message, finish_reason }];
      const completion = { ...common, object: 'chat.completion', choices, usage };
      return response.writeHead(200, json).end(JSON.stringify(completion));
    }
    const chunks = [
      { choices: [{ index: 0, delta: message, finish_reason: null }] },
      { choices: [{ index: 0, delta: {}, finish_reason }], usage },
    ];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const chunk of chunks) {
      const data = JSON.stringify({ ...common, object: 'chat.completion.chunk', ...chunk });
      response.write(`data: ${data}\n\n`);
    }
    response.end('data: [DONE]\n\n');
  };

  next({ messages, tools = [] }) {
    if (tools.length === 0) {
      return { thread: 'aside', reply: this.asides.shift() ?? say('Nothing to add.') };
    }
    const opening = textIn(messages.find(({ role }) => role === 'user'));
    const [, script] = this.subagents.find(([prompt]) => opening.includes(prompt)) ?? [];
    if (script) return { thread: 'subagent', reply: script.shift() };
    return { thread: 'main', reply: this.main.shift() };
  }
}

export const say = (text) => ({ text, calls: [] });

export const call = (name, input, text) => ({ text, calls: [{ name, input }] });

export const fail = (status) => ({ status });

/** Different for each request, so that a sum shows which of them were counted. */
function tokensOf(number) {
  return { input: 100 + number, output: 20 + 3 * number, cacheRead: 1000 + 7 * number };
}

/** This API counts cached tokens inside the prompt, and reasoning inside the completion. */
function usageOf({ input, output, cacheRead }) {
  return {
    prompt_tokens: input + cacheRead,
    completion_tokens: output,
    total_tokens: input + cacheRead + output,
    prompt_tokens_details: { cached_tokens: cacheRead },
    completion_tokens_details: { reasoning_tokens: 5 },
  };
}

function messageOf({ text, calls }) {
  const message = { role: 'assistant', content: text ?? null };
  if (calls.length === 0) return message;
  const tool_calls = calls.map(({ name, input }, index) => ({
    index,
    id: newId('call'),
    type: 'function',
    function: { name, arguments: JSON.stringify(input) },
  }));
  return { ...message, tool_calls };
}

/** Every string in a value, at any depth. */
function textIn(value) {
  if (typeof value === 'string') return value;
  return value && typeof value === 'object' ? Object.values(value).map(textIn).join('\n') : '';
}

function newId(prefix) {
  return `${prefix}_${crypto.randomUUID().replaceAll('-', '')}`;
}
