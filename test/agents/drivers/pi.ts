import { expect, inject } from 'vitest';
import { call, ChatModel, say } from '../support/chat-model.js';
import { runOffline } from '../support/offline.js';

/** Pi takes a provider's address only from this file, and that is known only inside the run. */
const WITH_PROVIDER = `cat >"$HOME/.pi/agent/models.json" <<END && exec "$@"
{"providers": {"mock": {"baseUrl": "$MODEL_URL/v1", "api": "openai-completions", "apiKey": "dummy",
  "models": [{"id": "mock-model"}]}}}
END`;

function replyFor(step) {
  if (step.run) return call('bash', { command: step.run });
  if (step.say) return say(step.say);
  return call('edit', { path: step.edit, edits: [{ oldText: step.before, newText: step.after }] });
}

export default async function drive(repo, prompt, steps, { resume } = {}) {
  repo.at(repo.env.HOME ?? repo.world.home).write({ '.pi/agent/models.json': '' });
  const model = new ChatModel(steps.map(replyFor));
  const { status, stdout, stderr } = await runOffline(
    repo.withEnv({ PI_OFFLINE: '1', PI_TELEMETRY: '0' }),
    [
      ...['sh', '-c', WITH_PROVIDER, 'sh', inject('agentPrograms').pi],
      ...['--mode', 'json', '--model', 'mock/mock-model', ...(resume ? ['--session', resume] : [])],
      ...['--print', prompt],
    ],
    { urlVariable: 'MODEL_URL', answer: model.answer },
  );
  expect(status, `${stderr}${stdout}`).toBe(0);
  expect(model.unusedReplies, `${stderr}${stdout}`).toEqual([]);
  await repo.world.settle();
  return {
    id: JSON.parse(stdout.split('\n')[0]).id,
    requests: model.requests.map(({ body, text, tokens }) => ({
      text,
      whole: JSON.stringify(body),
      tokens,
    })),
  };
}

drive.lacksMcp = true;
