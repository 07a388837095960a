/** What hook payloads and transcripts both say of a tool call. */
import {
  asCount,
  asObject,
  asString,
  isObject,
  parseJson,
  type JsonObject,
} from '../../base/json.js';
import { pathsInPatch } from '../apply-patch.js';

export interface ToolUse {
  tool: string;
  input: JsonObject;
  command?: string;
  patch?: string;
  file?: string;
  /** What it does to `file`. */
  action?: 'read' | 'edit' | 'write';
}

const SHELL_TOOLS = ['bash', 'powershell'];
/** Through Claude Code's hooks, tools go by Claude Code's names. */
const ACTIONS = new Map<unknown, ToolUse['action']>([
  ['view', 'read'],
  ['read', 'read'],
  ['edit', 'edit'],
  ['str_replace', 'edit'],
  ['insert', 'edit'],
  ['create', 'write'],
  ['write', 'write'],
]);
const HOOK_GUIDANCE = /(?<!\n)\n*Tool "[^"\n]*" \w+\. Additional guidance from postToolUse.*/s;
const STATUS_LINE = /\n?<(?:shellId: \S+ completed|exited) with exit code (\d+)>\s*$/;

/** Arguments are an object, or in older versions JSON in a string, or else a patch. */
export function toolUseOf(name: unknown, given: unknown): ToolUse {
  const tool = asString(name) ?? 'unknown';
  const parsed = typeof given === 'string' ? parseJson(given) : given;
  const input = isObject(parsed) ? parsed : { input: given };
  const text = asString(input.input) ?? asString(input.patch);
  if (text?.trimStart().startsWith('*** Begin Patch')) return { tool, input, patch: text };
  if (SHELL_TOOLS.includes(tool.toLowerCase())) {
    return { tool, input, command: asString(input.command) ?? '' };
  }
  const action = ACTIONS.get(tool === 'str_replace_editor' ? input.command : tool.toLowerCase());
  return { tool, input, action, file: asString(input.path) ?? asString(input.file_path) };
}

export function toolUseInPayload(payload: JsonObject): ToolUse {
  return toolUseOf(payload.toolName ?? payload.tool_name, payload.toolArgs ?? payload.tool_input);
}

export function resultInPayload(payload: JsonObject): string {
  const result = asObject(payload.toolResult ?? payload.tool_result);
  return asString(result.textResultForLlm ?? result.text_result_for_llm) ?? '';
}

export function filesOf({ patch, file, action }: ToolUse): string[] {
  if (patch) return pathsInPatch(patch);
  return file && action ? [file] : [];
}

/** A command that fails is a success to Copilot. Its status is in the last line. */
export function readShellResult(raw: string): { exit: number | null; output: string } {
  const text = raw.replace(HOOK_GUIDANCE, '');
  const status = STATUS_LINE.exec(text);
  return { exit: asCount(Number(status?.[1])) ?? null, output: text.slice(0, status?.index) };
}
