import { asString, type JsonObject } from '../../base/json.js';
import { eventFrom } from '../../events/event-from.js';
import type { Observation, Origin } from '../../events/observation.js';
import { shellOfSystem } from '../shell-in-use.js';
import { fileOf, SHELL_TOOL, WRITING_TOOLS } from './hook-protocol.js';

export interface ToolCall {
  origin: Origin;
  tool: string;
  input: JsonObject;
  cwd: string | undefined;
  /** Only hooks are told how a command ended. */
  result?: { exit: number | null; output: string; errored?: boolean; ms?: number };
}

const DETAIL_FIELDS = ['command', 'description', 'pattern', 'glob_pattern', 'query', 'url'];

export function observeToolCall(call: ToolCall): Observation {
  const { origin, tool, input, cwd, result = { exit: null, output: '' } } = call;
  const file = fileOf(input);
  if (tool === SHELL_TOOL) {
    const command = asString(input.command) ?? '';
    const directory = asString(input.working_directory) ?? cwd;
    const ran = { tool, cwd: directory, command, shell: shellOfSystem(cwd ?? directory) };
    return eventFrom(origin, { kind: 'command', ...ran, ...result });
  }
  if (file && tool === 'Read') return eventFrom(origin, { kind: 'read', tool, cwd, file });
  if (!file || !WRITING_TOOLS.includes(tool))
    return { ...origin, kind: 'tool', ...subjectOf(call) };

  const edit = { ...origin, kind: 'edit', tool, cwd, file } as const;
  if (tool === 'Delete') return { ...edit, op: 'delete' };
  if (tool !== 'Write') return { ...edit, op: 'edit', change: replacing([input]) };
  return { ...edit, op: 'write', change: { created: asString(input.contents) ?? '' } };
}

export function subjectOf({ tool, input, cwd }: ToolCall) {
  const field = DETAIL_FIELDS.find((name) => asString(input[name]));
  return { tool, cwd, file: fileOf(input), detail: field && asString(input[field]) };
}

export function replacing(edits: readonly JsonObject[]) {
  const replacements = edits.map((edit) => ({
    before: asString(edit.old_string) ?? '',
    after: asString(edit.new_string) ?? '',
  }));
  return { replacements };
}
