import { asObject, asString, type JsonObject } from '../../base/json.js';
import type { Observation, Origin } from '../../events/observation.js';
import type { PayloadStamp } from '../adapter.js';
import { textOfParts, typedText } from './text.js';
import { observeToolCall } from './tool-calls.js';

export function readPayload(payload: JsonObject, stamp: PayloadStamp): Observation[] {
  const origin: Origin = { id: `hook:${stamp.id}`, at: stamp.at, hook: true };
  if (stamp.event === 'BeforeAgent') {
    const text = typedText(asString(payload.prompt) ?? '');
    return text === '' ? [] : [{ ...origin, kind: 'prompt', text }];
  }
  // Calls have no id here, and a turn's replies come joined, so neither could be matched up.
  if (stamp.hasTranscript) return [];

  if (stamp.event === 'AfterAgent') {
    const text = asString(payload.prompt_response)?.trim();
    return text ? [{ ...origin, kind: 'reply', text }] : [];
  }
  if (stamp.event !== 'AfterTool') return [];
  const response = asObject(payload.tool_response);
  return [
    observeToolCall({
      origin,
      tool: asString(payload.tool_name) ?? 'unknown',
      input: asObject(payload.tool_input),
      cwd: asString(payload.cwd),
      text: textOfParts(response.llmContent),
      display: asObject(response.returnDisplay),
      error: asString(asObject(response.error).message),
    }),
  ];
}
