import { asString, type JsonObject } from '../../base/json.js';
import type { Observation, Origin } from '../../events/observation.js';
import { isOwnDenial } from '../../events/own-denial.js';
import { changeInDiff } from '../unified-diff.js';
import { fileOf, replacementsOf, SHELL_TOOLS } from './hook-protocol.js';

export interface ToolCall {
  origin: Origin;
  tool: string;
  input: JsonObject;
  cwd: string | undefined;
  /** What the model was told. */
  text: string;
  isError: boolean;
  ms: number | undefined;
  /** Newer versions give an edit's diff. */
  patch?: unknown;
}

const DETAIL_FIELDS = ['description', 'pattern', 'query', 'url'];
const BLOCKED = /^(Tool execution was blocked|Blocked by )/;
const STATUS_LINE = /\n*Command (?:exited with code (\d+)|(aborted)|timed out after .*)\s*$/;

export function observeToolCall(call: ToolCall): Observation {
  const { origin, tool, input, cwd, text, isError } = call;
  const file = fileOf(input);
  const command = SHELL_TOOLS.includes(tool) ? asString(input.command) : undefined;
  const detail = DETAIL_FIELDS.map((name) => asString(input[name])).find(Boolean);
  const common = { ...origin, tool, cwd };

  // A command that was started always ends on its status. Without one, an extension stopped it.
  const neverStarted = command !== undefined && text !== '' && !STATUS_LINE.test(text);
  if (isError && (BLOCKED.test(text) || isOwnDenial(text) || neverStarted)) {
    return { ...common, kind: 'refusal', by: 'policy', file, detail: command };
  }
  if (command !== undefined)
    return { ...common, kind: 'command', command, ms: call.ms, ...outcomeOf(call) };
  // The lines after the first may quote a file that must not be stored.
  if (isError)
    return { ...common, kind: 'tool', file, detail, error: text.split('\n', 1)[0] || 'failed' };
  if (file && tool === 'read') return { ...common, kind: 'read', file };
  if (file && tool === 'write') {
    const change = { created: asString(input.content) ?? '' };
    return { ...common, kind: 'edit', file, op: 'write', change };
  }
  if (file && tool === 'edit') {
    const change = changeInDiff(call.patch) ?? { replacements: replacementsOf(input) };
    return { ...common, kind: 'edit', file, op: 'edit', change };
  }
  return { ...common, kind: 'tool', file, detail };
}

function outcomeOf({ text, isError }: ToolCall) {
  const status = isError ? STATUS_LINE.exec(text) : undefined;
  const output = text.slice(0, status?.index).replace(/^\(no output\)$/, '');
  if (!isError) return { exit: 0, output };
  const [, code, aborted] = status ?? [];
  return { exit: code === undefined ? null : Number(code), errored: !aborted, output };
}
