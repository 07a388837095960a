import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Terminal } from '../../support/terminal.js';
import { expect, inject } from 'vitest';
import { ScriptedModel } from './anthropic-model.js';
import { QUIET_CLAUDE } from './claude-variables.js';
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
  const quiet = repo.withEnv({ ...QUIET_CLAUDE, TMPDIR: repo.world.folder('tmp') });
  return runOffline(quiet, command, {
    urlVariable: 'ANTHROPIC_BASE_URL',
    answer: model.answer,
  });
}

/** The real Claude Code on a terminal, in a folder that the person has trusted. End it with `leave`. */
export async function claudeAtTerminal(repo, context, replies) {
  const home = repo.at(repo.env.HOME ?? repo.world.home);
  const known = home.exists('.claude.json') ? JSON.parse(home.read('.claude.json')) : {};
  const state = {
    ...known,
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: ['dummy'], rejected: [] },
    projects: { ...known.projects, [repo.path]: { hasTrustDialogAccepted: true } },
  };
  home.write({ '.claude.json': JSON.stringify(state) });

  // The server starts what it is asked to in its own network namespace, and with its own variables.
  const socket = join(repo.world.root, 'claude-terminal');
  const model = new ScriptedModel(replies);
  const server = runAgainst(model, repo.withEnv({ LANG: 'C.UTF-8' }), [
    'tmux',
    '-f',
    '/dev/null',
    '-S',
    socket,
    '-D',
  ]);
  await expect.poll(() => existsSync(socket)).toBe(true);
  const command = [inject('agentPrograms')['claude-code'], ...ALLOW_TOOLS].join(' ');
  const terminal = new Terminal(repo, context, command, { columns: 170, rows: 70, socket });
  const send = async (prompt, wanted) => {
    // A prompt that is sent before the turn has ended is queued, and a hook's answer to it does not stay.
    await terminal.loses(/esc to interrupt|… \(/);
    // It puts a prompt that a hook has answered back on the line.
    terminal.press('C-u').type(prompt);
    const inputLine = () => terminal.screen().match(/^❯.*/gm)?.at(-1);
    await expect.poll(inputLine).toContain(prompt.slice(0, 40));
    return terminal.press('Enter').shows(wanted);
  };
  const leave = async () => {
    await send('/exit', 'exited with 0');
    terminal.tmux('kill-server');
    await server;
    await repo.world.settle();
  };
  return { terminal, send, leave, requests: model.requests };
}
