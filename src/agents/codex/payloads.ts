import { asObject, asString, type JsonObject } from '../../base/json.js';
import { shortId } from '../../events/event-id.js';
import type { Observation, Origin } from '../../events/observation.js';
import type { PayloadStamp } from '../adapter.js';
import { isInSubagentsRollout, SHELL_TOOL } from './hook-protocol.js';
import { textOf, typedText } from './text.js';
import { observeToolCall, readResult } from './tool-calls.js';

export function readPayload(payload: JsonObject, stamp: PayloadStamp): Observation[] {
  if (isInSubagentsRollout(stamp.event, payload)) return [];
  const subagent = asString(payload.agent_id);
  const origin: Origin = { id: `hook:${stamp.id}`, at: stamp.at, subagent, hook: true };
  if (stamp.event === 'UserPromptSubmit') {
    const text = subagent ? '' : typedText(asString(payload.prompt) ?? '');
    return text === '' ? [] : [{ ...origin, kind: 'prompt', text }];
  }
  // A payload has no exit status. An item that the rollout still lacks is worth the wait.
  if (stamp.hasTranscript) return [];

  switch (stamp.event) {
    case 'PostToolUse':
      return readToolUse(payload, origin);
    case 'Stop':
    case 'SubagentStop': {
      const text = asString(payload.last_assistant_message)?.trim();
      return text ? [{ ...origin, kind: 'reply', text }] : [];
    }
    case 'Interrupt':
      return [{ ...origin, kind: 'interrupt' }];
    default:
      return [];
  }
}

function readToolUse(payload: JsonObject, origin: Origin): Observation[] {
  const tool = asString(payload.tool_name) ?? 'unknown';
  const output = textOf(payload.tool_response);
  const call = {
    origin: { ...origin, id: shortId(asString(payload.tool_use_id) ?? origin.id) },
    tool,
    input: asObject(payload.tool_input),
    cwd: asString(payload.cwd),
  };
  return observeToolCall(call, tool === SHELL_TOOL ? { output } : readResult(output));
}
