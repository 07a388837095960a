import { asString, type JsonObject } from '../../base/json.js';
import type { Observation, Origin } from '../../events/observation.js';
import type { PayloadStamp } from '../adapter.js';
import { subagentOf } from './hook-protocol.js';
import { observeFailure, observeResult } from './tool-calls.js';
import { resultInPayload, toolUseInPayload } from './tool-use.js';

export function readPayload(payload: JsonObject, stamp: PayloadStamp): Observation[] {
  // Calls have no id here, and a prompt does not say whether a person typed it.
  if (stamp.hasTranscript || subagentOf(payload)) return [];
  const origin: Origin = { id: `hook:${stamp.id}`, at: stamp.at, hook: true };
  const call = { ...toolUseInPayload(payload), origin, cwd: asString(payload.cwd) };

  switch (stamp.event) {
    case 'userPromptSubmitted': {
      const text = asString(payload.prompt)?.trim();
      return text ? [{ ...origin, kind: 'prompt', text }] : [];
    }
    case 'postToolUse':
      return observeResult(call, { text: resultInPayload(payload) });
    case 'postToolUseFailure':
      return [observeFailure(call, asString(payload.error))];
    default:
      return [];
  }
}
