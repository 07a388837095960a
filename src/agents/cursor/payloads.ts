import { asArray, asObject, asString, type JsonObject } from '../../base/json.js';
import { shortId } from '../../events/event-id.js';
import type { Observation, Origin } from '../../events/observation.js';
import type { PayloadStamp } from '../adapter.js';
import { rootOf, sessionIdOf, SHELL_TOOL, shellResultOf, WRITING_TOOLS } from './hook-protocol.js';
import { observeToolCall, replacing, subjectOf, type ToolCall } from './tool-calls.js';
import { readTranscript, transcriptPathOf } from './transcripts.js';

export function readPayload(payload: JsonObject, stamp: PayloadStamp): Observation[] {
  const origin: Origin = { id: `hook:${stamp.id}`, at: stamp.at, hook: true };
  const said = (kind: 'prompt' | 'reply', words: unknown): Observation[] => {
    const text = asString(words)?.trim();
    return text ? [{ ...origin, kind, text }] : [];
  };

  switch (stamp.event) {
    case 'beforeSubmitPrompt':
      return said('prompt', payload.prompt);
    case 'afterAgentResponse':
      return said('reply', payload.text);
    case 'postToolUse': {
      const call = toolCallOf(payload, origin);
      // This hook has only the whole new file. What changed comes with afterFileEdit.
      const isEdit = WRITING_TOOLS.includes(call.tool) && call.tool !== 'Delete';
      return isEdit ? [] : [observeToolCall(call)];
    }
    case 'postToolUseFailure':
      return [observeFailure(payload, toolCallOf(payload, origin))];
    case 'afterFileEdit': {
      const file = asString(payload.file_path);
      const change = replacing(asArray(payload.edits).map(asObject));
      const edit = { ...origin, kind: 'edit', tool: 'Write', op: 'edit', change } as const;
      return file ? [{ ...edit, file, cwd: rootOf(payload) }] : [];
    }
    case 'preCompact':
      return [{ ...origin, kind: 'compaction', trigger: asString(payload.trigger) }];
    case 'stop':
      return payload.status === 'aborted' ? [{ ...origin, kind: 'interrupt' }] : [];
    case 'sessionEnd':
      return lastWords(payload, stamp);
    default:
      return [];
  }
}

function toolCallOf(payload: JsonObject, origin: Origin): ToolCall {
  const callId = asString(payload.tool_use_id);
  return {
    origin: callId ? { ...origin, id: `hook:${shortId(callId)}` } : origin,
    tool: asString(payload.tool_name) ?? 'unknown',
    input: asObject(payload.tool_input),
    cwd: asString(payload.cwd) ?? rootOf(payload),
    result: { ...shellResultOf(payload), ms: millisecondsIn(payload.duration) },
  };
}

function observeFailure(payload: JsonObject, call: ToolCall): Observation {
  const { origin, result } = call;
  if (payload.failure_type === 'permission_denied') {
    return { ...origin, kind: 'refusal', by: 'policy', ...subjectOf(call) };
  }
  const errored = payload.is_interrupt !== true;
  if (call.tool === SHELL_TOOL && result)
    return observeToolCall({ ...call, result: { ...result, errored } });
  const [error] = errored ? (asString(payload.error_message) ?? 'Failed').split('\n', 1) : [];
  return { ...origin, kind: 'tool', ...subjectOf(call), error };
}

/**
 * A headless run fires no hook for its prompt or its answer, so these come from the transcript.
 * Where hooks did bring them, the two are matched by their words.
 */
function lastWords(payload: JsonObject, { at }: PayloadStamp): Observation[] {
  const [id = '', root = ''] = [sessionIdOf(payload), rootOf(payload)];
  const path = transcriptPathOf(root, id);
  if (path === undefined) return [];
  const began = Math.max(0, Date.parse(at) - (millisecondsIn(payload.duration_ms) ?? 0));
  let words: Observation[] = [];
  for (const found of readTranscript({ id, path })) {
    for (const seen of found) {
      if (seen.kind === 'prompt') words = [{ ...seen, at: new Date(began).toISOString() }];
      if (seen.kind === 'reply') words = [...words.slice(0, 1), { ...seen, at }];
    }
  }
  return words;
}

function millisecondsIn(value: unknown): number | undefined {
  return typeof value === 'number' && value >= 0 ? Math.round(value) : undefined;
}
