import { asArray, asObject, asString, parseJson, type JsonObject } from '../../base/json.js';
import type { Change, Observation, Origin } from '../../events/observation.js';
import { shellOfSystem } from '../shell-in-use.js';

export interface ToolUse {
  tool: string;
  input: JsonObject;
}

const FILE_FIELDS = ['TargetFile', 'AbsolutePath', 'Path'];
const READING_TOOLS = ['view_file', 'read_file', 'view_file_outline'];
const WRITING_TOOLS = ['write_to_file', 'write_file'];
const EDITING_TOOLS = ['replace_file_content', 'multi_replace_file_content', 'edit_file'];
const TIMING = /^((Created|Completed) At: .*\n)+\s*/;
const STATUS =
  /^(?:The c|C)ommand (?:completed successfully|(?:exited with code|failed with exit code:?) (\d+))\.?/;
const OUTPUT_HEADING = /^\s*(?:Command output|Output|Stdout):\n?[\t]*/;
const REFUSED = /^.{0,80}\buser (denied|rejected|declined)/i;

/** The short transcript spells each argument as JSON, and cuts long ones so that they no longer parse. */
export function toolUseOf(call: JsonObject): ToolUse {
  const given = asObject(call.args);
  const values = Object.values(given);
  const subject = asString(given.Cwd) ?? fileOf(given) ?? asString(given.CommandLine ?? values[0]);
  const isEncoded = subject?.startsWith('"') && values.every((value) => typeof value === 'string');
  const decoded = Object.entries(given).map(([name, value]): [string, unknown] => {
    const text = asString(value) ?? '';
    return [name, parseJson(text) ?? (name === 'CommandLine' ? text.slice(1) : undefined)];
  });
  return {
    tool: asString(call.name) ?? 'unknown',
    input: isEncoded ? Object.fromEntries(decoded) : given,
  };
}

export function fileOf(input: JsonObject): string | undefined {
  return FILE_FIELDS.map((name) => asString(input[name])).find(Boolean);
}

export function observeToolCall(
  { tool, input }: ToolUse,
  result: { text: string; isError: boolean },
  origin: Origin,
  cwd: string | undefined,
): Observation {
  const text = result.text.replace(TIMING, '');
  const file = fileOf(input);
  const command = tool === 'run_command' ? asString(input.CommandLine) : undefined;
  const common = { ...origin, tool, cwd: asString(input.Cwd) ?? cwd };
  const detail = asString(input.Query) ?? asString(input.toolSummary);

  if (result.isError && REFUSED.test(text)) {
    return { ...common, kind: 'refusal', by: 'person', file, detail: command };
  }
  if (command !== undefined) {
    return {
      ...common,
      kind: 'command',
      command,
      shell: shellOfSystem(common.cwd),
      errored: result.isError,
      ...outcomeOf(text),
    };
  }
  if (result.isError) {
    // The lines after the first may quote a file that must not be stored.
    return { ...common, kind: 'tool', file, detail, error: text.split('\n', 1)[0] || 'failed' };
  }
  if (file && READING_TOOLS.includes(tool)) return { ...common, kind: 'read', file };
  if (file && WRITING_TOOLS.includes(tool)) {
    const created = asString(input.CodeContent ?? input.Content);
    return {
      ...common,
      kind: 'edit',
      file,
      op: 'write',
      change: created ? { created } : undefined,
    };
  }
  if (file && EDITING_TOOLS.includes(tool)) {
    return { ...common, kind: 'edit', file, op: 'edit', change: changeOf(input) };
  }
  return { ...common, kind: 'tool', file, detail };
}

/** Results are paired by their place alone, so text that is no command's result is not taken as one. */
function outcomeOf(text: string): { exit: number | null; output: string } {
  const status = STATUS.exec(text);
  const rest = text.slice(status?.[0].length);
  const output = status || OUTPUT_HEADING.test(rest) ? rest.replace(OUTPUT_HEADING, '') : '';
  return { exit: status ? Number(status[1] ?? 0) : null, output };
}

function changeOf(input: JsonObject): Change | undefined {
  const replacements = [input, ...asArray(input.ReplacementChunks).map(asObject)].flatMap(
    (chunk) => {
      const before = chunk.TargetContent ?? chunk.Target;
      const after = chunk.ReplacementContent ?? chunk.Replacement;
      return typeof before === 'string' && typeof after === 'string' ? { before, after } : [];
    },
  );
  return replacements.length > 0 ? { replacements } : undefined;
}
