import { asObject, asString, type JsonObject } from '../../base/json.js';
import { EDIT_TOOLS } from './edits.js';
import { EXIT_STATUS, SHELL_TOOLS, type ToolCall } from './tool-calls.js';
import { textOf } from './user-text.js';

type Result = Pick<ToolCall, 'text' | 'response' | 'isError' | 'exit'>;

const EXIT_FIELDS = ['exit_code', 'exitCode', 'returncode'];
const REJECTED_EDIT = /^(<tool_use_error>|Error\b)/;

/**
 * Claude Code sends PostToolUse only after a success. Scripts and agents that borrow its payloads
 * send it after failures too, and tell how the call went in shapes of their own.
 */
export function readToolResponse(tool: string, value: unknown): Result {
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
