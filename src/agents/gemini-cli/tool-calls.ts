import { asString, type JsonObject } from '../../base/json.js';
import { resolveFrom } from '../../base/portable-paths.js';
import { eventFrom } from '../../events/event-from.js';
import type { Change, Observation, Origin } from '../../events/observation.js';
import { hunksOfDiff } from '../../events/patch.js';
import { shellOfSystem } from '../shell-in-use.js';
import { fileOf, SHELL_TOOL, WRITING_TOOLS } from './hook-protocol.js';
import { readShellResult } from './text.js';

/** A finished call, in the terms that transcripts and hook payloads share. */
export interface ToolCall {
  origin: Origin;
  tool: string;
  input: JsonObject;
  cwd: string | undefined;
  /** What the model was told. */
  text: string;
  /** What the person was shown. For an edit it has the diff. */
  display: JsonObject;
  error: string | undefined;
}

const DETAIL_FIELDS = ['description', 'pattern', 'query', 'agent_name', 'prompt'];
const POLICY_REFUSED = /^Tool execution (blocked|denied|for .* denied)/;
const PERSON_REFUSED = /^\[Operation Cancelled\].*User (denied|did not allow)/;
const CANCELLED = '[Operation Cancelled]';

export function observeToolCall(call: ToolCall): Observation {
  const { origin, tool, input, cwd, error } = call;
  const file = fileOf(input);
  const field = DETAIL_FIELDS.find((name) => asString(input[name]));
  const subject = { tool, cwd, file, detail: field && asString(input[field]) };
  const command = tool === SHELL_TOOL ? asString(input.command) : undefined;

  if (error !== undefined) {
    const by = POLICY_REFUSED.test(error) ? 'policy' : PERSON_REFUSED.test(error) && 'person';
    if (by) return { ...origin, kind: 'refusal', by, ...subject, detail: command };
    // The lines after the first may quote the file.
    const [firstLine] = error.startsWith(CANCELLED) ? [] : error.split('\n', 1);
    return { ...origin, kind: 'tool', ...subject, error: firstLine };
  }
  if (command !== undefined) {
    const ran = { tool, command, cwd: directoryOf(call), ...readShellResult(call.text) };
    return eventFrom(origin, { kind: 'command', shell: shellOfSystem(cwd), ...ran });
  }
  if (file && tool === 'read_file') return eventFrom(origin, { kind: 'read', tool, cwd, file });
  if (file && WRITING_TOOLS.includes(tool)) {
    const op = tool === 'write_file' ? 'write' : 'edit';
    const edited = asString(call.display.filePath) ?? file;
    return eventFrom(origin, { kind: 'edit', tool, cwd, file: edited, op, change: changeOf(call) });
  }
  return eventFrom(origin, { kind: 'tool', ...subject });
}

function directoryOf({ input, cwd }: ToolCall): string | undefined {
  const directory = asString(input.dir_path) ?? asString(input.directory);
  if (directory === undefined) return cwd;
  return cwd === undefined ? directory : resolveFrom(cwd, directory);
}

function changeOf({ tool, input, display }: ToolCall): Change {
  const hunks = hunksOfDiff(asString(display.fileDiff) ?? '');
  if (hunks.length > 0) return { hunks };
  if (tool === 'write_file') return { created: asString(input.content) ?? '' };
  const [before = '', after = ''] = [asString(input.old_string), asString(input.new_string)];
  return { replacements: [{ before, after }] };
}
