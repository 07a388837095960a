import { expect, inject } from 'vitest';
import { runOffline } from './offline.js';

const SETTINGS = `
model_provider = "mock"
mcp_optional_startup_grace_ms = 60000
check_for_update_on_startup = false
analytics = { enabled = false }
feedback = { enabled = false }
features = { plugins = false, apps = false }
model_providers.mock = { name = "mock", base_url = "http://127.0.0.1:9", wire_api = "responses", env_key = "MOCK_API_KEY" }
`;
/** The model's address is known only once the relay listens. */
const WITH_URL = 'exec "$0" exec -c "model_providers.mock.base_url=$MODEL_URL/v1" "$@"';
const CODE_MODE = 'gpt-6.3-astra';

export const say = (text) => ({
  type: 'message',
  role: 'assistant',
  phase: 'final_answer',
  content: [{ type: 'output_text', text }],
});

export const call = (name, input, namespace) =>
  typeof input === 'string'
    ? { type: 'custom_tool_call', name, input }
    : { type: 'function_call', name, namespace, arguments: JSON.stringify(input) };

/** A call as a model in code mode makes it. */
export const scripted = (name, input) =>
  call('exec', `text(await tools.${name}(${JSON.stringify(input)}));`);

function textIn(value) {
  if (typeof value === 'string') return value;
  return value && typeof value === 'object' ? Object.values(value).map(textIn).join('\n') : '';
}

/** Answers `POST /v1/responses` with one item a request. */
function modelFor(main, subagent, requests) {
  return ({ path, body }, response) => {
    if (path !== '/v1/responses') return response.writeHead(404).end();
    const number = requests.length + 1;
    const tokens = { input: 100 + number, output: 20 + 3 * number, cacheRead: 1000 + 7 * number };
    const text = textIn(body.input);
    const isSubagent = text.includes('Message Type: NEW_TASK\nTask name: /root/');
    requests.push({ text, whole: JSON.stringify(body), tokens, isSubagent });

    const id = crypto.randomUUID().slice(0, 18);
    const reply = (isSubagent ? subagent : main).shift() ?? say('The script has ended.');
    const names = reply.type === 'message' ? { id: `msg_${id}` } : { call_id: `call_${id}` };
    const usage = {
      input_tokens: tokens.input + tokens.cacheRead,
      input_tokens_details: { cached_tokens: tokens.cacheRead },
      output_tokens: tokens.output,
      output_tokens_details: { reasoning_tokens: 5 },
      total_tokens: tokens.input + tokens.cacheRead + tokens.output,
    };
    const events = [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', output_index: 0, item: { ...reply, ...names } },
      { type: 'response.completed', response: { id, usage } },
    ];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
  };
}

export function configure(repo) {
  const home = repo.at(repo.env.HOME ?? repo.world.home);
  const earlier = home.exists('.codex/config.toml') ? home.read('.codex/config.toml') : '';
  if (!earlier.includes('model_provider')) home.write({ '.codex/config.toml': SETTINGS + earlier });
  return home;
}

/** Gives the real Codex one prompt. Returns the session's `id` and the model's `requests`. */
export async function codex(repo, prompt, replies, options = {}) {
  const { model = CODE_MODE, command = [], subagent = [], bypassTrust = true } = options;
  const [script, requests] = [[...replies], []];
  configure(repo);
  const { status, stdout, stderr } = await runOffline(
    repo.withEnv({ MOCK_API_KEY: 'dummy', SHELL: '/bin/bash', TMPDIR: repo.world.folder('tmp') }),
    [
      ...['sh', '-c', WITH_URL, options.program ?? inject('agentPrograms').codex],
      ...['--json', '--trust', '--model', model, '--sandbox', 'danger-full-access'],
      ...(bypassTrust ? ['--dangerously-bypass-hook-trust'] : []),
      ...command,
      prompt,
    ],
    { urlVariable: 'MODEL_URL', answer: modelFor(script, [...subagent], requests) },
  );
  expect(status, `${stderr}${stdout}`).toBe(0);
  expect(script, `${stderr}${stdout}`).toEqual([]);
  await repo.world.settle();
  return { id: JSON.parse(stdout.split('\n')[0]).thread_id, requests };
}
