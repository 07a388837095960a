/**
 * The CLI's payloads come in two spellings: its own, and the one that it gives Claude Code's hooks.
 * VS Code runs the same hooks with a third.
 */
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { asString, type JsonObject } from '../../base/json.js';
import { replyWith } from '../claude-code/moments.js';
import type { HookPhase, HookProtocol, Moment } from '../hook-protocol.js';
import { shellOfTool } from '../shell-in-use.js';
import { copilotHome, EVENTS_FILE, SESSIONS_FOLDER } from './home.js';
import { filesOf, readShellResult, resultInPayload, toolUseInPayload } from './tool-use.js';
import * as vscode from './vscode/hook-protocol.js';
import { isFromVsCode } from './vscode/payload-sign.js';

export const PHASES = new Map<string, HookPhase>([
  ['sessionStart', 'start'],
  ['userPromptSubmitted', 'prompt'],
  ['preToolUse', 'ignored'],
  ['postToolUse', 'work'],
  ['postToolUseFailure', 'work'],
  ['agentStop', 'stop'],
  ['sessionEnd', 'stop'],
]);

const OTHER_NAMES = new Map([
  ['UserPromptSubmit', 'userPromptSubmitted'],
  ['Stop', 'agentStop'],
]);

export const copilotHooks: HookProtocol = {
  describe(given, payload, env) {
    if (isFromVsCode(payload, env)) return vscode.describe(payload);
    const event = OTHER_NAMES.get(given) ?? given.charAt(0).toLowerCase() + given.slice(1);
    const cwd = asString(payload.cwd);
    const subagent = subagentOf(payload);
    // A sub-agent's payloads carry its own id as the session's.
    const parent = asString(payload.parentAgentId ?? payload.parent_agent_id);
    const sessionId = parent ?? asString(payload.sessionId ?? payload.session_id);
    // Only the hooks at a turn's end name the transcript.
    const usual = join(copilotHome(), SESSIONS_FOLDER, basename(sessionId ?? ''), EVENTS_FILE);
    return {
      event,
      sessionId,
      phase: (subagent ? undefined : PHASES.get(event)) ?? 'ignored',
      endsSession: event === 'sessionEnd',
      directories: [asString(env.COPILOT_PROJECT_DIR), cwd],
      cwd,
      transcriptPath: asString(payload.transcriptPath ?? payload.transcript_path) ?? usual,
      subagent,
      isNested: parent !== undefined && !existsSync(dirname(usual)),
    };
  },
  momentOf,
  showsNotices: true,
  replyWith(event, answer) {
    if (vscode.isVsCodeEvent(event)) return replyWith(event, answer);
    const progress = answer.notice && { type: 'progress', message: answer.notice };
    const said =
      'denial' in answer
        ? { permissionDecision: 'deny', permissionDecisionReason: answer.denial }
        : answer.context && { additionalContext: answer.context };
    return [progress, said].flatMap((line) => (line ? JSON.stringify(line) : [])).join('\n');
  },
};

export function subagentOf(payload: JsonObject): string | undefined {
  return asString(payload.agentId ?? payload.agent_id);
}

function momentOf(event: string, payload: JsonObject): Moment | undefined {
  if (vscode.isVsCodeEvent(event)) return vscode.momentOf(event, payload);
  if (event === 'sessionStart') return { kind: 'start', isFresh: payload.source !== 'resume' };
  if (event === 'userPromptSubmitted') {
    // A sub-agent begins with its prompt.
    const mayOpen = subagentOf(payload) !== undefined;
    return { kind: 'prompt', text: asString(payload.prompt) ?? '', mayOpen };
  }
  const use = toolUseInPayload(payload);
  const { command } = use;
  const files = filesOf(use);
  if (event === 'preToolUse') {
    return {
      kind: 'before-tool',
      command,
      shell: shellOfTool(use.tool),
      reads: files,
      writes: use.action === 'read' ? [] : files,
    };
  }
  if (event !== 'postToolUse') return undefined;
  if (command === undefined) return files.length > 0 ? { kind: 'after-tool', files } : undefined;
  const { exit, output } = readShellResult(resultInPayload(payload));
  const mayHaveFailed = exit !== 0 || /[|;\n]/.test(command);
  return mayHaveFailed ? { kind: 'after-tool', files, failure: output } : undefined;
}
