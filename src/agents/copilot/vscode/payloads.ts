import { asString, type JsonObject } from '../../../base/json.js';
import type { Observation, Origin } from '../../../events/observation.js';
import type { PayloadStamp } from '../../adapter.js';
import { idOfCall, observeRefusal, observeResult } from './tool-calls.js';
import { toolUseOf } from './tool-use.js';
import { hasConversation } from './transcript-files.js';

export function readPayload(payload: JsonObject, stamp: PayloadStamp): Observation[] {
  const subagent = asString(payload.agent_id);
  const origin: Origin = { id: `hook:${stamp.id}`, at: stamp.at, subagent, hook: true };
  const call = {
    ...toolUseOf(payload.tool_name, payload.tool_input),
    origin: { ...origin, id: idOfCall(payload.tool_use_id) ?? origin.id },
    cwd: asString(payload.cwd),
  };
  switch (stamp.event) {
    case 'UserPromptSubmit': {
      // Only the transcript tells a person's prompt from one that is given to a sub-agent.
      const path = stamp.hasTranscript ? asString(payload.transcript_path) : undefined;
      const text =
        subagent || (path && hasConversation(path)) ? '' : asString(payload.prompt)?.trim();
      return text ? [{ ...origin, kind: 'prompt', text }] : [];
    }
    case 'PreToolUse':
      // The transcript calls it a success.
      return stamp.wasDenied ? [observeRefusal(call, 'policy')] : [];
    case 'PostToolUse':
      return observeResult(call, asString(payload.tool_response) ?? '');
    case 'PreCompact':
      return [{ ...origin, kind: 'compaction', trigger: asString(payload.trigger) }];
    default:
      return [];
  }
}
