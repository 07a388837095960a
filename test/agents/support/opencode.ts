import { expect, inject } from 'vitest';
import { ChatModel } from './chat-model.js';
import { runOffline } from './offline.js';
import { addSettings } from './settings.js';

const QUIET = ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD', 'SHARE'];
const LIMIT = { limit: { context: 200_000, output: 8000 } };
const SETTINGS = {
  autoupdate: false,
  share: 'disabled',
  model: 'mock/mock-model',
  enabled_providers: ['mock'],
  provider: {
    mock: {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: '{env:MODEL_URL}/v1', apiKey: 'dummy' },
      models: { 'mock-model': LIMIT, 'gpt-5.5': LIMIT },
    },
  },
};

/** Runs a command in which OpenCode can reach only `model`. */
export function runAgainst(model, repo, command) {
  addSettings(repo, '.config/opencode/opencode.json', SETTINGS);
  const quiet = repo.withEnv({
    ...Object.fromEntries(QUIET.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
    // It installs a package at start, and waits for that.
    npm_config_offline: 'true',
    SHELL: '/bin/bash',
    TMPDIR: repo.world.folder('tmp'),
  });
  return runOffline(quiet, command, { urlVariable: 'MODEL_URL', answer: model.answer });
}

/** Gives the real OpenCode one prompt. Returns the session's `id` and the model's `requests`. */
export async function opencode(repo, prompt, replies, options = {}) {
  const { resume, subagents, asides, flags = [] } = options;
  const model = new ChatModel(replies, subagents, asides);
  const { status, stdout, stderr } = await runAgainst(model, repo, [
    inject('agentPrograms').opencode,
    ...['run', '--format', 'json', ...(resume ? ['--session', resume] : ['--title', 'Test'])],
    ...flags,
    prompt,
  ]);
  expect(status, `${stderr}${stdout}`).toBe(0);
  expect(model.unusedReplies, `${stderr}${stdout}`).toEqual([]);
  await repo.world.settle();
  return { id: JSON.parse(stdout.split('\n')[0]).sessionID, requests: model.requests };
}
