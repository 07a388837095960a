import { asString, type JsonObject } from '../../../base/json.js';

const OWN_TRANSCRIPT = /[\\/]github\.copilot-chat[\\/]transcripts[\\/]/i;
const CLAUDE_TRANSCRIPT = /[\\/]projects[\\/][^\\/]+[\\/][^\\/]+\.jsonl$/;

/**
 * VS Code runs the hooks of Copilot CLI and of Claude Code, and sets no variable to say so. Its
 * payloads are spelled as Claude Code's, but have a time.
 */
export function isFromVsCode(payload: JsonObject, env: NodeJS.ProcessEnv): boolean {
  const transcript = asString(payload.transcript_path) ?? '';
  if (OWN_TRANSCRIPT.test(transcript)) return true;
  if (typeof payload.timestamp !== 'string' || !eventNamedIn(payload)) return false;
  const isClaudes = 'permission_mode' in payload || CLAUDE_TRANSCRIPT.test(transcript);
  return !isClaudes && !env.COPILOT_CLI && !env.CURSOR_VERSION && !('tool_result' in payload);
}

export function eventNamedIn(payload: JsonObject): string | undefined {
  return asString(payload.hook_event_name ?? payload.hookEventName);
}
