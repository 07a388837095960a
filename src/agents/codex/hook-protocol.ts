import { asObject, asString, type JsonObject } from '../../base/json.js';
import { pathsInPatch } from '../apply-patch.js';
import { replyWith } from '../claude-code/moments.js';
import type { HookPhase, HookProtocol, Moment } from '../hook-protocol.js';
import { typedText } from './text.js';

export const SHELL_TOOL = 'Bash';
export const PATCH_TOOL = 'apply_patch';

export const PHASES = new Map<string, HookPhase>([
  ['SessionStart', 'start'],
  ['UserPromptSubmit', 'prompt'],
  ['PreToolUse', 'ignored'],
  ['PostToolUse', 'work'],
  ['SubagentStart', 'ignored'],
  ['SubagentStop', 'work'],
  ['Stop', 'stop'],
  ['Interrupt', 'stop'],
  ['SessionEnd', 'stop'],
]);

/** Codex has no tool for reading. It reads with commands such as these. */
const PLAIN_READ = /^(?:cat|head|tail|nl|sed -n) ([^;&<>\n]*)$/;

export const codexHooks: HookProtocol = {
  describe(given, payload) {
    const event = asString(payload.hook_event_name) ?? given;
    const cwd = asString(payload.cwd);
    const isAside = isInSubagentsRollout(event, payload);
    return {
      event,
      sessionId: asString(payload.session_id),
      phase: (isAside ? undefined : PHASES.get(event)) ?? 'ignored',
      endsSession: event === 'SessionEnd',
      directories: [cwd],
      cwd,
      transcriptPath: isAside ? undefined : asString(payload.transcript_path),
      subagent: asString(payload.agent_id),
    };
  },
  momentOf,
  replyWith,
};

/** Such a payload has the session's id, but names the sub-agent's own file. */
export function isInSubagentsRollout(event: string, payload: JsonObject): boolean {
  return Boolean(payload.agent_id && payload.transcript_path) && event !== 'SubagentStop';
}

function momentOf(event: string, payload: JsonObject): Moment | undefined {
  const input = asString(asObject(payload.tool_input).command) ?? '';
  const command = payload.tool_name === SHELL_TOOL ? input : undefined;
  const patched = payload.tool_name === PATCH_TOOL ? pathsInPatch(input) : [];

  switch (event) {
    case 'SessionStart':
    case 'SubagentStart':
      return { kind: 'start', isFresh: payload.source !== 'resume' };
    case 'UserPromptSubmit':
      return { kind: 'prompt', text: typedText(asString(payload.prompt) ?? '') };
    case 'PreToolUse':
      return { kind: 'before-tool', command, writes: patched };
    case 'PostToolUse':
      if (command !== undefined) return afterCommand(command, asString(payload.tool_response));
      return patched.length > 0 ? { kind: 'after-tool', files: patched } : undefined;
    default:
      return undefined;
  }
}

/** The payload has no exit status, so any command but a read may have failed. */
function afterCommand(command: string, output: string | undefined): Moment {
  const words = PLAIN_READ.exec(command)?.[1]
    ?.split('|', 1)[0]
    ?.match(/[^\s'"]+/g);
  if (!words) return { kind: 'after-tool', files: [], failure: output };
  return { kind: 'after-tool', files: words.filter((word) => !/^(-|[\d,]+p?$)/.test(word)) };
}
