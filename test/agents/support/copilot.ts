import { expect, inject } from 'vitest';
import { ChatModel } from './chat-model.js';
import { runOffline } from './offline.js';

/** The model's address is known only once the relay listens. */
const WITH_URL = 'COPILOT_PROVIDER_BASE_URL=$MODEL_URL/v1 exec "$0" "$@"';

/** Gives the real Copilot one prompt. Returns the session's `id` and the model's `requests`. */
export async function copilot(repo, prompt, replies, options = {}) {
  const { resume, subagents, isTrusted = true, flags = [] } = options;
  const model = new ChatModel(replies, subagents);
  const id = resume ?? crypto.randomUUID();
  const offline = repo.withEnv({
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_PROVIDER_API_KEY: 'dummy',
    COPILOT_MODEL: 'gpt-4.1',
    SHELL: '/bin/bash',
    TMPDIR: repo.world.folder('tmp'),
    COPILOT_ALLOW_ALL: isTrusted ? 'true' : undefined,
  });
  const command = [
    ...['sh', '-c', WITH_URL, inject('agentPrograms').copilot, '--allow-all-tools', ...flags],
    ...[resume ? `--resume=${id}` : `--session-id=${id}`, '--prompt', prompt],
  ];
  const { answer } = model;
  const { status, stdout, stderr } = await runOffline(offline, command, {
    urlVariable: 'MODEL_URL',
    answer,
  });
  expect(status, `${stderr}${stdout}`).toBe(0);
  expect(model.unusedReplies, `${stderr}${stdout}`).toEqual([]);
  await repo.world.settle();
  return { id, requests: model.requests };
}
