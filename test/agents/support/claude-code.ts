import { expect, inject } from 'vitest';
import { ScriptedModel } from './anthropic-model.js';
import { runOffline } from './offline.js';

export { call, say } from './anthropic-model.js';

export const bash = (command) => ({ calls: [{ name: 'Bash', input: { command } }] });

const ALLOW_TOOLS = ['--permission-mode', 'acceptEdits', '--allowedTools', 'Bash,Read,Agent'];

/**
 * Gives the real Claude Code one prompt in `repo`, and has the model answer with `replies`.
 * Returns the session's `id`, the final `result`, the model's `requests` and the agent's `stderr`.
 */
export async function claude(repo, prompt, replies = [], options = {}) {
  const { resume, subagents, permissions = ALLOW_TOOLS, flags = [] } = options;
  const model = new ScriptedModel(replies, subagents);
  const command = [
    inject('agentPrograms')['claude-code'],
    ...['-p', prompt, '--output-format', 'json'],
    ...(resume ? ['--resume', resume] : []),
    ...flags,
    ...permissions,
  ];
  const { status, stdout, stderr } = await runAgainst(model, repo, command);
  expect(status, `${stderr}${stdout}`).toBe(0);
  expect(model.unusedReplies).toEqual([]);
  await repo.world.settle();

  const { session_id: id, result } = JSON.parse(stdout);
  return { id, result, requests: model.requests, stderr };
}

/** Runs a command in which Claude Code can reach only `model`. */
export function runAgainst(model, repo, command) {
  const quiet = repo.withEnv({
    ANTHROPIC_API_KEY: 'dummy',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_ERROR_REPORTING: '1',
    DISABLE_TELEMETRY: '1',
    SHELL: '/bin/bash',
    TMPDIR: repo.world.folder('tmp'),
  });
  return runOffline(quiet, command, {
    urlVariable: 'ANTHROPIC_BASE_URL',
    answer: model.answer,
  });
}
