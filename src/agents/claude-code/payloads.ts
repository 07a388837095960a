import { asArray, asCount, asObject, asString, type JsonObject } from '../../base/json.js';
import { shortId } from '../../events/event-id.js';
import type { Observation, Origin } from '../../events/observation.js';
import type { PayloadStamp } from '../adapter.js';
import { EDIT_TOOLS } from './edits.js';
import { EXIT_STATUS, observeToolCall, SHELL_TOOLS, type ToolCall } from './tool-calls.js';
import { INTERRUPTION, readRawPrompt, textOf } from './user-text.js';

type Result = Pick<ToolCall, 'text' | 'response' | 'isError' | 'exit'>;

const EXIT_FIELDS = ['exit_code', 'exitCode', 'returncode'];
const REJECTED_EDIT = /^(<tool_use_error>|Error\b)/;

/**
 * Claude Code sends PostToolUse only after a success. Scripts and agents that borrow its payloads
 * send it after failures too, and tell how the call went in shapes of their own.
 */
function readToolResponse(tool: string, value: unknown): Result {
  const response = asObject(value);
  const error = asString(response.error) ?? asString(asObject(response.error).message);
  const isFlagged = [response.is_error, response.isError].includes(true);
  const saysFailed = isFlagged || response.success === false || (!!error && !response.success);

  if (!SHELL_TOOLS.has(tool)) {
    const text = error ?? textOf(value);
    const isError = saysFailed || (EDIT_TOOLS.has(tool) && REJECTED_EDIT.test(text));
    return { text, response, isError };
  }
  const printed = [response.stdout, response.output, response.stderr, error].map(asString);
  const text = textOf(value) || printed.filter(Boolean).join('\n');
  const exit = statedExit(response);
  if (exit !== undefined) return { text, response, isError: false, exit };
  const isError = saysFailed || Number(EXIT_STATUS.exec(text)?.[1]) > 0;
  const showsSuccess = typeof response.stdout === 'string' || response.success === true;
  return { text, response, isError, exit: showsSuccess ? 0 : null };
}

function statedExit(response: JsonObject): number | undefined {
  const stated = EXIT_FIELDS.map((field) => response[field]).find(Number.isSafeInteger);
  return typeof stated === 'number' ? stated : undefined;
}

export function readPayload(payload: JsonObject, stamp: PayloadStamp): Observation[] {
  const subagent = asString(payload.agent_id);
  const origin: Origin = { id: `hook:${stamp.id}`, at: stamp.at, subagent, hook: true };

  switch (stamp.event) {
    case 'UserPromptSubmit':
      return readPrompt(payload, origin);
    case 'PostToolUse':
      return observeToolCall(toolCallOf(payload, origin));
    case 'PostToolUseFailure': {
      const text = payload.is_interrupt === true ? INTERRUPTION : (asString(payload.error) ?? '');
      return observeToolCall({ ...toolCallOf(payload, origin), text, isError: true });
    }
    case 'PostToolBatch':
      // A call that is rejected before it runs shows in no other hook.
      return asArray(payload.tool_calls)
        .map((call) => toolCallOf({ ...asObject(call), cwd: payload.cwd }, origin))
        .filter((call) => call.text.startsWith('<tool_use_error>'))
        .flatMap((call) => observeToolCall({ ...call, isError: true }));
    case 'Stop':
      return readReply(payload, origin);
    case 'SubagentStop':
      // Compaction ends as a sub-agent of no type, whose last message is the vendor's summary.
      return asString(payload.agent_type) ? readReply(payload, origin) : [];
    case 'PreCompact':
      return [{ ...origin, kind: 'compaction', trigger: asString(payload.trigger) }];
    case 'Interrupt':
      return [{ ...origin, kind: 'interrupt' }];
    default:
      return [];
  }
}

function readPrompt(payload: JsonObject, origin: Origin): Observation[] {
  const said = readRawPrompt(asString(payload.prompt) ?? '');
  if (said.kind !== 'plan' && said.kind !== 'typed') return [];
  const spoken = { ...origin, id: spokenId(payload, origin, 'prompt'), text: said.text };
  if (said.kind === 'plan') return [{ ...spoken, kind: 'plan', opensTurn: true }];
  return [{ ...spoken, kind: 'prompt', command: said.command }];
}

function readReply(payload: JsonObject, origin: Origin): Observation[] {
  const text = asString(payload.last_assistant_message)?.trim();
  if (!text) return [];
  return [{ ...origin, id: spokenId(payload, origin, 'reply'), kind: 'reply', text }];
}

/** The same for a payload that is delivered twice. */
function spokenId(payload: JsonObject, origin: Origin, role: string): string {
  const promptId = asString(payload.prompt_id);
  return promptId ? `${promptId}:${origin.subagent ?? role}` : origin.id;
}

function toolCallOf(payload: JsonObject, origin: Origin): ToolCall {
  const tool = asString(payload.tool_name) ?? 'unknown';
  return {
    origin: { ...origin, id: shortId(asString(payload.tool_use_id) ?? origin.id) },
    tool,
    input: asObject(payload.tool_input),
    cwd: asString(payload.cwd),
    ...readToolResponse(tool, payload.tool_response),
    ms: asCount(payload.duration_ms),
  };
}
